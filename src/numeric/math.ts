// The engine's maths. Native `Math.exp` and its kin differ in the last bit between Node versions and processors, and
// one bit derails a run; these are plain JavaScript, built on the operations that IEEE 754 fixes.
import exp from '@stdlib/math-base-special-exp';
import ln from '@stdlib/math-base-special-ln';

export { exp, ln };

export const square = (x: number): number => x * x;

export const clamp = (x: number, low: number, high: number): number => (x < low ? low : x > high ? high : x);

export const fraction = (x: number): number => x - Math.floor(x);

export const logistic = (x: number): number => 1 / (1 + exp(-x));

export const logit = (p: number): number => ln(p / (1 - p));

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export const ascending = (values: ArrayLike<number>): Float64Array => Float64Array.from(values).sort();

/** Interpolates linearly between the two nearest of the sorted values. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = share * (sorted.length - 1);
  const below = Math.floor(position);
  return sorted[below] + (position - below) * (sorted[Math.ceil(position)] - sorted[below]);
}

/** Splits a whole `total` in proportion to `weights`; the largest remainders get what rounding leaves. */
export function apportion(total: number, weights: readonly number[]): number[] {
  const whole = sum(weights);
  const exact = weights.map((weight) => (whole > 0 ? (total * weight) / whole : total / weights.length));
  const parts = exact.map(Math.floor);
  const neediest = exact.map((_, i) => i).sort((a, b) => exact[b] - parts[b] - (exact[a] - parts[a]));
  for (const i of neediest.slice(0, total - sum(parts))) parts[i]++;
  return parts;
}
