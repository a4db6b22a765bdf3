// Turns a genome's tally into what is printed of it: estimates, intervals and verdicts.
import { isBand, type Aim } from '../problem/aims.ts';
import type { Statistic } from '../problem/goal.ts';
import { withKeys } from '../problem/keys.ts';
import type { MetricName } from '../problem/problem.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { IsMatchup } from '../problem/roster/matchups.ts';
import type { Metric } from '../trials/ledger.ts';
import { isUnsound, meanOf, momentsOf, playedMomentsOf, trialsIn, type Tally, type Where } from '../trials/tally.ts';
import { ALPHA, estimateOf, valuesNeeded, type Estimate } from './estimate.ts';
import { metagameOf, type Metagame } from './metagame.ts';
import { asZeros } from './absent-keys.ts';
import { spreadsOf, type Spread } from './spreads.ts';
import { subjectOf } from './subject.ts';

/** Whether the bands and targets are met. 'none': there is no band or target to meet. */
export type Verdict = 'met' | 'missed' | 'unsure' | 'none';

/** A genome with what was measured of it. */
export type Candidate<G, M, C = unknown> = Measures<G, M, C> &
  (IsMatchup<M> extends true ? { metagame: Metagame } : unknown);

interface Measures<G, M, C> {
  genome: G;
  metrics: Record<MetricName<M>, Estimate>;
  cases: Record<string, Record<MetricName<M>, Estimate>>;
  /** One row for each band or target, and case; `low` and `high` are the 95% interval of `value`. */
  goals: {
    metric: MetricName<M>;
    case?: string;
    /** For `matchups`: the unit whose score `value` is, and for a pair its opponent. */
    unit?: string;
    against?: string;
    of: Statistic;
    value: number;
    low: number;
    high: number;
    verdict: Verdict;
  }[];
  /** 'met': every interval lies in its band. 'missed': one lies wholly outside, even when widened for the number of
   *  goals. Otherwise 'unsure'. */
  verdict: Verdict;
  /** For a problem from `calibrate`: the `metrics` that are estimates for players, which `cases` leaves out, and the traits that lie `outside` the range that people played. Any other metric is the simulator's. */
  forPlayers?: { metrics: string[]; outside: string[] };
  /** For `matchups`. */
  metagame?: Metagame;
  /**
   * Where `cases` is a gene: the cases that come nearest to breaking a `perCase` goal, worst first, on fresh trials.
   */
  worst?: { case: string; input: C; metric: string; of: Statistic; value: number; low: number; high: number }[];
  /** From `measure` and `check`: how often a simulator crashed in the whole call and was started again, if one did. */
  restarts?: number;
}

/** A candidate whose metrics' names are not known to the compiler. */
export type AnyCandidate<G = unknown> = Candidate<G, Record<string, number>> & {
  /** For views. Where `sd` or a percentile is to be maximized or minimized: its value as `mean`, with its interval. */
  statistics?: ({ metric: string; case?: string; of: Statistic } & Estimate)[];
  /** For views. Where only some trials report a metric: how many ended, over all and at least in each case. */
  played?: { all: number; cases: Record<string, number> };
  /** For views. */
  spreads?: Spread[];
};

/** A statistic of a tally, with an interval that allows for its failed trials and for the whole call's outliers. */
function estimateIn<G>(
  { cases, deterministic: exact }: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  where: Where,
  alpha = ALPHA,
): Estimate {
  const [moments, { numeric, outliers }] = [playedMomentsOf(tally, where), metrics[where.column]];
  const failed = Math.min(
    tally.failed,
    Math.round(trialsIn(tally, where, cases.length) - (moments?.count ?? moments?.n ?? 0)),
  );
  const own = estimateOf(moments, { isShare: !numeric, of: where.of, exact, alpha, failed, outliers });
  return moments && tally.players && where.case === undefined
    ? tally.players.estimateOf(own, where.column, alpha)
    : own;
}

/**
 * One band's estimate and verdict, where `alpha` of such intervals may miss the truth. Where a missing key may stand for
 * 0, they hold either way.
 */
function judgeBand<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  aim: Aim,
  alpha: number,
): Estimate & { verdict: Verdict } {
  const own = judgeGiven(resolved, metrics, tally, aim, alpha);
  // No data say what players do there.
  const bot = tally.players && playedMomentsOf(tally, aim);
  if (bot && tally.players!.isBeyond(meanOf(bot), aim.column)) return { ...own, verdict: 'unsure' };
  if (tally.players?.outside.length && (own.verdict === 'met' || resolved.players!.metrics.includes(aim.metric)))
    return { ...own, verdict: 'unsure' };
  const filled = asZeros(resolved, metrics, tally, aim);
  if (!filled) return own;
  const other = judgeGiven(resolved, metrics, filled, aim, alpha);
  if (own.trials === 0) return other;
  const [low, high] = [Math.min(own.low, other.low), Math.max(own.high, other.high)];
  const isAgreed = own.verdict === other.verdict && (own.verdict === 'met' || high < aim.low || low > aim.high);
  return { ...own, low, high, verdict: isAgreed ? own.verdict : 'unsure' };
}

/** The same from the trials that gave the metric alone. */
function judgeGiven<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  aim: Aim,
  alpha: number,
): Estimate & { verdict: Verdict } {
  const [moments, isShare, exact] = [momentsOf(tally, aim), !metrics[aim.column].numeric, resolved.deterministic];
  const estimate = estimateIn(resolved, metrics, tally, aim, alpha);
  // No interval fits beside an edge, so a count that has always lain on one is judged by `valuesNeeded` alone.
  const isOnEdge =
    !isShare &&
    !tally.players &&
    tally.failed === 0 &&
    moments?.min === moments?.max &&
    [aim.low, aim.high].includes(estimate.mean);
  if (isOnEdge && moments!.n >= valuesNeeded(moments!, aim, isShare) && !metrics[aim.column].outliers?.count)
    estimate.low = estimate.high = estimate.mean;
  const { low, high } = estimate;
  // What is left when many trials fail may not be typical.
  if (!moments || isUnsound(resolved, tally) || (!exact && moments.n < valuesNeeded(moments, aim, isShare)))
    return { ...estimate, verdict: 'unsure' };
  const isInside = low >= aim.low && high <= aim.high;
  return { ...estimate, verdict: isInside ? 'met' : high < aim.low || low > aim.high ? 'missed' : 'unsure' };
}

/** Of many bands, one looks missed by luck. These are still missed with `alpha` shared among all (Bonferroni). */
export function surelyMissed<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  alpha: number,
): Aim[] {
  const bands = withKeys(resolved, metrics).aims.filter(isBand);
  return bands.filter((aim) => judgeBand(resolved, metrics, tally, aim, alpha / bands.length).verdict === 'missed');
}

/** `alpha` applies to the goals' intervals; the metrics' are always 95%. */
export function candidateOf<G>(
  given: ResolvedProblem<G>,
  metrics: readonly Metric[],
  genome: G,
  tally: Tally,
  alpha = ALPHA,
): AnyCandidate<G> {
  const resolved = withKeys(given, metrics);
  const { caseNames, players } = resolved;
  const estimates = (caseIndex?: number): Record<string, Estimate> =>
    Object.fromEntries(
      metrics.flatMap(({ name, named }, column) =>
        named && (caseIndex === undefined || !players?.metrics.includes(name))
          ? [[name, estimateIn(resolved, metrics, tally, { column, case: caseIndex, of: 'mean' })]]
          : [],
      ),
    );
  const goals = resolved.aims.filter(isBand).map((aim) => {
    const { mean: value, low, high, verdict } = judgeBand(resolved, metrics, tally, aim, alpha);
    return { metric: aim.metric, ...subjectOf(resolved, aim), of: aim.of, value, low, high, verdict };
  });
  function overall(): Verdict {
    if (goals.every(({ verdict }) => verdict === 'met')) return goals.length > 0 ? 'met' : 'none';
    return surelyMissed(resolved, metrics, tally, alpha).length > 0 ? 'missed' : 'unsure';
  }
  const cases = Object.fromEntries(caseNames.map((name, i) => [name, estimates(i)]));
  const metagame = resolved.roster && { metagame: metagameOf(resolved.roster, tally) };
  const statistics = resolved.aims
    .filter((aim) => !isBand(aim) && aim.of !== 'mean')
    .map((aim) => {
      return {
        metric: aim.metric,
        ...subjectOf(resolved, aim),
        of: aim.of,
        ...estimateIn(resolved, metrics, tally, aim),
      };
    });
  const all = estimates();
  const isPartial =
    resolved.mode === 'problem' &&
    !resolved.roster &&
    Object.values(all).some(({ trials }) => trials < tally.trials - tally.failed);
  const playedIn = (at: number): number =>
    Math.floor(trialsIn(tally, { column: 0, case: at }, caseNames.length)) - tally.failed;
  const played = isPartial && {
    played: {
      all: tally.trials - tally.failed,
      cases: Object.fromEntries(caseNames.map((name, at) => [name, playedIn(at)])),
    },
  };
  const spreads = spreadsOf(resolved, metrics, tally);
  const others = {
    ...(statistics.length > 0 && { statistics }),
    ...played,
    ...(spreads.length > 0 && { spreads }),
    ...(players && { forPlayers: { metrics: [...players.metrics], outside: players.outside(genome) } }),
    ...metagame,
  };
  return { genome, metrics: all, cases, goals, verdict: overall(), ...others };
}
