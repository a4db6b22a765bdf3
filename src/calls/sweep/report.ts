// What `sweep` returns, and what it reports for its charts and its record.
import type { Verdict } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import type { MetricName } from '../../problem/problem.ts';
import type { Settings } from '../../problem/settings.ts';
import type { Field } from '../../trials/batch.ts';
import type { Run } from '../evolve/report.ts';
import type { About, GoalInfo } from '../report.ts';

/** What `sweep` found. */
export interface Sweep<G, P, M> {
  name: string;
  /**
   * One for each combination, in the order of `over`, the last key fastest. `metrics` are the winners', across seeds.
   */
  points: {
    settings: Settings;
    params: P;
    metrics: Record<MetricName<M>, Estimate>;
    /** Scores by generation, across seeds. */
    curve: { generation: number; best: Estimate; mean: Estimate }[];
    /** `evolve` with the point's settings, params and this seed gives the same run. */
    runs: ({ seed: number } & Pick<Run<G, M>, 'best' | 'trials' | 'stopped' | 'digest'>)[];
  }[];
  digest: string;
  /** How often a simulator crashed and was started again, if one did. */
  restarts?: number;
}

export interface SweepPoint {
  /** Its value on each axis. */
  at: unknown[];
  /** Its bands, which may follow its params. */
  goals: GoalInfo[];
  /** Across seeds: the winners' value of the criterion, their metrics, and value for each goal. */
  standing: Estimate;
  metrics: Record<string, Estimate>;
  achieved: Estimate[];
  /** Generation, then the best score's mean and interval. */
  curve: [number, number, number, number][];
  runs: { seed: number; standing: number; verdict: Verdict; trials: number; digest: string }[];
  /** From format 3 on: what it takes to play a run's confirmation again, and its winner's means there. */
  confirmations?: (Field & { seed: number; means: Record<string, number> })[];
  /** Of its best run. */
  winner: unknown;
}

export interface SweepReport extends About {
  kind: 'sweep';
  settings: Settings;
  seeds: number;
  axes: { name: string; values: unknown[] }[];
  /** The criterion that points are ranked by. */
  yardstick: { kind: 'goal' | 'score' | 'error' | 'miss'; better: 'higher' | 'lower' };
  /** For each goal's metric that only some of the winners' trials report: their share. */
  reported?: Record<string, number>;
  /** Those that are finished. */
  points: SweepPoint[];
  result?: { trials: number; digest: string };
}
