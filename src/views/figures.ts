// Numbers as text: as many digits as they deserve, and never rounded across a band's edge.
import type { Estimate } from '../estimates/estimate.ts';
import { count, duration } from '../input/messages.ts';

export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function plain(value: number, digits = 4): string {
  if (Number.isNaN(value)) return 'no value';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return Number(value.toPrecision(digits)).toExponential();
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export const amount = (value: number, isShare: boolean, digits = 4): string =>
  isShare && Number.isFinite(value) ? `${plain(100 * value, digits)}%` : plain(value, digits);

/** A value and the ends of its interval. `edges` are values that rounding must neither reach nor pass. */
export function spelled(
  { mean, low, high }: Omit<Estimate, 'trials'>,
  isShare: boolean,
  edges: readonly number[] = [],
): [value: string, low: string, high: string] {
  const scale = isShare ? 100 : 1;
  const width = scale * (high - low);
  const decimals = isShare ? 1 : Math.max(0, 1 - Math.floor(Math.log10(width)));
  const isFixed = width > 1e-6 && width < 1e15;
  const spell = (value: number, more: number): string =>
    isFixed ? (scale * value).toFixed(decimals + more).replace(/^-(?=[0.]+$)/, '') : plain(scale * value, 5 + more);
  const keepsSides = (value: number, more: number): boolean =>
    !Number.isFinite(value) ||
    edges.every((edge) => {
      const shownEdge = Number((scale * edge).toPrecision(15));
      return value === edge || Math.sign(Number(spell(value, more)) - shownEdge) === Math.sign(value - edge);
    });
  let more = 0;
  while (more < 12 && ![mean, low, high].every((value) => keepsSides(value, more))) more++;
  return [spell(mean, more) + (isShare && Number.isFinite(mean) ? '%' : ''), spell(low, more), spell(high, more)];
}

/** An interval over a few seeds can reach past what a share can be. */
export const withinShare = <T extends { low: number; high: number }>(interval: T, isShare: boolean): T =>
  isShare && Number.isFinite(interval.low)
    ? { ...interval, low: Math.max(0, interval.low), high: Math.min(1, interval.high) }
    : interval;

/** Such as "35.2% (33.9 to 36.5)". `note` joins the interval in its brackets. */
export function withInterval(
  estimate: Omit<Estimate, 'trials'>,
  isShare: boolean,
  edges?: readonly number[],
  note?: string,
): string {
  const [value, low, high] = spelled(withinShare(estimate, isShare), isShare, edges);
  const isOpen = estimate.low === -Infinity && estimate.high === Infinity;
  const asides = [low !== high && !isOpen && `${low} to ${high}`, note].filter(Boolean);
  return asides.length > 0 ? `${value} (${asides.join(', ')})` : value;
}

/** Such as "40%". A share of 0.29 times 100 is a hair below 29. */
export const percent = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;

/** Quicker trials than this, in seconds, are not worth a mention. */
const SLOW_TRIAL = 0.01;

const trialTime = (seconds: number): string =>
  seconds < 0.1 ? `${Math.round(1000 * seconds)} ms` : seconds < 10 ? `${plain(seconds, 2)} s` : duration(seconds);

/** Such as "40%, 3.5 s a trial, about 12 min left". The pace is in seconds. */
export function progressOf(share: number, { trial = 0, left }: { trial?: number; left?: number } = {}): string {
  const parts = [trial >= SLOW_TRIAL && `${trialTime(trial)} a trial`, left && `about ${duration(left)} left`];
  return [percent(share), ...parts].filter(Boolean).join(', ');
}
