// A statistic of some trials, with each round's part in its error. A round is one trial in every case. Two genomes that
// played the same rounds can then be compared round by round, for a mean, a spread or a percentile alike.
//
// Source: influence functions (Hampel 1974), used in regressions as by Firpo, Fortin and Lemieux (2009).
import { ALPHA } from '../../estimates/estimate.ts';
import { percentileInterval } from '../../numeric/intervals.ts';
import { ascending, dot, mean, quantile, square, sum } from '../../numeric/math.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import { shareBelow } from '../../problem/goal.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { sidesOfUnit, type Side } from '../../problem/roster/roster.ts';
import type { Metric } from '../../trials/ledger.ts';
import type { Factor } from './factors.ts';

type Subject = Pick<Aim, 'metric' | 'column' | 'of' | 'case' | 'unit' | 'against' | 'flipped' | 'sides'>;

/** One statistic of one metric: in one case, over all, or over a unit's opponents. */
export interface Reading extends Subject {
  isShare: boolean;
  /** The goals that are about it. */
  aims: Aim[];
}

function subjectsOf<G>(
  { aims, caseNames, caseKind, roster }: ResolvedProblem<G>,
  metrics: readonly Metric[],
): Subject[] {
  const overall = [
    ...metrics.flatMap(({ name, named }, column) => (named ? { metric: name, column, of: 'mean' as const } : [])),
    ...aims.map(({ metric, column, of }) => ({ metric, column, of })),
  ];
  if (roster) {
    return [
      ...roster.names.map((_, unit) => ({ ...overall[0], unit, sides: sidesOfUnit(roster, unit) })),
      ...roster.pairs.map(([unit, against], i) => ({ ...overall[0], case: i, unit, against })),
    ];
  }
  const distinct = [...new Map(overall.map((one) => [`${one.column} ${one.of}`, one])).values()];
  // Beside the cases that a hunt has found, the first is a random one, and stands for all.
  return [
    ...(caseKind && caseNames.length > 0 ? [] : distinct),
    ...distinct.flatMap((one) => caseNames.map((_, i) => ({ ...one, case: i }))),
  ];
}

/** Those with goals, then the others over all cases, then those in each case. */
export function readingsOf<G>(resolved: ResolvedProblem<G>, metrics: readonly Metric[]): Reading[] {
  const readings = new Map<string, Reading>();
  function add({ metric, column, of, case: own, unit, against, flipped, sides }: Subject): Reading {
    const key = [column, of, own, unit].join();
    const isShare = of === 'mean' && !metrics[column].numeric;
    if (!readings.has(key))
      readings.set(key, { metric, column, of, case: own, unit, against, flipped, sides, isShare, aims: [] });
    return readings.get(key)!;
  }
  for (const aim of resolved.aims) add(aim).aims.push(aim);
  subjectsOf(resolved, metrics).forEach(add);
  return [...readings.values()];
}

/** The cases that count in it. Undefined where all do. */
const sidesIn = ({ sides, case: own, flipped = false }: Reading): readonly Side[] | undefined =>
  sides ?? (own === undefined ? undefined : [{ case: own, flipped }]);

export const touches = ({ cases }: Factor, reading: Reading): boolean =>
  !cases || (sidesIn(reading)?.some((side) => cases.includes(side.case)) ?? true);

/** Where all its bands are met. */
export function bandOf({ aims }: Reading): [number, number] | undefined {
  const bands = aims.filter(isBand);
  if (bands.length === 0) return undefined;
  return [Math.max(...bands.map(({ low }) => low)), Math.min(...bands.map(({ high }) => high))];
}

export interface Series {
  value: number;
  /** The trials that gave the metric. */
  count: number;
  /** By round. The statistic's error is about the mean of these. */
  influence: Float64Array;
  /** The variance that `influence` leaves out. Infinite where the values are too few to tell. */
  remainder: number;
  /** Every value was 0 or 1. */
  isBinary: boolean;
}

const Z = 1.959964;

/** The statistic, and how far one value pulls it. */
function pullOf(values: readonly number[], { of }: Reading): [number, (value: number) => number, remainder?: number] {
  const centre = values.every((value) => value === values[0]) ? values[0] : mean(values);
  if (of === 'mean') return [centre, (value) => value - centre];
  if (of === 'sd') {
    const squares = sum(values.map((value) => square(value - centre)));
    const sd = Math.sqrt(squares / (values.length - 1)) || 0;
    const pull = (value: number): number => (square(value - centre) - squares / values.length) / (2 * sd) || 0;
    return [sd, pull, values.length < 5 ? Infinity : 0];
  }
  const [sorted, share] = [ascending(values), shareBelow(of)];
  const at = quantile(sorted, share);
  const [low, high] = percentileInterval(sorted, share, ALPHA);
  if (high - low === Infinity) return [at, () => 0, Infinity];
  const variance = square((high - low) / (2 * Z));
  const below = mean(values.map((value) => (value <= at ? 1 : 0)));
  const sparsity = Math.sqrt((variance * values.length) / (share * (1 - share)));
  // A percentile also hops from value to value, which pairing does not cancel (Bahadur 1966). On ties it does only
  // that.
  const isTied = sorted.indexOf(at) !== sorted.lastIndexOf(at);
  const remainder = isTied ? variance : variance / Math.sqrt(values.length * share * (1 - share));
  return [at, (value) => sparsity * (below - (value <= at ? 1 : 0)), remainder];
}

/** `values` are a metric's by round and then by case, with NaN where a trial gave none. Undefined if none did. */
export function seriesOf(values: Float64Array, cases: number, reading: Reading): Series | undefined {
  const rounds = values.length / cases;
  const [given, roundOf]: number[][] = [[], []];
  const sides = sidesIn(reading) ?? Array.from({ length: cases }, (_, i) => ({ case: i, flipped: false }));
  for (let round = 0; round < rounds; round++) {
    for (const side of sides) {
      const value = values[round * cases + side.case];
      if (Number.isNaN(value)) continue;
      given.push(side.flipped ? 1 - value : value);
      roundOf.push(round);
    }
  }
  if (given.length === 0) return undefined;
  const [value, pull, remainder = 0] = pullOf(given, reading);
  const influence = new Float64Array(rounds);
  given.forEach((one, i) => (influence[roundOf[i]] += (pull(one) * rounds) / given.length));
  return { value, count: given.length, influence, remainder, isBinary: given.every((one) => one === 0 || one === 1) };
}

/** The variance of the mean of numbers whose own mean is 0. */
export const varianceOf = (influence: ArrayLike<number>): number =>
  dot(influence, influence) / (influence.length * (influence.length - 1)) || 0;
