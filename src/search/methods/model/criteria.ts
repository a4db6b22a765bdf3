// Three criteria, each of which rates a genome by the model's posteriors. Lower is better. choice.ts climbs them to pick
// the champion and the genomes to try next, and round.ts to pick its scouts.
import { excess, type Posterior, type Response } from '../../../model/response.ts';
import { ln, square, sum } from '../../../numeric/math.ts';
import type { Prediction } from './prediction.ts';

export type Criterion = (posteriors: readonly Posterior[]) => number;

/**
 * What one unit of an objective's latent value is worth, in squared units of a band. While the search climbs it may lean
 * on the bands' edges; at the end the bands come first.
 */
const PRICE = { climbing: 1, ending: 0.2 };

/** The expected squared excess, by three points. */
function expectedMiss(response: Response, latent: number, variance: number): number {
  const reach = Math.sqrt(3 * variance);
  const [below, above] = [excess(response, latent - reach), excess(response, latent + reach)];
  return (response.weight * (square(below) + 4 * square(excess(response, latent)) + square(above))) / 6;
}

/** Objectives add up in their own units, which this turns into latent values. `optimism` is in standard errors. */
function costOf<G>(
  { responses, scales, isSmooth }: Prediction<G>,
  posteriors: readonly Posterior[],
  optimism: number,
): number {
  const price = PRICE[isSmooth ? 'climbing' : 'ending'];
  const objectives = [...responses.keys()].filter((a) => responses[a].pull !== 0);
  const upperBound = (a: number): number =>
    posteriors[a].latent + Math.sign(responses[a].pull) * optimism * Math.sqrt(posteriors[a].variance);
  if (objectives.length < 2) return -price * sum(objectives.map((a) => Math.sign(responses[a].pull) * upperBound(a)));
  const span = sum(objectives.map((a) => Math.abs(responses[a].pull) * (scales[a].valueOf(1) - scales[a].valueOf(0))));
  return (-price * sum(objectives.map((a) => responses[a].pull * scales[a].valueOf(upperBound(a))))) / span;
}

/** The miss to expect if the search ended now. */
export const missNow =
  <G>(prediction: Prediction<G>): Criterion =>
  (posteriors) =>
    sum(
      prediction.responses.map((response, a) => expectedMiss(response, posteriors[a].latent, posteriors[a].variance)),
    ) + costOf(prediction, posteriors, -0.5);

export interface Outlook {
  /** More trials of the genome. */
  trials: number;
  /** How much better than its estimate it may turn out, in standard errors. */
  optimism: number;
  /** The share of the variance that those trials would remove which counts against it all the same. */
  caution: number;
}

/** An optimistic bound on the miss, once the genome has been tried further. */
export const missAfter =
  <G>(prediction: Prediction<G>, { trials, optimism, caution }: Outlook): Criterion =>
  (posteriors) =>
    sum(
      prediction.responses.map((response, a) => {
        const { latent, variance } = posteriors[a];
        const after = 1 / (1 / variance + (trials * prediction.given[a]) / (square(response.noise) + 1e-9));
        const gap = excess(response, latent) * response.unit;
        const upperBound =
          latent - Math.sign(gap) * Math.min(Math.abs(gap), optimism * Math.sqrt(Math.max(0, variance - after)));
        return expectedMiss(response, upperBound, after + caution * (variance - after));
      }),
    ) + costOf(prediction, posteriors, optimism);

/** How unlikely it is that a trial of the genome looks like one of a genome that meets the bands. */
export const surprise =
  <G>(prediction: Prediction<G>): Criterion =>
  (posteriors) =>
    sum(
      prediction.responses.map((response, a) => {
        if (response.weight === 0) return 0;
        const spread = posteriors[a].variance + square(response.unit) + square(response.noise) / 8;
        return (square(excess(response, posteriors[a].latent) * response.unit) / spread + ln(spread) / 2) / 2;
      }),
    ) + costOf(prediction, posteriors, 1.5);
