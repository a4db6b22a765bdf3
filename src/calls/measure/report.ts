// What `measure` takes and returns, and what it reports for its tables and its record.
import type { AnyCandidate } from '../candidate.ts';
import type { About } from '../report.ts';

export interface Sample<M> {
  seed: number;
  case?: string;
  outcome: M;
}

/** `trials` is per genome and case. Every genome meets the same seeds, so comparisons are paired. */
export interface MeasureOptions<P> {
  name?: string;
  params?: Partial<P>;
  seed?: number;
  /** Default 1,000; for a duel, 100 matches for each pair. */
  trials?: number;
}

export type Measured = AnyCandidate & { samples: Sample<unknown>[] };

export interface MeasureReport extends About {
  kind: 'measure';
  settings: { seed: number; trials: number };
  /** Absent while it runs. */
  result?: { candidates: AnyCandidate[]; trials: number; digest: string };
}
