// What `explain` returns, and what it reports for its charts, its sliders and its record. Records fix the keys: `stops`
// are a factor's levels, `courses` its response curves, a `level` is a latent value and `doubt` a standard error.
import type { AnyCandidate, Candidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import type { Statistic } from '../../problem/goal.ts';
import type { MetricName } from '../../problem/problem.ts';
import type { Settings } from '../../problem/settings.ts';
import type { Link, ResponseCurve } from '../../search/explain/curves/response-curves.ts';
import type { ExperimentDesign } from '../../search/explain/setup.ts';
import type { About } from '../report.ts';

/** What `explain` found. */
export interface Explanation<G, M, C = unknown> {
  name: string;
  /** The genome itself, measured. */
  at: Candidate<G, M, C>;
  /** What moving one trait to `to` does to a metric, in each case and over all, with a 95% interval of its own; the
   *  largest first. `clear` says that it differs from nothing, allowing for the number of effects. A number moves up and
   *  down by a twentieth of its range, or one step if that is more; a choice, to each other value. */
  effects: {
    trait: string;
    to: unknown;
    metric: MetricName<M>;
    of: Statistic;
    case?: string;
    /** For `matchups`, where there is no case: the trait's own unit, whose mean over its opponents changes. */
    unit?: string;
    change: Estimate;
    clear: boolean;
  }[];
  /** How far each number may move, alone, before a band is estimated to break. Empty where the genome misses one
   *  already. */
  ranges: { trait: string; low: number; high: number }[];
  trials: number;
  digest: string;
  /** How often a simulator crashed and was started again, if one did. */
  restarts?: number;
}

export type AnyExplanation = Explanation<unknown, Record<string, number>>;

/** One statistic of one metric, in one case or over all. */
export interface ReadingInfo {
  metric: string;
  of: Statistic;
  case?: string;
  /** For `matchups`: the unit whose score it is, and for a pair its opponent. */
  unit?: string;
  against?: string;
  /** Where all its bands are met. */
  band?: [number, number];
  hasGoal: boolean;
}

export interface MoveReport {
  trait: string;
  /** For `matchups`: whose stat it is. */
  unit?: string;
  from: unknown;
  to: unknown;
  /** By reading; null where the trait cannot touch it, or no trial gave it. */
  changes: ([mean: number, low: number, high: number, isClear: boolean] | null)[];
}

/** Why a safe range ends: at a reading's band, by its index; or where the gene, the rules or the trials end. */
export type Limit = number | 'range' | 'rules' | 'trials';

export interface SafeRange {
  trait: string;
  low: number;
  high: number;
  limits: [Limit, Limit];
}

export type { Link, ResponseCurve };

export interface Slider {
  trait: string;
  /** Where it is in the genome. */
  keys: (string | number)[];
  value: number;
  min: number;
  max: number;
  /** 0 for any value. */
  step: number;
  /** The values that the model knows, rising. */
  stops: number[];
  /** For one key of an allocation: the whole allocation at each stop. `keys` then lead to that. */
  parts?: unknown[];
  /** How far it was tried together with others. */
  box?: [number, number];
  /** By level; null where the trait cannot touch it. */
  courses: (ResponseCurve | null)[];
  /** The jumps that were found to lie within one step, or a fiftieth of the range. */
  breakpoints: { level: number; from: number; to: number }[];
}

/** One reading at the genome itself, and what pairs of sliders do to it together. */
export interface Level {
  reading: number;
  link: Link;
  level: number;
  error: number;
  /** Each is the term of two sliders that are both at the far ends of their boxes. */
  pairs: [first: number, second: number, term: number, error: number][];
  /** The standard error of any other pair's term. */
  doubt: number;
  /** By how much the sliders may be off besides, once two have moved. Records before format 3 lack it. */
  misfit?: number;
}

/** All that the curves and the sliders work from. */
export interface WhatIf {
  levels: Level[];
  sliders: Slider[];
  /** The most numbers that one trial moved. */
  together: number;
  /** The problem has constraints or a repair, which only the notebook's code can apply. */
  hasRules: boolean;
}

export interface ExplainReport extends About, WhatIf {
  kind: 'explain';
  settings: Pick<Settings, 'onError' | 'timeout'> & { seed: number; budget: number; traits?: string[] };
  after?: string[];
  design: ExperimentDesign;
  /** The traits that could not be moved. */
  unmoved: string[];
  readings: ReadingInfo[];
  moves: MoveReport[];
  /** Absent while it runs. */
  result?: { at: AnyCandidate; ranges: SafeRange[]; trials: number; digest: string };
}
