// How many fresh trials confirm a finalist. The number is fixed before the run: a confirmation that stops when it likes
// what it sees says 'met' too often.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { square } from '../numeric/math.ts';
import { casesIn, isBand, type Aim } from '../problem/aims.ts';

/** Shares of the budget, for all finalists together. */
export const CONFIRM_SHARES = { least: 0.1, usual: 0.25, most: 0.6 };

/** A search's trials tell less of its winner than so many of the winner's own. */
const SEARCH_WASTE = 1.3;

/** The trials after which a share's 95% interval is just as wide as the aim's band. */
export function trialsToFit(aim: Aim): number {
  if (!isBand(aim) || aim.of !== 'mean' || aim.low < 0 || aim.high > 1 || aim.low === aim.high) return 0;
  const middle = (aim.low + aim.high) / 2;
  return Math.ceil((square(1.96) * middle * (1 - middle)) / square(aim.high - middle));
}

/** For each band on a share, the trials over all cases that it takes to fit. */
export const fitsOf = (aims: readonly Aim[], cases: number): number[] =>
  aims.map((aim) => trialsToFit(aim) * (cases / casesIn(aim, cases))).filter((trials) => trials > 0);

/** The chance of 'met' for bands that can be reached, when a finalist's `budget` gives `share` to its confirmation. */
function chanceOfMet(fits: readonly number[], budget: number, share: number): number {
  const [confirming, searching] = [share * budget, (1 - share) * budget];
  const error = Math.sqrt(1 / confirming + SEARCH_WASTE / searching);
  return fits.reduce((chance, fit) => {
    const room = 1.96 * (1 / Math.sqrt(fit) - 1 / Math.sqrt(confirming));
    return chance * Math.max(0, 2 * normalCdf(room / error, 0, 1) - 1);
  }, 1);
}

/**
 * Each further share makes 'met' likelier by less, and the winner worse. It is given up for this much of that chance.
 */
const CHANCE_GIVEN_UP = 0.05;

/**
 * The least share, from a quarter up, that makes 'met' nearly as likely as any does; a tenth where none makes it
 * likely.
 */
export function confirmShare(fits: readonly number[], budget: number): number {
  const { least, usual, most } = CONFIRM_SHARES;
  const shares = Array.from({ length: 8 }, (_, i) => usual + (i * (most - usual)) / 7);
  const chances = shares.map((share) => chanceOfMet(fits, budget, share));
  const best = Math.max(...chances);
  return best > 0.5 ? shares[chances.findIndex((chance) => chance >= best - CHANCE_GIVEN_UP)] : least;
}
