// What a search method and an algorithm must offer. A method is two steps, ask and tell, over a state that they change
// in place. That of the GA is plain JSON, since an `optimizer`'s snapshot holds it.
import { clamp } from '../numeric/math.ts';
import type { Rng } from '../numeric/rng.ts';
import type { Member } from './score.ts';
import type { AlgorithmTraits, Setup } from './setup.ts';

export interface StepContext<G> {
  rng: Rng;
  generation: number;
  /** Trials that the search may still spend. */
  left: number;
  /** From 0 to 1, by trials or generations, whichever ends the search first. */
  progress: number;
  /** The best so far; under noise, of the last generation. */
  champion?: Member<G>;
}

export interface Ask<G> {
  genomes: readonly G[];
  /** Per genome and case. */
  trials: number;
}

export interface Method<G, S = unknown> {
  start(): S;
  ask(state: S, step: StepContext<G>): Ask<G>;
  /** Takes the genomes that it asked for, in their order, and gives the generation, best first. */
  tell(state: S, tried: Member<G>[], step: StepContext<G>): Member<G>[];
  /** What it has used, for the record. */
  names(state: S): string[];
  /** Set where steps are so small that several make one generation. */
  fine?: boolean;
  /** Winners that it is already sure of, which need no race; for a Pareto search, the front. */
  chosen?(state: S): Member<G>[];
  /** The trials to hold back for the race. By default, the plan's. */
  reserve?(state: S): number;
  /** Whether it knows the bands to be met, from more than its champion's own trials. */
  isMet?(state: S): boolean;
}

/** A value of the setting `algorithm`: one row of the table in algorithms.ts. */
export interface Algorithm extends AlgorithmTraits {
  /** Throws if it cannot search this problem with these settings. It is asked before the first trial. */
  refuse?<G>(setup: Setup<G>): void;
  make<G>(setup: Setup<G>): Method<G>;
}

/** For algorithms that have a step of their own in place of the GA's. `name` is the algorithm's. */
export function requireOwnStep<G>({ mode, spec }: Setup<G>, name: string): void {
  if (mode !== 'problem') throw new Error(`A ${mode} takes the algorithm 'auto', 'ga' or 'random', not '${name}'.`);
  if (spec.breed) throw new Error(`breed replaces the GA's step, so it cannot be used with '${name}'.`);
}

const LARGEST_STEP = 2_000_000;

/** Trials per genome and case that spread what is left evenly over the generations to come. */
export function evenTrials<G>(
  { plan, cases }: Setup<G>,
  step: StepContext<G>,
  members: number,
  steps?: number,
): number {
  if (plan.trials) return plan.trials;
  const toCome = plan.generations < Infinity ? plan.generations - step.generation : (steps ?? 1);
  return clamp(Math.floor(Math.min(LARGEST_STEP, step.left / toCome) / (members * cases.length)), 1, LARGEST_STEP);
}
