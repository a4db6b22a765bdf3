// What a call shows and what its record keeps: data only, from which src/charts draws.
import type { StopReason } from '../search/engine.ts';
import type { SimpleGoal, Statistic } from '../problem/goal.ts';
import type { Metric } from '../trials/ledger.ts';
import type { Mode } from '../problem/problem.ts';
import type { Settings } from '../problem/settings.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { AnyCandidate, Verdict } from './candidate.ts';
import type { Estimate } from './estimate.ts';

export type { AnyCandidate, Estimate, Verdict };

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

export interface HistoryRow {
  generation: number;
  trials: number;
  best: number;
  mean: number;
  worst: number;
  diversity: number;
  /** For each goal, in its own units: the champion, and the population's lower and upper quartile. */
  goals: ([number, number, number] | null)[];
  /** For a duel: the champion's score against fixed opponents. */
  gauge?: Estimate;
  /** Where it has changed. */
  champion?: unknown;
}

/** A trait in the population, at some generations. */
export type Trait = { name: string; generations: number[] } & (
  | { kind: 'number'; /** Least, quartiles and most. */ spreads: number[][] }
  | { kind: 'choice'; labels: string[]; shares: number[][] }
  | {
      kind: 'curve';
      from: number;
      to: number;
      /** Heights at even steps: lower quartile, median, upper. */ bands: number[][][];
    }
);

export interface RunReport extends About {
  kind: 'evolve';
  /** As given, with the defaults that the run used. */
  settings: Settings;
  methods: string[];
  history: HistoryRow[];
  traits: Trait[];
  /** Absent while it runs. */
  result?: { finalists: AnyCandidate[]; baseline?: AnyCandidate; trials: number; stopped: StopReason; digest: string };
}

export interface SweepPoint {
  /** Its value on each axis. */
  at: unknown[];
  /** Its bands, which may follow its params. */
  goals: GoalInfo[];
  /** Across seeds: the winners' `yardstick`, metrics, and value for each goal. */
  standing: Estimate;
  metrics: Record<string, Estimate>;
  achieved: Estimate[];
  /** The seeds cannot tell it from the best point with the same params. */
  tied: boolean;
  isBest: boolean;
  /** Generation, then the best score's mean and interval. */
  curve: [number, number, number, number][];
  runs: { seed: number; standing: number; verdict: Verdict; trials: number; digest: string }[];
  /** Of its best run. */
  winner: unknown;
}

export interface SweepReport extends About {
  kind: 'sweep';
  settings: Settings;
  seeds: number;
  axes: { name: string; values: unknown[] }[];
  /** What points are ranked by. */
  yardstick: { kind: 'goal' | 'score' | 'error' | 'miss'; better: 'higher' | 'lower' };
  /** Those that are finished. */
  points: SweepPoint[];
  result?: { trials: number; digest: string };
}

export interface MeasureReport extends About {
  kind: 'measure' | 'check';
  settings: { seed: number; trials?: number; budget?: number; unsure?: 'fail' | 'pass' };
  result?: { candidates: AnyCandidate[]; trials: number; digest: string };
}

export type Report = RunReport | SweepReport | MeasureReport;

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
