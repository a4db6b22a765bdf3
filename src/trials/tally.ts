// What is known of one genome: running sums for each metric and case.
import { square, sum } from '../numeric/math.ts';
import { joinRuns, quantileOfRuns, type SortedRuns } from '../numeric/sorted-runs.ts';
import type { Aim } from '../problem/aims.ts';
import { shareBelow, type Statistic } from '../problem/goal.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';

/** One metric in one case, after at least one trial. */
export interface Moments {
  n: number;
  /** How many values there were, where `n` is only what they are worth. */
  count?: number;
  sum: number;
  /** The sum of squared distances from the mean. */
  m2: number;
  /** The same for cubes. Snapshots of format 1 lack it. */
  m3?: number;
  min: number;
  max: number;
  /** Every value was 0 or 1. */
  binary: boolean;
  /** Kept where a goal is on something other than the mean: as they came, or as `runs` once cells have been joined. */
  values?: number[];
  runs?: SortedRuns;
  /** For a share of players: the bot's wins, and the line that leads from its log-odds to theirs. */
  bot?: { sum: number; shift: number; slope: number };
}

/** What a calibrated problem makes of one genome's trials. A column that is not calibrated stays as it is. */
export interface ForPlayers {
  momentsOf(bot: Moments, column: number): Moments;
  /** From the bot's mean and its interval, of which `alpha` may miss the truth. */
  estimateOf<E extends { mean: number; low: number; high: number; trials: number }>(
    bot: E,
    column: number,
    alpha: number,
  ): E;
  /** Whether the bot's mean is so unlike any in the data that its estimate is a guess, or has no value. */
  isBeyond(bot: number, column: number): boolean;
  /** The traits that lie outside the range that people played. */
  outside: readonly string[];
}

export interface Tally {
  trials: number;
  failed: number;
  /** Each case's trials, where a batch with `shares` may have made them differ. */
  played?: number[];
  /** By metric, then by case. In a snapshot of format 1, a tally of one trial may hold just the value. */
  cells: ((Moments | null)[] | number)[];
  /** The cells hold the bot's trials. With this, what is read of them over all cases is the players'. */
  players?: ForPlayers;
}

export const NO_TRIALS: Tally = { trials: 0, failed: 0, cells: [] };

/** A genome is out once more than this share of its trials has failed; rarer failures are only left out. */
export const MOST_FAILURES = 0.1;

export const isUnsound = ({ deterministic }: { deterministic: boolean }, { failed, trials }: Tally): boolean =>
  failed > (deterministic ? 0 : MOST_FAILURES * trials);

// A constant keeps its exact value, which a sum divided again would not.
export const meanOf = (moments: Moments): number =>
  moments.min === moments.max ? moments.min : moments.sum / moments.n;

/** Values so small that their squares are lost have their range in its place, which is never less. */
export const sdOf = ({ min, max, m2, n }: Moments): number =>
  max - min < 1e-150 ? max - min : Math.sqrt(m2 / (n - 1));

/** The skew of the mean: 0 for even values, and near 1 or -1 where one value outweighs all the others. */
export const skewOf = ({ m2, m3 = 0 }: Moments): number => m3 / (m2 * Math.sqrt(m2)) || 0;

export const runsOf = ({ runs, values }: Moments): SortedRuns | undefined =>
  runs ?? (values && [values.toSorted((a, b) => a - b)]);

/** Adds a value in place (Welford's update, with Pébay's (2008) for the cubes). */
export function addValue(moments: Moments | null, value: number, keep = false): Moments {
  const binary = value === 0 || value === 1;
  if (!moments)
    return { n: 1, sum: value, m2: 0, m3: 0, min: value, max: value, binary, values: keep ? [value] : undefined };
  const gap = value - moments.sum / moments.n;
  const added = (gap * gap * moments.n) / (moments.n + 1);
  moments.m3 = (moments.m3 ?? 0) + (gap * (added * (moments.n - 1) - 3 * moments.m2)) / (moments.n + 1);
  moments.m2 += added;
  moments.n++;
  moments.sum += value;
  moments.min = Math.min(moments.min, value);
  moments.max = Math.max(moments.max, value);
  moments.binary &&= binary;
  moments.values?.push(value);
  return moments;
}

export function joinMoments(a: Moments | null, b: Moments | null): Moments | null {
  if (!a || !b) return a ?? b ?? null;
  const gap = a.sum / a.n - b.sum / b.n;
  const n = a.n + b.n;
  const added = (gap * gap * a.n * b.n) / n;
  const [mine, theirs] = [runsOf(a), runsOf(b)];
  return {
    n,
    sum: a.sum + b.sum,
    m2: a.m2 + b.m2 + added,
    m3: (a.m3 ?? 0) + (b.m3 ?? 0) - (gap * (added * (a.n - b.n) + 3 * (a.n * b.m2 - b.n * a.m2))) / n,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
    binary: a.binary && b.binary,
    runs: mine && theirs && joinRuns(mine, theirs),
  };
}

const byCase = (held: Tally['cells'][number] = []): (Moments | null)[] =>
  typeof held === 'number' ? [addValue(null, held)] : held;

export function joinTallies(a: Tally, b: Tally): Tally {
  const played = a.played ?? b.played;
  const playedIn = (tally: Tally, i: number): number => tally.played?.[i] ?? tally.trials / played!.length;
  const [more, fewer] = a.cells.length >= b.cells.length ? [a, b] : [b, a];
  return {
    trials: a.trials + b.trials,
    failed: a.failed + b.failed,
    ...(played && { played: played.map((_, i) => playedIn(a, i) + playedIn(b, i)) }),
    ...(b.players && { players: b.players }),
    cells: more.cells.map((held, metric) => {
      const others = byCase(fewer.cells[metric]);
      return byCase(held).map((moments, i) => joinMoments(moments, others[i]));
    }),
  };
}

const seenFrom = (moments: Moments | null, flipped = false): Moments | null =>
  moments && flipped ? flippedMoments(moments) : moments;

/** A metric in one case, or in several that count evenly. Null if no trial measured it, or one of them had no trial. */
export function momentsOf(tally: Tally, where: Omit<Where, 'of'>): Moments | null {
  const own = playedMomentsOf(tally, where);
  return own && tally.players && where.case === undefined ? tally.players.momentsOf(own, where.column) : own;
}

/** The same as the trials gave it, also where the problem is calibrated. */
export function playedMomentsOf(tally: Tally, where: Omit<Where, 'of'>): Moments | null {
  const cases = byCase(tally.cells[where.column]);
  if (cases.length === 0) return null;
  const { sides } = where;
  if (!sides && (where.case !== undefined || cases.length === 1))
    return seenFrom(cases[where.case ?? 0], where.flipped);
  const parts = sides ? sides.map((side) => seenFrom(cases[side.case], side.flipped)) : cases;
  // A unit's mean is over its opponents, also where some of their trials failed.
  const played = sides ? parts.map((part) => part?.n ?? 0) : tally.played;
  return played?.some((trials) => trials !== played[0]) ? weighedEvenly(parts, played) : parts.reduce(joinMoments);
}

export function statisticOf(moments: Moments, of: Statistic): number {
  if (of === 'mean') return meanOf(moments);
  return of === 'sd' ? sdOf(moments) : quantileOfRuns(runsOf(moments)!, shareBelow(of));
}

/** Makes the tally that of players, where the problem is calibrated. */
export const forPlayers = <G>(
  { players }: ResolvedProblem<G>,
  columns: readonly { name: string }[],
  genome: G,
  tally: Tally,
): Tally => (players ? { ...tally, players: players.of(genome, columns) as ForPlayers } : tally);

export type Where = Pick<Aim, 'column' | 'case' | 'of' | 'flipped' | 'sides'>;

/** The trials that were played in the cases that a statistic is about, whether or not they gave it. */
export function trialsIn({ trials, played }: Tally, { sides, case: own }: Omit<Where, 'of'>, cases: number): number {
  const playedIn = (at: number): number => played?.[at] ?? trials / cases;
  return sides ? sum(sides.map((side) => playedIn(side.case))) : own === undefined ? trials : playedIn(own);
}

/** One case's part of a tally. Its trials that gave no metric at all are taken to be among those that failed. */
export function tallyOfCase(tally: Tally, at: number, cases: number): Tally {
  const [trials, cells] = [
    trialsIn(tally, { column: 0, case: at }, cases),
    tally.cells.map((_, column) => [momentsOf(tally, { column, case: at })]),
  ];
  return {
    trials,
    failed: Math.min(tally.failed, trials - Math.max(0, ...cells.map(([moments]) => moments?.n ?? 0))),
    cells,
  };
}

/** With 0 for each trial that did not give the metric, and did not fail. */
export function withZeros(tally: Tally, { column, of }: Where): Tally {
  const filled = byCase(tally.cells[0]).map((_, at, { length: cases }) => {
    const [own, played] = [momentsOf(tally, { column, case: at }), trialsIn(tally, { column, case: at }, cases)];
    const n = Math.round(played * (1 - tally.failed / tally.trials)) - (own?.n ?? 0);
    const values = of === 'mean' || !(n > 0) ? undefined : new Array<number>(n).fill(0);
    return n > 0 ? joinMoments(own, { n, sum: 0, m2: 0, min: 0, max: 0, binary: true, values }) : own;
  });
  return { ...tally, cells: Object.assign([...tally.cells], { [column]: filled }) };
}

/** What a search goes by. */
export const soughtMomentsOf = (tally: Tally, aim: Aim): Moments | null =>
  momentsOf(aim.countsAbsent ? withZeros(tally, aim) : tally, aim);

/** NaN if no trial measured it. */
export function valueOf(tally: Tally, where: Where): number {
  const moments = momentsOf(tally, where);
  return moments ? statisticOf(moments, where.of) : NaN;
}

/**
 * Roughly, the standard error of the statistic times the root of the trials. It guides the search and is never printed.
 */
export function noiseOf(moments: Moments, of: Statistic): number {
  if (of === 'mean' && moments.binary) {
    const share = (moments.sum + 1) / (moments.n + 2);
    return Math.sqrt(share * (1 - share));
  }
  if (of === 'mean' || of === 'sd') return sdOf(moments);
  const share = shareBelow(of);
  const root = Math.sqrt(share * (1 - share));
  const reach = Math.min(share, 1 - share) * 0.7;
  if (moments.n * reach < 3) return 1.7 * sdOf(moments);
  const runs = runsOf(moments)!;
  return (root * (quantileOfRuns(runs, share + reach) - quantileOfRuns(runs, share - reach))) / (2 * reach);
}

/** The scores of the other side. */
const flippedMoments = ({ n, sum: total, m2, m3 = 0, min, max, binary }: Moments): Moments => ({
  n,
  sum: n - total,
  m2,
  m3: -m3,
  min: 1 - max,
  max: 1 - min,
  binary,
});

/**
 * `played` is each case's trials. The result's `n` is how many evenly spread values would be as sure (Kish 1965), and
 * fewer still where the cases that were played least vary most. It holds no values, so it has no percentiles.
 */
function weighedEvenly(cases: readonly (Moments | null)[], played: readonly number[]): Moments | null {
  const parts = cases.flatMap((moments, i) => (moments ? { ...moments, weight: 1 / played[i] } : []));
  if (parts.length === 0 || played.includes(0)) return null;
  const total = (term: (part: (typeof parts)[number]) => number): number => sum(parts.map(term));
  const mass = total(({ weight, n }) => weight * n);
  const mean = total((part) => part.weight * part.sum) / mass;
  const gap = (part: Moments): number => part.sum / part.n - mean;
  const variance = total((part) => part.weight * (part.m2 + part.n * square(gap(part)))) / mass;
  const third =
    total((part) => part.weight * ((part.m3 ?? 0) + gap(part) * (3 * part.m2 + part.n * square(gap(part))))) / mass;
  const squares = total(({ weight, n }) => square(weight) * n);
  const within = total(({ weight, m2 }) => square(weight) * m2) / squares;
  const n = (square(mass) / squares) * (within > variance ? variance / within : 1);
  return {
    n,
    count: total((part) => part.n),
    sum: mean * n,
    m2: variance * n,
    m3: third * n,
    min: parts.reduce((least, { min }) => Math.min(least, min), Infinity),
    max: parts.reduce((most, { max }) => Math.max(most, max), -Infinity),
    binary: parts.every(({ binary }) => binary),
  };
}
