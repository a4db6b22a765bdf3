// 'auto', the default algorithm, which only chooses a method: the portfolio without noise, the model under noise, and
// the GA for waves, duels and fixed `trials`. It goes by the problem and the settings, never by the clock.

import type { Algorithm } from '../method.ts';
import { mayBeModelled } from '../model/model.ts';
import { ga } from './ga.ts';
import { modelSearch } from './model-search.ts';
import { portfolio } from './portfolio/portfolio.ts';

export const autoAlgorithm: Algorithm = {
  isOpenEnded: true,
  pacesItself: true,
  finalists: 'best',
  make(setup) {
    if (setup.deterministic) return portfolio(setup);
    // With `trials` set, or with members that are tried together, there is no budget to share out.
    if (setup.mode !== 'problem' || setup.settings.trials || !mayBeModelled(setup)) return ga(setup);
    return modelSearch(setup);
  },
};
