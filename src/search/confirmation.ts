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
 * A quarter; more where only that makes 'met' likelier than not; and a tenth where no share would. A quarter is enough
 * once its interval is half as wide as the band, for then any winner in the band's middle half is likely to be met.
 */
export function confirmShare(fits: readonly number[], budget: number): number {
  const { least, usual, most } = CONFIRM_SHARES;
  const widest = Math.max(0, ...fits);
  if (usual * budget >= 4 * widest && chanceOfMet(fits, budget, usual) > 0.5) return usual;
  const more = Math.max(usual, Math.min(most, ((5 + fits.length / 2) * widest) / budget));
  return chanceOfMet(fits, budget, more) > 0.5 ? more : least;
}
