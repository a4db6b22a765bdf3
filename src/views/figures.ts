// Numbers as text: as many digits as they deserve, and never rounded across a band's edge.
import type { Estimate } from '../estimates/estimate.ts';
import { count, duration } from '../input/messages.ts';

export const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

const SUPERSCRIPTS = new Map([...'-0123456789'].map((sign, i) => [sign, '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'[i]]));

/** From a million on, digits come in threes. A number with too many zeros to read gets a power of ten. */
function written(value: number, decimals = 0): string {
  if (Number.isNaN(value)) return 'no value';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  const [digits, power] = value.toExponential().split('e');
  if (Number(power) < -9 || Number(power) > 17)
    return `${digits} × 10${[...power].map((sign) => SUPERSCRIPTS.get(sign) ?? '').join('')}`;
  const own = digits.replace(/\D/g, '').length - 1 - Number(power);
  const text = decimals > own || Number(power) < -6 ? value.toFixed(Math.max(decimals, own)) : String(value);
  return text.replace(/^-?\d{7,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** Whole numbers keep all their digits, as far as a computer holds them. */
const toDigits = (value: number, digits: number): number =>
  Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15 ? Math.round(value) : Number(value.toPrecision(digits));

export const plain = (value: number, digits = 4): string => written(toDigits(value, digits));

export const amount = (value: number, isShare: boolean, digits = 4): string =>
  isShare && Number.isFinite(value) ? `${plain(100 * value, digits)}%` : plain(value, digits);

/** An edge of a band: as it was written, or if it was computed, as a third is, to a thousandth of the band's width. */
export function edgeText(edge: number, isShare: boolean, width: number): string {
  if (Number(edge.toPrecision(8)) === Number(edge.toPrecision(13))) return amount(edge, isShare, 8);
  return amount(edge, isShare, Math.min(15, Math.max(4, Math.ceil(Math.log10(Math.abs(edge) / width)) + 3)));
}

/**
 * A value and the ends of its interval, in steps of a third to a thirtieth of its width. `edges` are values that
 * rounding must neither reach nor pass.
 */
export function spelled(
  { mean, low, high }: Omit<Estimate, 'trials'>,
  isShare: boolean,
  edges: readonly number[] = [],
): [value: string, low: string, high: string] {
  const scale = isShare ? 100 : 1;
  const width = scale * (high - low);
  const own = -Math.floor(Math.log10(width / 3));
  const decimals = isShare ? Math.min(1, Math.max(0, own)) : own;
  const isFixed = width > 1e-8 && width < 1e15;
  const digits = isShare || low !== high ? 3 : 5;
  function round(value: number, more: number): number {
    const places = decimals + more;
    if (!isFixed) return toDigits(scale * value, digits + more);
    return places < 0
      ? Math.round((scale * value) / 10 ** -places) * 10 ** -places
      : Number((scale * value).toFixed(places));
  }
  const keepsSides = (value: number, more: number, sides = edges): boolean =>
    !Number.isFinite(value) ||
    sides.every((edge) => {
      const shownEdge = Number((scale * edge).toPrecision(15));
      return value === edge || Math.sign(round(value, more) - shownEdge) === Math.sign(value - edge);
    });
  function spell(value: number, isMean = false): string {
    // "0%" and "100%" are read as never and always.
    const isFine = (more: number): boolean =>
      keepsSides(value, more) && (!isShare || !isMean || more > 1 || keepsSides(value, more, [0, 1]));
    let more = 0;
    while (more < 12 && !isFine(more)) more++;
    return written(round(value, more), isFixed ? Math.max(0, decimals + more) : 0);
  }
  const value = spell(mean, true);
  const [from, to] = low === high && low === mean ? [value, value] : [spell(low), spell(high)];
  return [value + (isShare && Number.isFinite(mean) ? '%' : ''), from, to];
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

/** A difference, seen from its other side. */
export const negated = <T extends { mean: number; low: number; high: number }>(one: T): T => ({
  ...one,
  mean: -one.mean,
  low: -one.high,
  high: -one.low,
});
