// What the portfolio needs of a search that it starts, pauses and drops. Unlike a method, it never makes the first
// generation.
import type { Rng } from '../../../numeric/rng.ts';
import type { Member } from '../../score.ts';

export interface Situation<G> {
  rng: Rng;
  /** Good genomes so far, best first. */
  leaders: readonly Member<G>[];
  /** How often this search has been started before. */
  starts: number;
  /** Whether the best genome comes from another search, and this one has not yet had a go at it. */
  isBehind: boolean;
  /** Whether a test has shown that what one trait is worth depends on the others. */
  traitsInteract: boolean;
  /** The genomes that the search can still try. */
  left: number;
}

export interface SubSearch<G, S = unknown> {
  name: string;
  start(situation: Situation<G>): S;
  ask(state: S, rng: Rng): G[];
  /** Gives its present population. */
  tell(state: S, tried: Member<G>[], rng: Rng): Member<G>[];
  /** It has converged, and only a new start can help. */
  isSpent(state: S): boolean;
}
