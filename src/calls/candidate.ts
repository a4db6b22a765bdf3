// Turns a genome's tally into what is printed of it: estimates, intervals and verdicts.
import { isBand, type Aim } from '../problem/aims.ts';
import type { Statistic } from '../problem/goal.ts';
import type { MetricName } from '../problem/problem.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { isUnsound } from '../search/score.ts';
import type { Metric } from '../trials/ledger.ts';
import { momentsOf, type Tally } from '../trials/tally.ts';
import { ALPHA, estimateOf, valuesNeeded, type Estimate } from './estimate.ts';

/** 'none': there is no band or target to meet. */
export type Verdict = 'met' | 'missed' | 'unsure' | 'none';

export interface Candidate<G, M> {
  genome: G;
  metrics: Record<MetricName<M>, Estimate>;
  cases: Record<string, Record<MetricName<M>, Estimate>>;
  /** One row for each band or target, and case; `low` and `high` are the 95% interval of `value`. */
  goals: {
    metric: MetricName<M>;
    case?: string;
    of: Statistic;
    value: number;
    low: number;
    high: number;
    verdict: Verdict;
  }[];
  /** 'met': every interval lies in its band. 'missed': one lies wholly outside, even when widened for the number of
   *  goals. Otherwise 'unsure'. */
  verdict: Verdict;
}

/** A candidate whose metrics' names are not known to the compiler. */
export type AnyCandidate<G = unknown> = Candidate<G, Record<string, number>>;

/** One band's estimate and verdict, where `alpha` of such intervals may miss the truth. */
function judgeBand<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  aim: Aim,
  alpha: number,
): Estimate & { verdict: Verdict } {
  const [moments, isShare, exact] = [momentsOf(tally, aim), !metrics[aim.column].numeric, resolved.deterministic];
  const estimate = estimateOf(moments, { isShare, of: aim.of, exact, alpha });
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
  const bands = resolved.aims.filter(isBand);
  return bands.filter((aim) => judgeBand(resolved, metrics, tally, aim, alpha / bands.length).verdict === 'missed');
}

/** `alpha` applies to the goals' intervals; the metrics' are always 95%. */
export function candidateOf<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  genome: G,
  tally: Tally,
  alpha = ALPHA,
): AnyCandidate<G> {
  const { caseNames, deterministic: exact } = resolved;
  const estimates = (caseIndex?: number): Record<string, Estimate> =>
    Object.fromEntries(
      metrics.flatMap(({ name, named, numeric }, column) =>
        named ? [[name, estimateOf(momentsOf(tally, { column, case: caseIndex }), { isShare: !numeric, exact })]] : [],
      ),
    );
  const goals = resolved.aims.filter(isBand).map((aim) => {
    const { mean: value, low, high, verdict } = judgeBand(resolved, metrics, tally, aim, alpha);
    const within = aim.case === undefined ? {} : { case: caseNames[aim.case] };
    return { metric: aim.metric, ...within, of: aim.of, value, low, high, verdict };
  });
  function overall(): Verdict {
    if (goals.every(({ verdict }) => verdict === 'met')) return goals.length > 0 ? 'met' : 'none';
    return surelyMissed(resolved, metrics, tally, alpha).length > 0 ? 'missed' : 'unsure';
  }
  const cases = Object.fromEntries(caseNames.map((name, i) => [name, estimates(i)]));
  return { genome, metrics: estimates(), cases, goals, verdict: overall() };
}
