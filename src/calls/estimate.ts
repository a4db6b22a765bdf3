// A statistic with its confidence interval, and the cases in which the values are too few or too lopsided to trust it.
import { percentileInterval, sdInterval, studentWithSkew, wilson, type Interval } from '../numeric/intervals.ts';
import { ascending } from '../numeric/math.ts';
import type { Aim } from '../problem/aims.ts';
import { shareBelow, type Statistic } from '../problem/goal.ts';
import { meanOf, runsOf, sdOf, skewOf, statisticOf, type Cell } from '../trials/tally.ts';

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
}

export const ALPHA = 0.05;

/** Fewer numbers say too little of their own spread for a verdict. */
const FEWEST_NUMBERS = 20;

/** Past this skew of the mean, even the widened interval misses the truth more often than it should. */
const MOST_SKEW = 0.3;

/** An event that `n` trials never showed may still come in this many of every `n` (Poisson's 97.5% bound). */
const UNSEEN = 3.7;

/** With no trials there is no mean, and any value is possible. */
export function estimateOf(cell: Cell | null, { isShare, of = 'mean', exact, alpha = ALPHA }: Estimating): Estimate {
  if (!cell) return { mean: NaN, low: -Infinity, high: Infinity, trials: 0 };
  const value = statisticOf(cell, of);
  const [low, high] = exact ? [value, value] : intervalOf(cell, of, isShare, alpha);
  return { mean: value, low, high, trials: cell.n };
}

function intervalOf(cell: Cell, of: Statistic, isShare: boolean, alpha: number): Interval {
  const isConstant = cell.min === cell.max;
  const isUnknown = isConstant && cell.n < FEWEST_NUMBERS;
  if (of === 'sd') return isUnknown ? [0, Infinity] : sdInterval(runsOf(cell)!.flat(), sdOf(cell), alpha);
  if (of !== 'mean') return percentileInterval(ascending(runsOf(cell)!.flat()), shareBelow(of), alpha);
  if (isShare && (cell.binary || isConstant)) return wilson(cell.sum, cell.n, alpha);
  return isUnknown ? [-Infinity, Infinity] : studentWithSkew(meanOf(cell), sdOf(cell), cell.n, skewOf(cell), alpha);
}

/** Whether the interval holds whatever the values' distribution is. */
export const isDistributionFree = (of: Statistic, isShare: boolean): boolean => (of === 'mean' ? isShare : of !== 'sd');

/** How many values a verdict on this band takes. A count that never changed may yet be off by one now and then. */
export function valuesNeeded(cell: Cell, { of, low, high }: Aim, isShare: boolean): number {
  if (isDistributionFree(of, isShare)) return 0;
  const isFixedCount = cell.min === cell.max && Number.isInteger(cell.min) && of === 'mean';
  const isNear = isFixedCount && low < high && low <= cell.min && cell.min <= high;
  return Math.max(FEWEST_NUMBERS, isNear ? Math.ceil(UNSEEN / (high - low)) : 0);
}

export const isLopsided = (cell: Cell, of: Statistic, isShare: boolean): boolean =>
  !isDistributionFree(of, isShare) && cell.min < cell.max && Math.abs(skewOf(cell)) > MOST_SKEW;
