// A Gaussian process over a few readings, in whitened form: a prediction is then one inner product.
//
// Source: Rasmussen and Williams (2006), algorithm 2.1.
import { ln, sum } from '../numeric/math.ts';
import { inner, inverseFactorOf } from './cholesky.ts';
import type { Posterior } from './likelihoods.ts';

export interface Whitened {
  /** Of the inverse of the covariance's Cholesky factor. */
  rows: Float64Array[];
  whiten(values: readonly number[]): Float64Array;
  /** The readings, whitened. */
  white: Float64Array;
  /** The log-likelihood, but for a constant. */
  evidence: number;
}

/** `lower` holds the rows of the lower half of the readings' prior covariance. */
export function whitened(lower: readonly Float64Array[], readings: readonly Posterior[]): Whitened {
  const rows = inverseFactorOf(
    lower,
    readings.map(({ variance }, i) => variance + 1e-10 * lower[i][i] + 1e-200),
  );
  function whiten(values: readonly number[]): Float64Array {
    const given = new Float64Array(values);
    return given.map((_, i) => inner(rows[i], given));
  }
  const white = whiten(readings.map(({ latent }) => latent));
  return { rows, whiten, white, evidence: sum(rows.map((row, i) => ln(row[i]))) - inner(white, white) / 2 };
}
