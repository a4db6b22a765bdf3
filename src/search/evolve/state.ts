// What a run of `evolve` has so far. Its procedure fills this in, and the live view and the result read it.
import type { Tried } from '../../trials/past-trials.ts';
import type { Moments, Tally } from '../../trials/tally.ts';
import type { EngineState } from '../engine.ts';

export interface RunState<G> {
  engine: EngineState<G>;
  /** For a duel: opponents from the first generation, and how each generation's champion did against them. */
  reference: { genomes: G[]; scores: (Moments | null)[] };
  /** The search's and the race's trials, as far as they are kept for later calls. */
  tried: Tried<G>[];
  /** Once this is set, the order of the finalists never changes. */
  final?: {
    /**
     * The finalists first and the baseline last. Between them, for a wave or a duel, the others that they must be
     * played with.
     */
    genomes: G[];
    finalists: number;
    tallies: Tally[];
    /** The trials that had been spent before the confirmation. */
    from: number;
  };
}
