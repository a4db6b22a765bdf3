// What `evolve` returns, and what it reports for its charts and its record.
import type { AnyCandidate, Candidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import type { Settings } from '../../problem/settings.ts';
import type { StopReason } from '../../search/engine.ts';
import type { Generation } from '../../search/generation.ts';
import type { Field } from '../../trials/batch.ts';
import type { Advice } from '../advice/advice.ts';
import type { About } from '../report.ts';

/** What `evolve` found. */
export interface Run<G, M, C = unknown> {
  name: string;
  /** For a noisy problem, measured on fresh trials that took no part in choosing it. */
  best: Candidate<G, M, C>;
  /** The `keep` finalists, or the Pareto front, less any that its confirmation showed to be dominated. */
  finalists: Candidate<G, M, C>[];
  baseline?: Candidate<G, M, C>;
  /** The last generation, best first. */
  population: G[];
  history: Generation<G>[];
  /** How often the problem's function was called. */
  trials: number;
  stopped: StopReason;
  /** Covers every generation's scores and champion, and the confirmation. */
  digest: string;
  /** Why the verdict is not 'met', or what to beware of, and what to do next. */
  advice: Advice[];
  /** Set where there are any, such as a count of skipped trials. */
  warnings?: string[];
  /** How often a simulator crashed and was started again, if one did. */
  restarts?: number;
}

export interface HistoryRow {
  generation: number;
  trials: number;
  best: number;
  mean: number;
  worst: number;
  diversity: number;
  /**
   * For each goal, in its own units: the champion, and the population's lower and upper quartile. Once the method
   * is 'model', the last two are how low and high the champion's true value may lie.
   */
  goals: ([number, number, number] | null)[];
  /** For a duel: the champion's score against the reference opponents. */
  gauge?: Estimate;
  /** Where it has changed. */
  champion?: unknown;
}

/** A trait in the population, at some generations. */
export type Trait = {
  name: string;
  generations: number[];
  /** From format 3 on: the share of a goal's differences between members that goes with it. It orders the charts. */
  influence?: number;
} & (
  | { kind: 'number'; /** Least, quartiles and most. */ spreads: number[][] }
  | { kind: 'choice'; labels: string[]; shares: number[][] }
  | {
      kind: 'curve';
      from: number;
      to: number;
      /** Heights at even steps: lower quartile, median, upper. */ bands: number[][][];
    }
);

/** The best genome so far. */
export interface Unconfirmed {
  genome: unknown;
  /** For each goal, in its own units, as the search sees it. NaN where it has no value. */
  estimates: number[];
}

export interface RunReport extends About {
  kind: 'evolve';
  /** As given, with the defaults that the run used. */
  settings: Settings;
  /** The digests of the results that it built on. */
  after?: string[];
  methods: string[];
  history: HistoryRow[];
  traits: Trait[];
  /** For a duel or a wave, from format 3 on. */
  field?: Field;
  /** With few trials: the winner's value for each goal, as the model has it from all of them. It gives no verdict. */
  estimates?: number[];
  /** Only while it runs. */
  unconfirmed?: Unconfirmed;
  /** Only while it runs, where a goal needs a hunt. */
  doing?: string;
  /** Absent while it runs. */
  result?: {
    finalists: AnyCandidate[];
    baseline?: AnyCandidate;
    trials: number;
    stopped: StopReason;
    digest: string;
    /** Records of format 1 have none. */
    advice?: Advice[];
  };
}
