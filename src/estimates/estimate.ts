// A statistic with its confidence interval, and the cases in which the values are too few or too lopsided to trust it.
import { percentileInterval, sdInterval, studentWithSkew, wilson, type Interval } from '../numeric/intervals.ts';
import { ascending } from '../numeric/math.ts';
import type { Aim } from '../problem/aims.ts';
import { shareBelow, type Statistic } from '../problem/goal.ts';
import { UNSEEN, unseenShift, type Outliers } from '../trials/outliers.ts';
import { joinMoments, meanOf, runsOf, sdOf, skewOf, statisticOf, type Moments } from '../trials/tally.ts';

/** A mean and its 95% interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
  trials: number;
}

export interface Estimating {
  /** The values were booleans, or a duel's scores. A number is never a share, even if it was only ever 0 or 1. */
  isShare: boolean;
  of?: Statistic;
  /** The problem is deterministic. */
  exact?: boolean;
  alpha?: number;
  /** Trials that failed, and so gave no value. */
  failed?: number;
  /** Of the whole call. */
  outliers?: Outliers;
}

export const ALPHA = 0.05;

/** Fewer numbers say too little of their own spread for a verdict. */
export const FEWEST_NUMBERS = 20;

/** Past this skew of the mean, even the widened interval misses the truth more often than it should. */
const MOST_SKEW = 0.3;

/** With no trials there is no mean, and any value is possible. */
export function estimateOf(
  moments: Moments | null,
  { isShare, of = 'mean', exact, alpha = ALPHA, failed = 0, outliers }: Estimating,
): Estimate {
  if (!moments) return { mean: NaN, low: -Infinity, high: Infinity, trials: 0 };
  const value = statisticOf(moments, of);
  const [low, high] = [-1, 1].map((side, end) => {
    if (exact) return value;
    const own = intervalOf(withFailures(moments, failed, of, side), of, isShare, alpha)[end];
    return own + (of === 'mean' ? side * unseenShift(outliers, moments, side) : 0);
  });
  return { mean: value, low, high, trials: moments.count ?? moments.n };
}

/**
 * Nobody knows how failed trials would have ended, so each end of an interval takes them at their worst (Manski 1989):
 * all lost or all won, or all at the least or the most that the others gave.
 */
function withFailures(moments: Moments, failed: number, of: Statistic, side: number): Moments {
  if (failed === 0) return moments;
  const [least, most] = moments.binary ? [0, 1] : [moments.min, moments.max];
  const [mean, n] = [meanOf(moments), (failed * moments.n) / (moments.count ?? moments.n)];
  const farthest = most - mean > mean - least ? most : least;
  const value = of === 'sd' ? (side > 0 ? farthest : mean) : side > 0 ? most : least;
  const values = of === 'mean' ? undefined : new Array<number>(failed).fill(value);
  return joinMoments(moments, { n, sum: n * value, m2: 0, min: value, max: value, binary: moments.binary, values })!;
}

function intervalOf(moments: Moments, of: Statistic, isShare: boolean, alpha: number): Interval {
  const isConstant = moments.min === moments.max;
  const isUnknown = isConstant && moments.n < FEWEST_NUMBERS;
  if (of === 'sd') return isUnknown ? [0, Infinity] : sdInterval(runsOf(moments)!.flat(), sdOf(moments), alpha);
  if (of !== 'mean') return percentileInterval(ascending(runsOf(moments)!.flat()), shareBelow(of), alpha);
  // A number that was always 0, or always 1, may well count a rare event.
  if (isShare ? moments.binary || isConstant : moments.binary && isConstant && !isUnknown)
    return wilson(moments.sum, moments.n, alpha);
  return isUnknown
    ? [-Infinity, Infinity]
    : studentWithSkew(meanOf(moments), sdOf(moments), moments.n, skewOf(moments), alpha);
}

/** Whether the interval holds whatever the values' distribution is. */
export const isDistributionFree = (of: Statistic, isShare: boolean): boolean => (of === 'mean' ? isShare : of !== 'sd');

/**
 * How many values a verdict on this band takes. A count that never changed may yet be off by one now and then, so it
 * takes enough to show that this could not carry its mean past an edge. On an edge, it takes a hundredth for no miss.
 */
export function valuesNeeded({ min, max }: Moments, { of, low, high }: Aim, isShare: boolean): number {
  if (isDistributionFree(of, isShare)) return 0;
  if (min < max || !Number.isInteger(min) || of !== 'mean') return FEWEST_NUMBERS;
  // No count is below zero.
  const edges = min === 0 && low === 0 ? [high] : [low, high];
  const room = Math.min(...edges.map((edge) => Math.abs(edge - min) || 0.01));
  return Math.max(FEWEST_NUMBERS, Math.ceil(UNSEEN / room));
}

export const isLopsided = (moments: Moments, of: Statistic, isShare: boolean): boolean =>
  !isDistributionFree(of, isShare) && moments.min < moments.max && Math.abs(skewOf(moments)) > MOST_SKEW;
