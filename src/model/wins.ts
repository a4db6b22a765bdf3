// Wins and losses as a normal reading of the log-odds, which a Gaussian process can use.
//
// Source: expectation propagation (Minka 2001; Rasmussen and Williams 2006, section 3.6).
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { clamp, exp, ln, logistic, square } from '../numeric/math.ts';
import type { Posterior } from './response.ts';

/** Some of `trials` were won. */
export interface Wins {
  wins: number;
  trials: number;
}

export const LEAST_PRECISION = 1e-6;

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

/** Where there are enough of both wins and losses to need no other trials. */
export function ownReading({ wins, trials }: Wins): Posterior | undefined {
  const losses = trials - wins;
  return Math.min(wins, losses) < 10 ? undefined : { latent: ln(wins / losses), variance: 1 / wins + 1 / losses };
}

/** The normal reading that changes `others`, the posterior from all other trials, as these trials do. */
export function asReading({ wins, trials }: Wins, others: Posterior): Posterior {
  if ((wins === 0 || wins === trials) && others.variance > WIDE) return oneSided(others, trials, wins ? 1 : -1);
  let latent = wins === 0 || wins === trials ? others.latent : ln(wins / (trials - wins));
  for (let step = 0; ; step++) {
    const share = logistic(latent);
    const [slope, precision] = [wins - trials * share, Math.max(LEAST_PRECISION, trials * share * (1 - share))];
    const move = (slope - (latent - others.latent) / others.variance) / (precision + 1 / others.variance);
    if (step === 30 || Math.abs(move) < 1e-4) return { latent: latent + slope / precision, variance: 1 / precision };
    latent += clamp(move, -2 / (1 + step / 8), 2 / (1 + step / 8));
  }
}
