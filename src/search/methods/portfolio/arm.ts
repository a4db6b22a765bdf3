// An arm is a small search that 'auto' can start, pause and drop. Unlike a method, it never makes the first generation.
import type { Rng } from '../../../numeric/rng.ts';
import type { Member } from '../../score.ts';

export interface Situation<G> {
  rng: Rng;
  /** Good genomes so far, best first. */
  leaders: readonly Member<G>[];
  /** How often this arm has been started before. */
  starts: number;
  /** Whether the best genome comes from another arm, and this one has not yet had a go at it. */
  isBehind: boolean;
  /** The genomes that the search can still try. */
  left: number;
}

export interface Arm<G, S = unknown> {
  name: string;
  start(situation: Situation<G>): S;
  ask(state: S, rng: Rng): G[];
  /** Gives its present population. */
  tell(state: S, tried: Member<G>[], rng: Rng): Member<G>[];
  /** It has converged, and only a new start can help. */
  isSpent(state: S): boolean;
}
