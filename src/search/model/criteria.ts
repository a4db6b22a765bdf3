// How a genome is rated under the model: as an answer, by how far it is expected to miss its goals; and as the next one
// to play, by its chance of doing better than the answer in hand.
//
// Source: the probability of improvement (Kushner 1964), by several margins in each round (Jones 2001, section 5).

import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { Prediction } from '../../model/gaussian-process.ts';
import type { Posterior } from '../../model/likelihoods.ts';
import type { Interval } from '../../numeric/intervals.ts';
import { exp, ln, mean, square } from '../../numeric/math.ts';
import { isBand, isStep, soughtOf, widthOf, type Aim } from '../../problem/aims.ts';
import { gapTo, signOf, type Scatter } from '../score.ts';
import type { Utility } from './front.ts';
import type { Predicted, Response } from './game-model.ts';

/** A band on its response's latent scale. */
export interface LatentBand {
  /** The response's place. */
  at: number;
  weight: number;
  edges: Interval;
  /** Where to aim, so that a confirmation will fit between the edges. */
  inner: Interval;
  /** The unit of a miss: from there to an edge. */
  unit: number;
  isStep: boolean;
}

/** Lower is better. */
export interface Criterion<G = unknown> {
  costOf(predicted: Predicted<G>): number;
  /** By response, the latent values that it wants. Undefined where any will do. */
  wanted: (Interval | undefined)[];
}

/** A band that the search may aim anywhere in still has a unit of this share of its width. */
const LEAST_UNIT = 0.1;

export function latentBandsOf(
  responses: readonly Response[],
  innerOf: (aim: Aim, scatter: () => Scatter) => Interval = soughtOf,
): LatentBand[] {
  return responses.flatMap(({ aim, scale, given }, at) => {
    if (!isBand(aim)) return [];
    const isOpen = (side: number): boolean =>
      !Number.isFinite(side ? aim.high : aim.low) || (scale.isShare && (side ? aim.high >= 1 : aim.low <= 0));
    const onScale = (ends: Interval, keepsEnds = false): Interval =>
      ends.map((end, side) => (isOpen(side) && !keepsEnds ? (side - 0.5) * Infinity : scale.latentOf(end))) as Interval;
    const edges = onScale(soughtOf(aim));
    const inner = onScale(
      innerOf(aim, () => ({ ...scale, given })),
      aim.kind === 'target',
    );
    const edge = isOpen(1) ? aim.low : aim.high;
    const least = Math.abs(
      scale.latentOf(edge + (isOpen(1) ? 1 : -1) * LEAST_UNIT * widthOf(aim)) - scale.latentOf(edge),
    );
    const room = Math.min(...[inner[0] - edges[0], edges[1] - inner[1]].filter(Number.isFinite));
    return room === Infinity
      ? []
      : { at, weight: aim.weight, edges, inner, unit: Math.max(room, least) || 1, isStep: isStep(aim) };
  });
}

const cdf = (z: number): number => (z < -6 ? 0 : z > 6 ? 1 : normalCdf(z, 0, 1));
const density = (z: number): number => exp(-square(z) / 2) / Math.sqrt(2 * Math.PI);

/** The mean square of the part of a normal value that lies above 0. */
function squareAbove(centre: number, sd: number): number {
  const z = centre / sd;
  if (!(z > -6)) return 0;
  return (square(centre) + square(sd)) * cdf(z) + (z < 6 ? centre * sd * density(z) : 0);
}

/** The logarithm of the chance that the latent value lies in the interval. */
export function logChanceIn({ latent, variance }: Posterior, [low, high]: Interval): number {
  if (variance === 0) return -1e6 * gapTo(latent, low, high) - (latent < low || latent > high ? 20 : 0);
  const sd = Math.sqrt(variance);
  const [near, far] = [Math.max(low - latent, latent - high) / sd, Math.max(high - latent, latent - low) / sd];
  // Far out in the tail the chance is too small for a number, but its logarithm is not.
  if (near > 4) return -square(near) / 2 - ln(2.65 * near) + ln(1 - exp((square(near) - square(far)) / 2) + 1e-300);
  return ln(normalCdf(-near, 0, 1) - cdf(-far) + 1e-300);
}

/** The expected squared miss of the bands, in their units, and the chance of lying outside each. */
export function expectedMiss(bands: readonly LatentBand[], posteriors: readonly Posterior[]): number {
  let total = 0;
  for (const { at, weight, edges, inner, unit } of bands) {
    const { latent, variance } = posteriors[at];
    const sd = Math.sqrt(variance);
    const squares =
      inner[0] === inner[1]
        ? square(latent - inner[0]) + variance
        : squareAbove(inner[0] - latent, sd) + squareAbove(latent - inner[1], sd);
    const outside =
      sd > 0 ? cdf((edges[0] - latent) / sd) + cdf((latent - edges[1]) / sd) : Number(gapTo(latent, ...edges) > 0);
    total += weight * (squares / square(unit) + outside);
  }
  return total;
}

/** The weighted sum of what is to be maximized and minimized, in the metrics' own units. */
export function objectiveOf(responses: readonly Response[], posteriors: readonly Posterior[]): Posterior {
  const total = { latent: 0, variance: 0 };
  responses.forEach(({ aim, scale }, at) => {
    if (isBand(aim)) return;
    const { latent, variance } = posteriors[at];
    const [low, high] = [-1, 1].map((side) => scale.valueOf(latent + side * Math.sqrt(variance)));
    total.latent += (signOf(aim) * (low + high)) / 2;
    total.variance += square((aim.weight * (high - low)) / 2);
  });
  return total;
}

/** By response: each band's `interval`, and for each objective so many standard errors more than `from` has. */
function wantedOf(
  responses: readonly Response[],
  bands: readonly LatentBand[],
  interval: (band: LatentBand) => Interval,
  from?: { posteriors: readonly Posterior[]; errors: number },
): Criterion['wanted'] {
  const wanted = responses.map(({ aim }, at): Interval | undefined => {
    if (isBand(aim) || !from) return undefined;
    const { latent, variance } = from.posteriors[at];
    const gain = from.errors * Math.sqrt(variance + 0.01);
    return aim.kind === 'maximize' ? [latent + gain, Infinity] : [-Infinity, latent - gain];
  });
  for (const band of bands) wanted[band.at] = interval(band);
  return wanted;
}

export const nearestTo = (responses: readonly Response[], bands: readonly LatentBand[]): Criterion => ({
  costOf: ({ posteriors }) => expectedMiss(bands, posteriors),
  wanted: wantedOf(responses, bands, ({ inner }) => inner),
});

/** A miss that is this much more than the least there is still counts as none, where there is an objective. */
const ALLOWED = { times: 1.5, more: 0.08 };
/**
 * An objective is rated so many standard errors below its estimate, so that a guess does not beat a known good value.
 */
const CAUTION = 0.5;

/**
 * The best objective among those that miss the bands hardly more than the `nearest` does. By default it is cautious,
 * and the objective is the weighted sum.
 */
export function bestObjective(
  responses: readonly Response[],
  bands: readonly LatentBand[],
  nearest: readonly Posterior[],
  { utility, errors = -CAUTION }: { utility?: Utility; errors?: number } = {},
): Criterion {
  const allowed = ALLOWED.times * expectedMiss(bands, nearest) + ALLOWED.more + Math.max(0, errors);
  return {
    costOf({ posteriors }) {
      if (expectedMiss(bands, posteriors) > allowed) return Infinity;
      if (utility) return -utility(posteriors, errors);
      const { latent, variance } = objectiveOf(responses, posteriors);
      return -latent - errors * Math.sqrt(variance);
    },
    wanted: wantedOf(responses, bands, ({ inner }) => inner, { errors: 1, posteriors: nearest }),
  };
}

/** How much of what a genome would tell the round's earlier picks will tell anyway (González and others 2016). */
export function repetitionOf(responses: readonly Response[], posteriors: readonly Prediction[]): number {
  const noisy = posteriors.filter(
    (_, at) => responses[at].scale.variance > 0 || responses.every(({ scale }) => scale.variance === 0),
  );
  return mean(noisy.map((one) => ln((one.variance + 1e-9) / (one.left() + 1e-9)))) || 0;
}

/** Of a champion that seems to be where the search aims, only this share of its standard error counts as a miss. */
const CLOSER = 0.7;
/** The steps of lists move together, so all of them count as so many bands. One each would leave no pick any daring. */
const STEPS_WORTH = 3;

/**
 * The chance of being nearer to every band than the champion, and of a better objective, by so many of its `errors`.
 */
export function improvementOn(
  responses: readonly Response[],
  bands: readonly LatentBand[],
  champion: readonly Posterior[],
  { errors, variety }: { errors: number; variety: number },
): Criterion {
  const hasObjective = responses.some(({ aim }) => !isBand(aim));
  const unsure = Math.sqrt(mean(bands.map(({ at, unit }) => champion[at].variance / square(unit))));
  const least = Math.max(CLOSER * unsure, hasObjective ? Math.sqrt(ALLOWED.more) : 0.01);
  const wanted = wantedOf(
    responses,
    bands,
    ({ at, inner, unit }) => {
      const { latent, variance } = champion[at];
      const step = errors * Math.max(Math.sqrt(variance), least * unit);
      const room = Math.max(gapTo(latent, ...inner) - step, least * unit);
      return [inner[0] - room, inner[1] + room];
    },
    { posteriors: champion, errors },
  );
  const worth = Math.min(1, STEPS_WORTH / bands.filter(({ isStep }) => isStep).length);
  const own = objectiveOf(responses, champion);
  const better: Interval = [own.latent + errors * Math.sqrt(own.variance) + 1e-9 * Math.abs(own.latent), Infinity];
  return {
    costOf({ posteriors }) {
      let cost = hasObjective ? -logChanceIn(objectiveOf(responses, posteriors), better) : 0;
      for (const { at, isStep } of bands) cost -= (isStep ? worth : 1) * logChanceIn(posteriors[at], wanted[at]!);
      return cost + variety * repetitionOf(responses, posteriors);
    },
    wanted,
  };
}
