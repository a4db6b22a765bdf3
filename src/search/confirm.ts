// The one confirmation: fresh trials of genomes that have been chosen already, whose number is fixed before the first.
// Only these give a verdict. confirmation.ts says how many they are.

import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Settings } from '../problem/settings.ts';
import { batchOfShares, type Batch } from '../trials/batch.ts';
import { requireMetrics, type Ledger } from '../trials/ledger.ts';
import { play, type Procedure } from '../trials/procedure.ts';
import { joinTallies, type Tally } from '../trials/tally.ts';

export interface Confirmation<G> extends Pick<Batch<G>, 'key' | 'generation' | 'genomes' | 'paired' | 'first'> {
  /** For each genome, by case. */
  trials: readonly number[];
}

/** It is played as several jobs, so that a broken run loses few trials, unless those would be smaller than this. */
const SLICES = { most: 8, trials: 100 };

/** Adds each genome's trials to its place in `tallies`, slice by slice. */
export function* confirm<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  { trials, first = 0, ...common }: Confirmation<G>,
  settings: Pick<Settings, 'onError' | 'timeout'>,
  tallies: Tally[] = [],
): Procedure<Tally[]> {
  const most = trials.reduce((a, b) => Math.max(a, b));
  // A duel's ratings come from all its matches at once.
  const slices = resolved.mode === 'duel' ? 1 : Math.max(1, Math.min(SLICES.most, Math.floor(most / SLICES.trials)));
  for (let slice = 0; slice < slices && most > 0; slice++) {
    const parts = trials.map((all, at) => {
      const [from, to] = [slice, slice + 1].map((done) => Math.ceil((all * done) / slices));
      return { case: at, first: first + from, trials: to - from };
    });
    const batch = trials.every((all) => all === most)
      ? { ...common, first: parts[0].first, trials: parts[0].trials }
      : batchOfShares(
          common,
          common.genomes.flatMap((_, unit) => parts.map((part) => ({ unit, ...part }))),
        );
    const tried = yield* play(resolved, ledger, batch, settings);
    requireMetrics(ledger, false);
    tried.forEach(({ tally }, i) => (tallies[i] = tallies[i] ? joinTallies(tallies[i], tally) : tally));
  }
  return tallies;
}
