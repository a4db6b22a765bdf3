// What `explore` returns, and what it reports for its map and its record.
import type { AnyCandidate, Candidate } from '../../estimates/candidate.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { Advice } from '../advice/advice.ts';
import type { About } from '../report.ts';

/** What `explore` has found. */
export interface Bank<G, M> {
  name: string;
  /** Every niche, the last metric fastest. A member is confirmed on fresh trials: its bands are 'met'. */
  niches: { bins: Record<string, [number, number]>; members: Candidate<G, M>[] }[];
  /** Which niches are not full, why, and what to do next. */
  advice: Advice[];
  /** How often the problem's function was called. */
  trials: number;
  /** Covers every member. */
  digest: string;
  /** How often a simulator crashed and was started again, if one did. */
  restarts?: number;
}

/**
 * Why a niche is not full. far: nothing came near it. alike: what fits it is too like its members. budget: designs that
 * may fit it were not confirmed.
 */
export type Shortfall = 'far' | 'alike' | 'budget';

export interface NicheReport {
  members: AnyCandidate[];
  /** Once the search is over. */
  shortfall?: Shortfall;
  /** While it runs: designs that are being confirmed, or wait for that. */
  pending?: number;
}

export interface ExploreReport extends About {
  kind: 'explore';
  /** As given, with the defaults that it used. */
  settings: CountedSettings & { each: number };
  /** The digests of the results that it built on. */
  after?: string[];
  across: { metric: string; edges: number[] }[];
  niches: NicheReport[];
  /** How many different ones it has tried. */
  designs: number;
  /** Absent while it runs. */
  result?: { advice: Advice[]; trials: number; digest: string };
}
