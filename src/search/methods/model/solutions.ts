// Follows a model's slopes from one genome to others that should meet the bands. It costs no trials.
import { readCoordinates, withCoordinates } from '../../../genome/coordinates.ts';
import type { Coordinate } from '../../../genome/kind.ts';
import type { Model } from '../../../model/local-model.ts';
import { recommend, type StepOptions } from '../../../model/recommended-move.ts';
import { excess } from '../../../model/response.ts';
import { clamp, exp, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { movedTo, movedToward, positionOf } from '../constrained-move.ts';
import type { Option, Proposing } from './options.ts';

const SLOPE_STEP = 0.02;
/** The unit of a move's length. */
const RADIUS = 0.1;
const MOST_SINGLE_MOVES = 8;

/** A genome to start from, with the model's slopes there. */
export interface Start<G> {
  from: Option<G>;
  coordinates: Coordinate[];
  model: Model;
}

export function startAt<G>({ setup: { kind }, prediction, rng }: Proposing<G>, from: Option<G>): Start<G> {
  const { responses } = prediction;
  const coordinates = readCoordinates(kind, from.genome);
  const latents = prediction.trendOf(from.genome);
  const byCoordinate = coordinates.map(({ at, spacing }, i) => {
    const length = Math.max(SLOPE_STEP, spacing);
    const step = at + length > 1 || (at >= length && rng.chance(0.5)) ? -length : length;
    const to = coordinates.map((other, j) => other.at + (i === j ? step : 0));
    return prediction.trendOf(withCoordinates(kind, from.genome, to)).map((latent, a) => (latent - latents[a]) / step);
  });
  const slopes = responses.map((_, a) => byCoordinate.map((column) => column[a]));
  const none = coordinates.map(() => 0);
  const cost = coordinates.map((_, i) => -sum(responses.map(({ pull }, a) => Math.sign(pull) * slopes[a][i])));
  const model = {
    responses,
    latents,
    radii: coordinates.map(() => RADIUS),
    slopes,
    errors: slopes.map(() => none),
    ...(responses.some(({ pull }) => pull) && { cost: { slopes: cost, bends: none, kinks: none, variance: 0 } }),
  };
  return { from, coordinates, model };
}

const latentsOf = <G>({ posteriors }: Option<G>): number[] => posteriors.map(({ latent }) => latent);

/** Newton's steps. Only the first is kicked or lowers the cost, and the others make up for it. */
function solve<G>(proposing: Proposing<G>, { from, model }: Start<G>, first: StepOptions): Option<G> {
  const { setup, prediction, rng, rate } = proposing;
  const held = new Map([...(first.kicks?.keys() ?? [])].map((i) => [i, 0]));
  let option = from;
  for (let step = 0; step < 3; step++) {
    const options = step === 0 ? first : { ...first, greed: 0, kicks: held };
    const to = recommend(model, readCoordinates(setup.kind, option.genome), latentsOf(option), options);
    option = rate(movedToward(setup, option.genome, to, rng));
    if (option.posteriors.every(({ latent }, a) => Math.abs(excess(prediction.responses[a], latent)) < 0.03)) break;
  }
  return option;
}

/** Moves of one or two coordinates, of about this length and at least a step, that stay in range if they can. */
function kicksOf(coordinates: readonly Coordinate[], reach: number, rng: Rng): Map<number, number> {
  const count = Math.min(rng.int(1, 2), Math.max(1, coordinates.length - 1));
  return new Map(
    rng
      .shuffle([...coordinates.keys()])
      .slice(0, count)
      .map((i) => {
        const move = rng.pick([-1, 1]) * Math.max(coordinates[i].spacing, reach * exp(rng.normal(0, 0.7)));
        return [i, Math.abs(coordinates[i].at + move - 0.5) > 0.5 ? -move : move];
      }),
  );
}

/** By the shortest way. */
export function nearestSolution<G>(proposing: Proposing<G>, start: Start<G>): Option<G> {
  const greed = start.model.cost ? exp(proposing.rng.normal(-2, 1.2)) : 0;
  return solve(proposing, start, { trust: 3, greed, stiffness: start.coordinates.map(() => 0.3) });
}

/** By a random way. With `reach`, it first steps aside by about that much. */
export function otherSolution<G>(proposing: Proposing<G>, start: Start<G>, reach?: number): Option<G> {
  const { rng } = proposing;
  return solve(proposing, start, {
    trust: reach || rng.chance(0.5) ? 3 : exp(rng.normal(-1, 0.7)),
    greed: start.model.cost ? exp(rng.normal(-2, 1.2)) : 0,
    stiffness: start.coordinates.map(() => 0.2 * exp(rng.normal(0, 1.3))),
    kicks: reach ? kicksOf(start.coordinates, reach, rng) : undefined,
  });
}

/** Each moves one coordinate, and so crosses fewest of the game's breakpoints. */
export function singleMoves<G>(
  { setup, rng, rate }: Proposing<G>,
  { from, coordinates, model }: Start<G>,
): Option<G>[] {
  const stiffness = coordinates.map(() => 0.05);
  return rng
    .shuffle([...coordinates.keys()])
    .slice(0, MOST_SINGLE_MOVES)
    .flatMap((only) => {
      const kicks = new Map([...coordinates.keys()].flatMap((i) => (i === only ? [] : [[i, 0] as const])));
      const to = recommend(model, coordinates, latentsOf(from), { trust: 3, greed: 0, stiffness, kicks });
      if (to[only] === coordinates[only].at)
        to[only] = clamp(to[only] + rng.pick([-1, 1]) * coordinates[only].spacing, 0, 1);
      const genome = movedTo(setup, from.genome, to, rng);
      return genome === undefined ? [] : rate(genome);
    });
}

/**
 * On the line to a genome that errs the other way in the band that `from` misses most. This needs no slopes, which a
 * run of luck near one genome can flatten or turn round.
 */
export function solutionsBetween<G>(
  { setup, prediction, rng, rate }: Proposing<G>,
  { from, coordinates }: Start<G>,
  others: readonly Option<G>[],
): Option<G>[] {
  const gaps = from.posteriors.map(({ latent }, a) => Math.abs(excess(prediction.responses[a], latent)));
  const a = gaps.indexOf(Math.max(...gaps));
  const gapOf = ({ posteriors }: Option<G>): number => excess(prediction.responses[a], posteriors[a].latent);
  const across = others.filter((other) => gapOf(other) * gapOf(from) < 0 && Math.abs(gapOf(other)) > 1);
  const to = across.length > 0 && gaps[a] > 0.2 ? positionOf(setup, rng.pick(across).genome) : [];
  if (to.length !== coordinates.length) return [];
  const found: Option<G>[] = [];
  for (let [near, far] = [0, 1]; found.length < 6;) {
    const share = near + (far - near) / (near > 0 ? 2 : 3);
    found.push(
      rate(
        movedToward(
          setup,
          from.genome,
          coordinates.map(({ at }, i) => at + share * (to[i] - at)),
          rng,
        ),
      ),
    );
    if (gapOf(found.at(-1)!) * gapOf(from) > 0) near = share;
    else far = share;
  }
  return found;
}
