// The move that a model recommends: a damped least-squares step toward the bands that also lowers the cost,
// found by coordinate descent so that bounds, corners and whole-number steps are all respected.
import type { Coordinate } from '../genome/kind.ts';
import { clamp, mean, square, sum } from '../numeric/math.ts';
import { reachOf, type Model } from './local-model.ts';
import { excess } from './response.ts';

export interface StepOptions {
  /** The longest move of a coordinate, in probe radii. */
  trust: number;
  /** How far outside a band's aim, in its units, a lower cost may pull. Without bands, the step's length in radii. */
  greed: number;
  /** For each coordinate, a factor on its reluctance to move. */
  stiffness?: readonly number[];
  /** Moves to start from; the coordinates that they name stay there. */
  kicks?: ReadonlyMap<number, number>;
}

const SWEEPS = 120;

/** The model's share of error that is put down to curvature. */
const CURVATURE = 0.06;

export function recommend(
  model: Model,
  coordinates: readonly Coordinate[],
  latents: readonly number[],
  options: StepOptions,
): number[] {
  const { responses, radii, slopes, errors, cost, anchor } = model;
  const bands = [...responses.keys()].filter((a) => responses[a].weight > 0);
  const scale = (a: number): number => responses[a].weight / square(responses[a].unit);
  const reach = slopes.map((row) => reachOf(model, row));

  // A move adds variance to each band, in step with the errors of its slopes. Bands that hold with room to spare care
  // less.
  const care = responses.map((response, a) =>
    response.low === response.high || excess(response, latents[a]) !== 0 ? 1 : 0.3,
  );
  const damping = radii.map((radius, i) => {
    const variance = sum(
      bands.map((a) => care[a] * scale(a) * (square(errors[a][i]) + square((CURVATURE * reach[a]) / radius))),
    );
    return (options.stiffness?.[i] ?? 1) * Math.max(variance, (bands.length > 0 ? 0.01 : 1) / square(radius));
  });
  const curvature = radii.map((_, i) => damping[i] + sum(bands.map((a) => scale(a) * square(slopes[a][i]))));

  let price = 0;
  if (cost) {
    const steepness = cost.slopes.map((slope, i) =>
      Math.abs(slope + (anchor ? cost.kinks[i] * (Math.sign(coordinates[i].at - anchor[i]) || 1) : 0)),
    );
    const size = Math.sqrt(square(reachOf(model, steepness)) + cost.variance);
    const hold =
      bands.length > 0 ? Math.max(1, mean(bands.map((a) => (responses[a].weight * reach[a]) / responses[a].unit))) : 1;
    price = size > 0 ? (2 * options.greed * hold * Math.sqrt(bands.length || 1)) / size : 0;
  }

  const moves = radii.map(() => 0);
  // By band, in plain rows: with a goal for each of many cases, nearly all of a search's time goes here.
  const [now, lows, highs, pulls] = [
    (a: number) => latents[a],
    (a: number) => responses[a].low,
    (a: number) => responses[a].high,
    (a: number) => 2 * scale(a),
  ].map((of) => Float64Array.from(bands, of));
  const columns = radii.map((_, i) => Float64Array.from(bands, (a) => slopes[a][i]));
  const free = new Set(radii.keys());
  function place(i: number, move: number): void {
    const limit = Math.max(options.trust * radii[i], coordinates[i].spacing);
    const bounded = clamp(move, Math.max(-limit, -coordinates[i].at), Math.min(limit, 1 - coordinates[i].at));
    const [column, change] = [columns[i], bounded - moves[i]];
    for (let b = 0; b < now.length; b++) now[b] += column[b] * change;
    moves[i] = bounded;
  }

  function improve(i: number): number {
    const before = moves[i];
    const bend = cost ? price * Math.max(0, cost.bends[i]) : 0;
    let slope = 2 * (damping[i] + bend) * before + price * (cost?.slopes[i] ?? 0);
    const column = columns[i];
    for (let b = 0; b < now.length; b++) slope += pulls[b] * (now[b] - clamp(now[b], lows[b], highs[b])) * column[b];
    const stiff = 2 * (curvature[i] + bend);
    let move = before - slope / stiff;
    if (cost && anchor) {
      const corner = anchor[i] - coordinates[i].at;
      const side = Math.sign(move - corner);
      move = corner + side * Math.max(0, Math.abs(move - corner) - (price * cost.kinks[i]) / stiff);
    }
    place(i, move);
    return Math.abs(moves[i] - before) / radii[i];
  }

  function descend(sweeps: number): void {
    for (let sweep = 0, change = 1; sweep < sweeps && change > 1e-4; sweep++) {
      change = 0;
      for (const i of free) change = Math.max(change, improve(i));
    }
  }

  for (const [i, move] of options.kicks ?? []) {
    place(i, move);
    free.delete(i);
  }
  descend(SWEEPS);
  // The coarsest coordinate is rounded first, so that the finer ones can make up for it.
  const jump = (i: number): number => square(coordinates[i].spacing) * curvature[i];
  for (const i of [...free]
    .filter((coordinate) => coordinates[coordinate].spacing > 0)
    .sort((a, b) => jump(b) - jump(a))) {
    place(i, Math.round(moves[i] / coordinates[i].spacing) * coordinates[i].spacing);
    free.delete(i);
    descend(6);
  }
  return coordinates.map(({ at }, i) => at + moves[i]);
}
