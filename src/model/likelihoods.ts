// What some trials say of a latent value, for each kind of metric. Each becomes a normal reading, which is all that a
// Gaussian process can use, and is refined once the other trials have had their say.
//
// Source: expectation propagation (Minka 2001; Rasmussen and Williams 2006, section 3.6) for shares; the working
// response of a generalized linear model (McCullagh and Nelder 1989) for amounts.

import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { clamp, exp, ln, logistic, square } from '../numeric/math.ts';

/** What is known of a latent value. */
export interface Posterior {
  latent: number;
  variance: number;
}

/** Gives the reading, from what all `others` say, and from the latent value as it is now estimated. */
export type Likelihood = (others: Posterior, estimate?: number) => Posterior;

/** What is believed of a latent value before any trial. */
export const UNKNOWN: Posterior = { latent: 0, variance: 9 };

/** A first reading, before any others have had their say. */
export const roughly = (likelihood: Likelihood): Posterior => likelihood(UNKNOWN);

const LEAST_PRECISION = 1e-6;
/** Above this variance, a posterior is too wide to be judged by its peak alone. */
const WIDE = 0.5;

/** All trials ended alike, which only says that the log-odds lie past some point. `side` is 1 for wins. */
function oneSided({ latent, variance }: Posterior, trials: number, side: number): Posterior {
  // The largest of so many logistic draws has about this mean and variance.
  const edge = trials > 1 ? ln(trials - 0.5) + 0.577 : 0;
  const spread = variance + 1.645 + 1.25 / trials;
  const z = Math.max(-30, (side * latent - edge) / Math.sqrt(spread));
  const push = exp(-square(z) / 2) / Math.sqrt(2 * Math.PI) / normalCdf(z, 0, 1);
  const bend = Math.max(LEAST_PRECISION / 10, Math.min(1, push * (z + push)) / spread);
  return { latent: latent + (side * push) / Math.sqrt(spread) / bend, variance: 1 / bend - variance };
}

/** Of a share, whose latent value is its log-odds. */
export const binomial =
  (wins: number, trials: number): Likelihood =>
  (others) => {
    const isOneSided = wins <= 0 || wins >= trials;
    if (isOneSided && others.variance > WIDE) return oneSided(others, trials, wins > 0 ? 1 : -1);
    let latent = isOneSided ? others.latent : ln(wins / (trials - wins));
    for (let step = 0; ; step++) {
      const share = logistic(latent);
      const [slope, precision] = [wins - trials * share, Math.max(LEAST_PRECISION, trials * share * (1 - share))];
      const move = (slope - (latent - others.latent) / others.variance) / (precision + 1 / others.variance);
      if (step === 30 || Math.abs(move) < 1e-4) return { latent: latent + slope / precision, variance: 1 / precision };
      latent += clamp(move, -2 / (1 + step / 8), 2 / (1 + step / 8));
    }
  };

/**
 * Of a positive amount, whose latent value is its logarithm in so many `unit`s. The logarithm of a few trials' mean
 * falls short of the true mean's, most of all with a rare jackpot; this reading does not.
 */
export const gamma =
  ({ latent, variance }: Posterior, unit: number): Likelihood =>
  (_, estimate = latent) => {
    const gap = clamp((latent - estimate) * unit, -3, 3);
    return { latent: latent + (exp(gap) - 1 - gap) / unit, variance };
  };

/** Of `shift` plus `slope` times the latent value that the `given` one is about. */
export const alongLine =
  (given: Likelihood, { shift, slope }: { shift: number; slope: number }): Likelihood =>
  (others) => {
    const { latent, variance } = given({
      latent: (others.latent - shift) / slope,
      variance: others.variance / square(slope),
    });
    return { latent: shift + slope * latent, variance: square(slope) * variance };
  };

export const normal =
  (reading: Posterior): Likelihood =>
  () =>
    reading;
