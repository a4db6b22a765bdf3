// With `onError: 'skip'`: telling a game that fails for some genomes, which a search can avoid, from one that fails
// too often for all of them, where the rest of the budget would be wasted.
import { count } from '../input/messages.ts';
import { square } from '../numeric/math.ts';
import type { Ledger } from '../trials/ledger.ts';
import { MOST_FAILURES } from '../trials/tally.ts';
import type { Member } from './score.ts';

/** Sums over every genome of every batch. */
export interface FailureSums {
  genomes: number;
  trials: number;
  failed: number;
  /** Of failed² / trials. */
  squares: number;
}

/** Before this share of the search and this many trials, a genome that works may simply not have come up. */
const SOONEST = { progress: 0.1, trials: 200 };

export function addFailures<G>(sums: FailureSums, tried: readonly Member<G>[]): void {
  for (const { tally } of tried) {
    sums.genomes++;
    sums.trials += tally.trials;
    sums.failed += tally.failed;
    sums.squares += square(tally.failed) / tally.trials;
  }
}

/** Whether every trial failed, or surely more than are allowed and no more for one genome than for another. */
export function isHopeless({ genomes, trials, failed, squares }: FailureSums, progress: number): boolean {
  if (progress < SOONEST.progress || trials < SOONEST.trials) return false;
  if (failed === trials) return true;
  const rate = failed / trials;
  const isTooHigh = rate - MOST_FAILURES > 3.5 * Math.sqrt((MOST_FAILURES * (1 - MOST_FAILURES)) / trials);
  // Pearson's test of equal rates. It can tell only where genomes have had several trials each.
  const chiSquared = (squares - trials * square(rate)) / (rate * (1 - rate));
  return isTooHigh && trials >= 2 * genomes && chiSquared < genomes + Math.sqrt(2 * genomes);
}

export function tooManyFailures({ failed, spent, firstFailure }: Ledger, deterministic: boolean): Error {
  const rule = deterministic ? 'any of its trials fails' : 'more than a tenth of its trials fail';
  const rate =
    failed <= spent ? ` of ${count(spent)} trials failed (${Math.round((100 * failed) / spent)}%)` : ' outcomes failed';
  return new Error(
    `No genome could be judged: ${count(failed)}${rate}, and a genome cannot win if ${rule}. ` +
      `Mend the game, or have it return a result in those trials. The first failure: ${firstFailure}`,
  );
}
