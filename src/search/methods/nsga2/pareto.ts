// Members as points with one value for each objective, and their order by Pareto fronts and crowding.
import { mean, square } from '../../../numeric/math.ts';
import { isBand, type Aim } from '../../../problem/aims.ts';
import { momentsOf, noiseOf, statisticOf, valueOf, type Tally } from '../../../trials/tally.ts';
import { FAILED, innerBand, scatterOf, missOf, signOf, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';

export interface Point<G> {
  member: Member<G>;
  miss: number;
  /** Higher is better. */
  values: number[];
  /** The standard error of each value. */
  errors: number[];
}

const objectivesOf = ({ aims }: { aims: readonly Aim[] }): Aim[] => aims.filter((aim) => !isBand(aim));

export const objectiveValues = (setup: { aims: readonly Aim[] }, tally: Tally): number[] =>
  objectivesOf(setup).map((aim) => {
    const value = valueOf(tally, aim);
    return Number.isNaN(value) ? -1e300 : signOf(aim) * value;
  });

/**
 * Under noise, the search aims at the very middle of a target or a narrow band. No two members would miss that equally,
 * and the front would be one point. So the middle half of a band counts as no miss.
 */
function isWellInside<G>(setup: Setup<G>, tally: Tally, aim: Aim): boolean {
  const moments = momentsOf(tally, aim);
  if (!moments) return false;
  const value = statisticOf(moments, aim.of);
  const [low, high] = innerBand(setup, aim, () => scatterOf(aim, moments, tally.trials));
  const quarter = (aim.high - aim.low) / 4;
  const isCentral = quarter < Infinity && value >= aim.low + quarter && value <= aim.high - quarter;
  return isCentral || (value >= low && value <= high);
}

function missFor<G>(setup: Setup<G>, { score, tally }: Member<G>): number {
  if (score === FAILED) return Infinity;
  const fits = !setup.deterministic && setup.aims.every((aim) => !isBand(aim) || isWellInside(setup, tally, aim));
  return fits ? 0 : missOf(setup, tally);
}

/** One for each member. Its own few trials say little of their spread, so that is taken from all the members. */
function errorsIn<G>(aim: Aim, members: readonly Member<G>[]): number[] {
  const all = members.map(({ tally }) => momentsOf(tally, aim));
  const variances = all
    .map((moments) => (moments && moments.n > 1 ? square(noiseOf(moments, aim.of)) : NaN))
    .filter(Number.isFinite);
  const variance = variances.length > 0 ? mean(variances) : 0;
  return all.map((moments) => (moments ? aim.weight * Math.sqrt(variance / moments.n) : 0));
}

export function pointsOf<G>(setup: Setup<G>, members: readonly Member<G>[]): Point<G>[] {
  const errors = objectivesOf(setup).map((aim) =>
    setup.deterministic ? members.map(() => 0) : errorsIn(aim, members),
  );
  return members.map((member, i) => ({
    member,
    miss: missFor(setup, member),
    values: objectiveValues(setup, member.tally),
    errors: errors.map((each) => each[i]),
  }));
}

/** The point with each value raised by so many of its standard errors. */
export const shifted = <G>(point: Point<G>, by: number): Point<G> => ({
  ...point,
  values: point.values.map((value, i) => value + by * point.errors[i]),
});

/** No worse in any objective, and better in one. */
export const beats = (a: readonly number[], b: readonly number[]): boolean =>
  a.every((value, i) => value >= b[i]) && a.some((value, i) => value > b[i]);

export const dominates = <G>(a: Point<G>, b: Point<G>): boolean =>
  a.miss === b.miss ? beats(a.values, b.values) : a.miss < b.miss;

/** Peels off fronts until they hold `wanted` points. */
export function frontsOf<G>(points: Point<G>[], wanted: number): Point<G>[][] {
  const fronts: Point<G>[][] = [];
  for (let rest = points, taken = 0; taken < wanted && rest.length > 0; taken += fronts.at(-1)!.length) {
    const front = new Set(rest.filter((point) => !rest.some((other) => dominates(other, point))));
    fronts.push([...front]);
    rest = rest.filter((point) => !front.has(point));
  }
  return fronts;
}

function loneliestFirst<G>(front: readonly Point<G>[]): Point<G>[] {
  const room = new Map(front.map((point) => [point, 0]));
  front[0].values.forEach((_, i) => {
    const line = [...front].sort((a, b) => a.values[i] - b.values[i]);
    const values = line.map((point) => point.values[i]);
    const span = values.at(-1)! - values[0] || 1;
    // Of twins, the same one is the end in every objective, or both would be kept for ever.
    const top = values.indexOf(values.at(-1)!);
    line.forEach((point, at) => {
      const gap = at === 0 || at === top ? 1e6 : ((values[at + 1] ?? values[at]) - values[at - 1]) / span;
      room.set(point, room.get(point)! + gap);
    });
  });
  return [...front].sort((a, b) => room.get(b)! - room.get(a)!);
}

/** Drops the most crowded a few at a time, which spreads a front more evenly than one cut (Kukkonen and Deb 2006). */
export function thinned<G>(front: readonly Point<G>[], wanted: number): Point<G>[] {
  let kept = loneliestFirst(front);
  while (kept.length > wanted)
    kept = loneliestFirst(kept.slice(0, Math.max(wanted, kept.length - Math.ceil(wanted / 50))));
  return kept;
}
