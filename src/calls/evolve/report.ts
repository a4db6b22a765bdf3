// What `evolve` returns, and what it reports for its charts and its record.
import type { Settings } from '../../problem/settings.ts';
import type { StopReason } from '../../search/engine.ts';
import type { Generation } from '../../search/generation.ts';
import type { AnyCandidate, Candidate } from '../candidate.ts';
import type { Estimate } from '../estimate.ts';
import type { About } from '../report.ts';

export interface Run<G, M> {
  name: string;
  /** For a noisy problem, measured on fresh trials that took no part in choosing it. */
  best: Candidate<G, M>;
  /** The `keep` finalists, or the Pareto front. */
  finalists: Candidate<G, M>[];
  baseline?: Candidate<G, M>;
  /** The last generation, best first. */
  population: G[];
  history: Generation<G>[];
  /** How often the problem's function was called. */
  trials: number;
  stopped: StopReason;
  /** Covers every generation's scores and champion, and the confirmation. */
  digest: string;
  /** Set where there are any, such as a count of skipped trials. */
  warnings?: string[];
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
