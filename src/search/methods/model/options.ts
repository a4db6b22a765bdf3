// Genomes with what a model predicts of them, and the choice among those.
import type { Posterior } from '../../../model/response.ts';
import type { Rng } from '../../../numeric/rng.ts';
import type { Setup } from '../../setup.ts';
import type { Criterion } from './criteria.ts';
import type { Prediction } from './prediction.ts';

export interface Option<G> {
  genome: G;
  posteriors: Posterior[];
  /** It is too like a finalist that has been chosen already. */
  isTaken: boolean;
}

/** All that it takes to propose genomes in one round. */
export interface Proposing<G> {
  setup: Setup<G>;
  prediction: Prediction<G>;
  rng: Rng;
  rate(genome: G): Option<G>;
}

/** A sorted copy, best first. */
export function ranked<G>(options: readonly Option<G>[], criterion: Criterion): Option<G>[] {
  const rated = options.map((option) => ({ option, rate: criterion(option.posteriors) }));
  return rated
    .sort((a, b) => Number(a.option.isTaken) - Number(b.option.isTaken) || a.rate - b.rate || 0)
    .map(({ option }) => option);
}

export const best = <G>(options: readonly Option<G>[], criterion: Criterion): Option<G> =>
  ranked(options, criterion)[0];
