// Numbers as text: as many digits as they deserve, and never rounded across a band's edge.
import type { Estimate } from '../calls/estimate.ts';

export const count = (value: number): string => value.toLocaleString('en-US');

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

/** Such as "35.2% (33.9 to 36.5)". `note` joins the interval in its brackets. */
export function withInterval(
  estimate: Omit<Estimate, 'trials'>,
  isShare: boolean,
  edges?: readonly number[],
  note?: string,
): string {
  // Student's interval over seeds can reach past what a share can be.
  const ends =
    isShare && Number.isFinite(estimate.low)
      ? { low: Math.max(0, estimate.low), high: Math.min(1, estimate.high) }
      : {};
  const [value, low, high] = spelled({ ...estimate, ...ends }, isShare, edges);
  const isOpen = estimate.low === -Infinity && estimate.high === Infinity;
  const asides = [low !== high && !isOpen && `${low} to ${high}`, note].filter(Boolean);
  return asides.length > 0 ? `${value} (${asides.join(', ')})` : value;
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Such as "40%, about 12 s left", where `gained` of the share took `seconds`. Too early, the time would be a guess. */
export function progressOf(share: number, gained: number, seconds: number): string {
  const isKnown = gained > 0 && share < 1 && seconds > 1;
  return `${Math.floor(100 * share)}%${isKnown ? `, about ${duration((seconds * (1 - share)) / gained)} left` : ''}`;
}
