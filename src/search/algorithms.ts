import type { Method } from './method.ts';
import { ga } from './methods/ga.ts';
import { portfolio } from './methods/portfolio/portfolio.ts';
import { nsga2 } from './methods/nsga2.ts';
import { random } from './methods/random.ts';
import { noisySearch } from './methods/steering/noisy-search.ts';
import type { Setup } from './plan.ts';

/** The method that a run's `algorithm` stands for. */
export function methodFor<G>(setup: Setup<G>): Method<G> {
  const { algorithm = 'auto', trials } = setup.settings;
  if (algorithm === 'ga') return ga(setup);
  if (algorithm === 'random') return random(setup);
  if (algorithm !== 'auto') {
    if (setup.mode !== 'problem')
      throw new Error(`A ${setup.mode} takes the algorithm 'auto', 'ga' or 'random', not '${algorithm}'.`);
    if (setup.spec.breed) throw new Error(`breed replaces the GA's step, so it cannot be used with '${algorithm}'.`);
    return algorithm === 'nsga2' ? nsga2(setup) : portfolio(setup);
  }
  if (setup.deterministic) return portfolio(setup);
  // With `trials` set, or with members tried together, there is no budget to move about.
  return setup.mode !== 'problem' || trials ? ga(setup) : noisySearch(setup);
}
