// What `measure` takes and returns, and what it reports for its tables and its record.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { About } from '../report.ts';

/** One trial of a `measure`. Pass it to `replay` to see it again. */
export interface Sample<M, G = never> {
  seed: number;
  case?: string;
  /** For a duel: the other genome, and whether that played first. */
  against?: G;
  isSecond?: boolean;
  outcome: M;
}

/** The options of `measure`. Every genome meets the same seeds, so luck favours none of them. */
export interface MeasureOptions<P> {
  name?: string;
  params?: Partial<P>;
  seed?: number;
  /** For each genome and case. Default 1,000; for a duel, 100 matches for each pair. Where `cases` is a gene, it is
   *  each genome's total, and with a `perCase` goal 50,000 by default. */
  trials?: number;
  /** One for each genome, in place of "Genome 1". */
  labels?: readonly string[];
}

export type Measured = AnyCandidate & { samples: Sample<unknown, unknown>[] };

export interface MeasureReport extends About {
  kind: 'measure';
  settings: { seed: number; trials: number };
  labels?: string[];
  /** Absent while it runs. */
  result?: {
    candidates: AnyCandidate[];
    trials: number;
    digest: string;
    /** For a duel: each genome's score against each earlier one, as its mean and the ends of its interval. */
    grid?: [mean: number, low: number, high: number][][];
  };
}
