// All that is fixed about a search before its first trial.
import { phaseKey } from '../numeric/keys.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { CountedSettings } from '../problem/settings.ts';
import type { Earlier } from '../trials/earlier-trials.ts';

export interface Plan {
  population: number;
  /** The most that are confirmed: `keep`, or the places on a Pareto front. */
  finalists: number;
  /** Infinite where the trials end the search. */
  generations: number;
  /** The most trials before the confirmation. */
  search: number;
  /** The part of `search` that is held back to choose among the best. */
  race: number;
  /** Trials per genome, case and generation, where that is fixed. */
  trials?: number;
  /** Fresh trials per finalist and case. For a wave, plays; for a duel, matches per pair. */
  confirm: number;
  /** How many of those the baseline takes part in, where that is fewer: it is only there to compare. */
  baseline?: number;
  /** Trials per case for the winner and the baseline each, in a last round of the race. Not a part of `search`. */
  challenge?: number;
  /** Members whose score is known for certain are played again all the same. */
  playsAll?: boolean;
}

/** What planning and the phases of a run must know of an algorithm. */
export interface AlgorithmTraits {
  /** With no budget or generations given, it runs to a usual budget and not for a usual number of generations. */
  isOpenEnded: boolean;
  /** Under noise it decides for itself how many generations to spread the budget over. */
  pacesItself?: boolean;
  /** The most members that it gets by default without noise. Default 50. */
  usualPopulation?: number;
  /**
   * 'best': the `keep` winners of a race. 'front': its whole Pareto front, which it tries again beside the children.
   */
  finalists: 'best' | 'front';
  /** It keeps no survivors, so under noise the race needs the best of this many niches. */
  niches?: number;
}

/** A problem with the settings of one run. */
export interface Setup<G> extends ResolvedProblem<G> {
  settings: CountedSettings;
  algorithm: AlgorithmTraits;
  plan: Plan;
  /** What the results in `after` bring. */
  earlier?: Earlier<G>;
}

/**
 * The key of one phase. Its name decides its seeds, so a new name gives other results. A run that builds on earlier
 * ones meets none of their seeds.
 */
export const keyOf = (
  { settings, earlier }: { settings: CountedSettings; earlier?: { digests: readonly string[] } },
  phase: string,
): number => phaseKey(settings.seed ?? 1, phase, earlier?.digests);
