// The table of algorithms: one row for each value of the setting `algorithm`.
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { requireTunable } from '../problem/roster/roster.ts';
import type { CountedSettings } from '../problem/settings.ts';
import type { Algorithm, Method } from './method.ts';
import { autoAlgorithm } from './methods/auto.ts';
import { gaAlgorithm } from './methods/ga.ts';
import { nsga2Algorithm } from './methods/nsga2/nsga2.ts';
import { cmaEsAlgorithm } from './methods/portfolio/portfolio.ts';
import { randomAlgorithm } from './methods/random.ts';
import { planOf } from './plan.ts';
import type { Setup } from './setup.ts';

const ALGORITHMS: Record<NonNullable<CountedSettings['algorithm']>, Algorithm> = {
  auto: autoAlgorithm,
  ga: gaAlgorithm,
  'cma-es': cmaEsAlgorithm,
  nsga2: nsga2Algorithm,
  random: randomAlgorithm,
};

const algorithmOf = ({ algorithm = 'auto' }: CountedSettings): Algorithm => ALGORITHMS[algorithm];

/** Plans a search, and refuses one that its algorithm cannot do. */
export function setupOf<G>(resolved: ResolvedProblem<G>, settings: CountedSettings): Setup<G> {
  requireTunable('The search', resolved);
  const algorithm = algorithmOf(settings);
  // An object that starts with a spread gets a shape of its own in V8, which would slow every hot function that reads
  // it.
  const setup = { settings, algorithm, plan: planOf(resolved, settings, algorithm), ...resolved };
  algorithm.refuse?.(setup);
  return setup;
}

export const methodFor = <G>(setup: Setup<G>): Method<G> => algorithmOf(setup.settings).make(setup);
