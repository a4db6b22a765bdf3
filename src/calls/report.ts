// The part of a report that every call has: its goals, cases and warnings. A report is data only; src/views draws it.
import type { SimpleGoal, Statistic } from '../problem/goal.ts';
import type { Mode } from '../problem/problem.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Metric } from '../trials/ledger.ts';

export interface GoalInfo {
  metric: string;
  case?: string;
  kind: SimpleGoal['kind'];
  of: Statistic;
  weight: number;
  /** Bands and targets only. */
  band?: [number, number];
}

/** What every report says of its problem. */
export interface About {
  mode: Mode;
  deterministic: boolean;
  params: object;
  goals: GoalInfo[];
  cases: string[];
  /** The metrics that are shares of trials. */
  shares: string[];
  warnings: string[];
}

export function goalsOf<G>({ aims, caseNames }: ResolvedProblem<G>): GoalInfo[] {
  return aims.map(({ metric, case: at, kind, of, weight, low, high }) => ({
    metric,
    ...(at !== undefined && { case: caseNames[at] }),
    kind,
    of,
    weight,
    ...((kind === 'target' || kind === 'between') && { band: [low, high] as [number, number] }),
  }));
}

export const sharesOf = (metrics: readonly Metric[]): string[] =>
  metrics.filter(({ named, numeric }) => named && !numeric).map(({ name }) => name);

export function aboutOf<G>(resolved: ResolvedProblem<G>, shares: string[], warnings: string[]): About {
  const { mode, deterministic, params, caseNames } = resolved;
  return { mode, deterministic, params, goals: goalsOf(resolved), cases: [...caseNames], shares, warnings };
}

/** Charts need no more digits than this, and records stay small. */
export const rounded = (value: number, digits = 4): number => Number(value.toPrecision(digits));
