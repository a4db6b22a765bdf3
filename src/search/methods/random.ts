// Random search. Every generation is drawn afresh, and nothing is learnt.
//
// It is chosen by `algorithm: 'random'` alone, as the benchmark that any other method has to beat.
//
// Source: Brooks (1958).
import { firstGeneration, randomGenome } from '../first-generation.ts';
import { evenTrials, type Algorithm, type Method } from '../method.ts';
import { bestFirst } from '../score.ts';
import type { Setup } from '../setup.ts';

export function random<G>(setup: Setup<G>): Method<G, null> {
  const { population } = setup.plan;
  return {
    start: () => null,
    names: () => ['random'],
    ask(_, step) {
      const { champion, rng } = step;
      const genomes = champion
        ? Array.from({ length: population }, () => randomGenome(setup, rng, [champion.genome]))
        : firstGeneration(setup, rng);
      return { genomes, trials: evenTrials(setup, step, population) };
    },
    tell: (_, tried) => bestFirst(tried),
  };
}

export const randomAlgorithm: Algorithm = { isOpenEnded: false, finalists: 'best', niches: 30, make: random };
