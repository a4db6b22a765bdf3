// What is printed of a genome: estimates, intervals and verdicts.
import { percentileInterval, sdInterval, student, wilson, type Interval } from '../numeric/intervals.ts';
import { ascending } from '../numeric/math.ts';
import { isBand, type Aim } from '../search/aims.ts';
import { shareBelow, type Statistic } from '../search/goal.ts';
import type { Metric } from '../search/ledger.ts';
import type { MetricName } from '../search/problem.ts';
import { isUnsound } from '../search/score.ts';
import type { Subject } from '../search/subject.ts';
import { cellOf, meanOf, sdOf, statisticOf, type Cell, type Tally } from '../search/tally.ts';

/** A mean and its 95% interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
  trials: number;
}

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
  /** 'met': every interval lies in its band. 'missed': one lies wholly outside. Otherwise 'unsure'. */
  verdict: Verdict;
}

/** A candidate whose metrics' names are not known to the compiler. */
export type AnyCandidate<G = unknown> = Candidate<G, Record<string, number>>;

export const ALPHA = 0.05;

/** With no trials there is no mean, and any value is possible. */
export function estimateOf(cell: Cell | null, of: Statistic = 'mean', exact = false, alpha = ALPHA): Estimate {
  if (!cell) return { mean: NaN, low: -Infinity, high: Infinity, trials: 0 };
  const value = statisticOf(cell, of);
  const [low, high] = exact ? [value, value] : intervalOf(cell, of, alpha);
  return { mean: value, low, high, trials: cell.n };
}

function intervalOf(cell: Cell, of: Statistic, alpha: number): Interval {
  if (of === 'sd') return sdInterval(cell.values!, sdOf(cell), alpha);
  if (of !== 'mean') return percentileInterval(ascending(cell.values!), shareBelow(of), alpha);
  return cell.binary ? wilson(cell.sum, cell.n, alpha) : student(meanOf(cell), sdOf(cell), cell.n, alpha);
}

function verdictOf(aim: Aim, { low, high }: Estimate): Verdict {
  if (low >= aim.low && high <= aim.high) return 'met';
  return high < aim.low || low > aim.high ? 'missed' : 'unsure';
}

/** `alpha` applies to the goals' intervals; the metrics' are always 95%. */
export function candidateOf<G>(
  subject: Subject<G>,
  metrics: readonly Metric[],
  genome: G,
  tally: Tally,
  alpha = ALPHA,
): AnyCandidate<G> {
  const { caseNames, deterministic } = subject;
  const estimates = (caseIndex?: number): Record<string, Estimate> =>
    Object.fromEntries(
      metrics.flatMap(({ name, named }, column) =>
        named ? [[name, estimateOf(cellOf(tally, { column, case: caseIndex }), 'mean', deterministic)]] : [],
      ),
    );
  const goals = subject.aims.filter(isBand).map((aim) => {
    const estimate = estimateOf(cellOf(tally, aim), aim.of, deterministic, alpha);
    return {
      metric: aim.metric,
      ...(aim.case !== undefined && { case: caseNames[aim.case] }),
      of: aim.of,
      value: estimate.mean,
      low: estimate.low,
      high: estimate.high,
      // What is left when many trials fail may not be typical.
      verdict: isUnsound(subject, tally) ? 'unsure' : verdictOf(aim, estimate),
    };
  });
  const worst = (['missed', 'unsure', 'met'] as const).find((verdict) =>
    goals.some((goal) => goal.verdict === verdict),
  );
  const cases = Object.fromEntries(caseNames.map((name, i) => [name, estimates(i)]));
  return { genome, metrics: estimates(), cases, goals, verdict: worst ?? 'none' };
}
