// 'auto', the default algorithm, which only chooses a method: the portfolio without noise, the noisy search under it,
// and the GA for waves, duels and fixed `trials`. It goes by the problem and the settings, never by the clock.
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
