// 'auto', the default algorithm, which only chooses a method: the portfolio without noise; under noise the model, or
// for large problems steering; and the GA for waves, duels and fixed `trials`. It goes by the problem and the
// settings, never by the clock.
import { featuresOf, type Features } from '../../model/features.ts';
import { setsTheGa } from '../../problem/settings.ts';
import type { Algorithm } from '../method.ts';
import type { Setup } from '../setup.ts';
import { ga } from './ga.ts';
import { modelSearch } from './model/model-search.ts';
import { portfolio } from './portfolio/portfolio.ts';
import { noisySearch } from './steering/noisy-search.ts';

/** A model's work grows with its features and goals. Up to these it is the better method at any budget. */
const SMALL = { features: 12, aims: 8, keep: 10 };
/** Up to these it is better while the search can afford so few genomes for each feature. */
const LARGE = { features: 60, aims: 30, genomes: 300 };

/** Undefined where the model is not the method to use. */
function featuresForModel<G>({ kind, aims, cases, plan, settings, spec }: Setup<G>): Features<G> | undefined {
  const { generations, keep = 1 } = settings;
  if (setsTheGa(settings) || spec.breed || generations || keep > SMALL.keep || aims.length > LARGE.aims)
    return undefined;
  const features = featuresOf(kind, LARGE.features);
  if (!features) return undefined;
  // It sees a list only as the sum of its items, and choices only one at a time.
  const isPlain = typeof kind.size === 'number' && features.spacings.some((spacing) => spacing < 0.5);
  const isSmall = isPlain && features.size <= SMALL.features && aims.length <= SMALL.aims;
  return isSmall || plan.search / cases.length <= LARGE.genomes * Math.min(features.size, 10) ? features : undefined;
}

export const autoAlgorithm: Algorithm = {
  isOpenEnded: true,
  pacesItself: true,
  finalists: 'best',
  make(setup) {
    if (setup.deterministic) return portfolio(setup);
    // With `trials` set, or with members that are tried together, there is no budget to share out.
    if (setup.mode !== 'problem' || setup.settings.trials) return ga(setup);
    const features = featuresForModel(setup);
    return features ? modelSearch(setup, features) : noisySearch(setup);
  },
};
