// Looks for the genome that a criterion rates best under the model. It costs no trials. From the best that it has rated
// so far, it tries random moves, and moves along the model's slopes.
//
// Source: a (1+1) evolution strategy (Rechenberg 1973); the moves along the slopes are Kaczmarz's (1937) projections.

import { readCoordinates, withCoordinates } from '../../genome/coordinates.ts';
import type { Kind } from '../../genome/kind.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { inner } from '../../model/cholesky.ts';
import { clamp, exp, ln } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { admit } from '../../problem/admit.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { movedToward, positionOf } from '../methods/constrained-move.ts';
import type { Criterion } from './criteria.ts';
import type { Fit, Predicted } from './game-model.ts';

/** What a move may go by. */
export interface Terrain<G> {
  rng: Rng;
  /** All that have been rated. */
  rated: readonly Predicted<G>[];
  rate(genome: G): Predicted<G>;
  wanted: Criterion['wanted'];
  /** By coordinate, and then by response. */
  slopes: readonly Float64Array[];
}

/** How the optimizer gets from one genome to the next. Each gives undefined where the rules forbid its move. */
export interface Moves<G> {
  kind: Kind<G>;
  /** With more coordinates, the slopes of only so many are worked out, which are drawn at random. */
  mostSlopes: number;
  atRandom(from: G, terrain: Terrain<G>): G | undefined;
  /** Only for a genome with as many coordinates as there are slopes. */
  downhill(from: Predicted<G>, terrain: Terrain<G>): G | undefined;
}

export interface Optimizer<G> {
  /** All that it has rated under this fit. */
  rated: Predicted<G>[];
  rate(genome: G): Predicted<G>;
  /** The best that `allows` lets through, after so many more have been tried. Undefined if it lets none through. */
  best(criterion: Criterion<G>, tries: number, allows?: (genome: G) => boolean): Predicted<G> | undefined;
}

/** A slope is taken over this share of a number's range, or one step if that is more. */
const SLOPE_STEP = 0.04;
/** With more coordinates than this, a round works out the slopes only once. */
const MANY_SLOPES = 30;
const PROJECTIONS = 12;
/** One try in so many follows the slopes. */
const DOWNHILL_EVERY = 4;
/** The sizes of a move of all numbers, as shares of their ranges, lie evenly between the logarithms of these. */
const NUDGES = { largest: 0.3, smallest: 0.003 };

/**
 * The shortest move of the `free` coordinates, within their ranges, that should bring each response where it is wanted.
 */
export function projected<G>(
  { posteriors }: Predicted<G>,
  from: readonly number[],
  free: readonly number[],
  { slopes, wanted }: Terrain<G>,
): number[] {
  const move = new Float64Array(free.length);
  const rows = wanted.map((interval, at) => interval && move.map((_, i) => slopes[free[i]][at]));
  for (let pass = 0; pass < PROJECTIONS; pass++) {
    rows.forEach((row, at) => {
      if (!row) return;
      const latent = posteriors[at].latent + inner(move, row);
      const pull = (clamp(latent, wanted[at]![0], wanted[at]![1]) - latent) / inner(row, row);
      if (pull === 0 || !Number.isFinite(pull)) return;
      free.forEach(
        (own, i) => (move[i] = clamp(move[i] + pull * row[i], Math.min(0, -from[own]), Math.max(0, 1 - from[own]))),
      );
    });
  }
  const to = [...from];
  free.forEach((own, i) => (to[own] += move[i]));
  return to;
}

/** For a search that may go anywhere: mutants, children, and moves of all numbers or of half of them. */
export const freeMoves = <G>(resolved: ResolvedProblem<G>): Moves<G> => ({
  kind: resolved.kind,
  mostSlopes: 100,
  atRandom(genome, { rng, rated }) {
    const [{ kind }, way, from] = [resolved, rng.float(), positionOf(resolved, genome)];
    if (way < 0.15) return admit(resolved, kind.cross(genome, rng.pick(rated).genome, rng)[0], rng);
    if (way < 0.65 || from.length === 0) return admit(resolved, mutateTraits(kind, genome, rng), rng);
    const size = NUDGES.largest * exp(ln(NUDGES.smallest / NUDGES.largest) * rng.float());
    return movedToward(
      resolved,
      genome,
      from.map((x) => x + rng.normal(0, size)),
      rng,
    );
  },
  downhill(start, terrain) {
    const [{ rng }, from] = [terrain, positionOf(resolved, start.genome)];
    const [share, length] = [rng.pick([1, 1, 0.5]), rng.pick([1, 1, rng.float()])];
    const to = projected(
      start,
      from,
      [...from.keys()].filter(() => rng.chance(share)),
      terrain,
    );
    return movedToward(
      resolved,
      start.genome,
      from.map((x, i) => x + length * (to[i] - x)),
      rng,
    );
  },
});

/** A genome that `mayAnswer` refuses can be rated, but is never the best. */
export function optimizerOf<G>(
  fit: Fit<G>,
  moves: Moves<G>,
  rng: Rng,
  mayAnswer?: (genome: G) => boolean,
): Optimizer<G> {
  const { kind } = moves;
  const rated: Predicted<G>[] = [];
  const known = new Map<string, Predicted<G>>();
  function rate(genome: G): Predicted<G> {
    const key = JSON.stringify(genome);
    if (!known.has(key)) known.set(key, rated[rated.push(fit.predict(genome)) - 1]);
    return known.get(key)!;
  }

  /** Those of one genome serve for its neighbours too, so few are worked out. */
  const slopesOf = new Map<Predicted<G>, Float64Array[]>();
  function slopesNear(start: Predicted<G>): Float64Array[] {
    const { genome } = start;
    const coordinates = readCoordinates(kind, genome);
    const near = [...slopesOf].find(
      ([other, own]) =>
        own.length === coordinates.length &&
        (own.length > MANY_SLOPES || kind.distance(other.genome, genome) < SLOPE_STEP),
    );
    if (near) return near[1];
    const [from, latents] = [coordinates.map(({ at }) => at), fit.latentsOf(genome)];
    const slopes = coordinates.map(({ at, spacing }, i) => {
      if (from.length > moves.mostSlopes && !rng.chance(moves.mostSlopes / from.length))
        return new Float64Array(latents.length);
      const step = Math.max(SLOPE_STEP, spacing) * (at > 0.5 ? -1 : 1);
      const moved = withCoordinates(kind, genome, from.with(i, at + step));
      return Float64Array.from(fit.latentsOf(moved), (latent, response) => (latent - latents[response]) / step);
    });
    return slopesOf.set(start, slopes).get(start)!;
  }

  return {
    rated,
    rate,
    best(criterion, tries, allows) {
      let [best, least] = [undefined as Predicted<G> | undefined, Infinity];
      function offer(one: Predicted<G>): void {
        const cost = criterion.costOf(one);
        if ((cost < least || !best) && (allows?.(one.genome) ?? true) && (mayAnswer?.(one.genome) ?? true))
          [best, least] = [one, cost];
      }
      rated.forEach(offer);
      if (!best || tries === 0) return best;
      const terrain = { rng, rated, rate, wanted: criterion.wanted, slopes: slopesNear(best) };
      for (let i = 0; i < tries; i++) {
        const isDownhill =
          i % DOWNHILL_EVERY === 0 &&
          terrain.slopes.length > 0 &&
          terrain.slopes.length === readCoordinates(kind, best.genome).length;
        const next = isDownhill ? moves.downhill(best, terrain) : moves.atRandom(best.genome, terrain);
        if (next !== undefined) offer(rate(next));
      }
      return best;
    },
  };
}
