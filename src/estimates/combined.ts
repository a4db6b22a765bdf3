// Estimates that are made of several figures: a ratio of two sums, and a weighted sum of other estimates.
import { wilson } from '../numeric/intervals.ts';
import { square, sum } from '../numeric/math.ts';
import { ALPHA, estimateOf, FEWEST_NUMBERS, type Estimate } from './estimate.ts';

/**
 * A share of things that come several to a trial, such as the moves of a game, and so are not independent. It is as
 * sure as so many independent ones as would vary as much (Korn and Graubard 1998).
 */
export function ratioOf(trials: readonly (readonly [part: number, whole: number])[], alpha = ALPHA): Estimate {
  const given = trials.filter(([, whole]) => whole > 0);
  const n = given.length;
  if (n === 0) return estimateOf(null, { isShare: true });
  const all = sum(given.map(([, whole]) => whole));
  const mean = sum(given.map(([part]) => part)) / all;
  const variance = (sum(given.map(([part, whole]) => square(part - mean * whole))) * n) / (n - 1) / square(all);
  const worth = n >= FEWEST_NUMBERS && variance > 1e-20 ? (mean * (1 - mean)) / variance : n;
  const [low, high] = wilson(mean * worth, worth, alpha);
  return { mean, low, high, trials: n };
}

/** Of independent estimates. Each end of the interval comes from the ends of theirs (Zou and Donner 2008). */
export function weightedSum(terms: readonly (readonly [weight: number, estimate: Estimate])[]): Estimate {
  const mean = sum(terms.map(([weight, one]) => weight * one.mean));
  const reach = (side: number): number =>
    Math.sqrt(
      sum(terms.map(([weight, one]) => square(weight * ((side * weight > 0 ? one.high : one.low) - one.mean)))),
    );
  return { mean, low: mean - reach(-1), high: mean + reach(1), trials: terms[0][1].trials };
}
