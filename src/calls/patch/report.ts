// What `patch` returns, and what it reports for its charts and its record.
import type { AnyCandidate, Candidate } from '../../estimates/candidate.ts';
import type { MetricName } from '../../problem/problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { Advice } from '../advice/advice.ts';
import type { Run } from '../evolve/report.ts';
import type { About } from '../report.ts';

/** One change that a patch makes. */
export interface Edit<M> {
  trait: string;
  was: unknown;
  now: unknown;
  /** The goals that are shown to break if this edit alone is taken back, the worst first. */
  needed: { metric: MetricName<M>; case?: string; unit?: string; against?: string }[];
}

/** What `patch` found. Its `history` is empty, and its `baseline` is measured on fewer trials than its `best`. */
export type Patch<G, M, C = unknown> = Run<G, M, C> & {
  baseline: Candidate<G, M, C>;
  edits: Edit<M>[];
  /** Patch notes for players, in Markdown, for `save('notes.md', ...)`. */
  notes: string;
};

export type AnyEdit = Edit<Record<string, number>>;

/** An edit with what it is for, in words. */
export type ExplainedEdit = AnyEdit & { purpose: string };

export interface PatchReport extends About {
  kind: 'patch';
  /** As given, with the defaults that it used. */
  settings: CountedSettings;
  /** The digests of the results that it built on. */
  after?: string[];
  /** Only while it runs: what it is doing, its trials so far, and the design in hand. */
  unconfirmed?: { doing: string; trials: number; genome: unknown; edits: Omit<AnyEdit, 'needed'>[] };
  /** With few trials: the winner's value for each goal, as the model has it from all of them. It gives no verdict. */
  estimates?: number[];
  /** Absent while it runs. */
  result?: {
    edits: ExplainedEdit[];
    best: AnyCandidate;
    baseline: AnyCandidate;
    advice: Advice[];
    notes: string;
    trials: number;
    digest: string;
  };
}
