// 'auto', the default algorithm. It chooses a method from the problem and the settings, never from the clock.
import type { Algorithm } from '../method.ts';
import { ga } from './ga.ts';
import { portfolio } from './portfolio/portfolio.ts';
import { noisySearch } from './steering/noisy-search.ts';

export const autoAlgorithm: Algorithm = {
  isOpenEnded: true,
  pacesItself: true,
  finalists: 'best',
  make(setup) {
    if (setup.deterministic) return portfolio(setup);
    // With `trials` set, or with members that are tried together, there is no budget to share out.
    return setup.mode !== 'problem' || setup.settings.trials ? ga(setup) : noisySearch(setup);
  },
};
