// The trials that a call keeps one by one, in order. It only grows, so a checkpoint appends to it and never rewrites it.
import type { Batch } from './batch.ts';
import type { Outcomes } from './outcomes.ts';

/** One job and what it gave. */
export interface ArchiveEntry<G> {
  batch: Batch<G>;
  outcomes: Outcomes;
}

export type Archive<G> = ArchiveEntry<G>[];
