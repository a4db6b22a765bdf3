// What it costs, in edits, that a band may not be confirmed. The fewest edits lie near the bands' edges, where the
// confirmation would say 'unsure', so the cost starts to rise inside them. The constants move the suites of patches.ts.

import type { Posterior } from '../../model/likelihoods.ts';
import type { Interval } from '../../numeric/intervals.ts';
import { apportion, exp, ln, logistic, mean, square } from '../../numeric/math.ts';
import { casesIn } from '../../problem/aims.ts';
import type { LatentBand } from '../model/criteria.ts';
import type { Response } from '../model/game-model.ts';
import type { PatchSetup } from './setup.ts';

export interface Risk extends LatentBand {
  /** The variance of its latent value after one trial in each of its cases. */
  variance: number;
  /** By how much the confirmation's estimate may differ from the model's. */
  standardError: number;
  /** Where the cost is next to nothing. */
  safe: Interval;
  /** Takes the latent value to be so many standard `errors` better than its estimate. */
  costOf(posterior: Posterior, errors: number): number;
}

/** So many edits are worth it to make 'met' e times likelier. */
const WORTH = 12;
/** Where even the band's middle could not be confirmed, only a clear miss is worth an edit. */
const LEAST_WORTH = 0.7;
/** A case that is in doubt gets about so many times an even share of the trials. */
const FAVOUR = 2;
/** The share of the search's trials that tell about its last design. */
const TELLING = 0.6;
/** The logistic curve with this slope is close to the normal one. */
const BELL = 1.8;
/** A spread or a percentile says little with fewer values. */
const FEWEST_VALUES = 40;

const softplus = (x: number): number => (x < -12 ? 0 : x > 12 ? x : ln(1 + exp(x)));

export function risksOf<G>(
  { plan, cases, isEven, deterministic }: PatchSetup<G>,
  responses: readonly Response[],
  bands: readonly LatentBand[],
): Risk[] {
  return bands.map((band) => {
    const [{ aim, scale, given }, [low, high]] = [responses[band.at], band.edges];
    const shares = band.edges.filter(Number.isFinite).map(logistic);
    const each = scale.isShare ? Math.max(4, ...shares.map((share) => 1 / (share * (1 - share)))) : scale.variance;
    const variance = each / Math.min(1, given) / casesIn(aim, cases.length);
    const favour = isEven || aim.case === undefined ? 1 : Math.min(FAVOUR, Math.sqrt(Math.sqrt(cases.length)));
    const errorAfter = (trials: number): number =>
      deterministic ? 0 : Math.sqrt((variance * cases.length) / (favour * trials));
    const random = cases[aim.case!] === null ? plan.random : undefined;
    const error = random ? Math.sqrt(variance / random) : errorAfter(plan.confirm);
    const standardError = Math.max(
      band.unit / 10,
      Math.sqrt(square(error) + square(errorAfter(TELLING * plan.search))),
    );
    const half = (high - low) / 2;
    const margin = Math.min(1.96 * error, half / 2);
    // Lowering every case would put the worst far inside their bands, so the random ones never count for less.
    const chance =
      error === 0 || random ? 1 : Math.max(0, 2 * logistic((BELL * (half - 1.96 * error)) / standardError) - 1);
    const worth = band.weight * (LEAST_WORTH + (WORTH - LEAST_WORTH) * square(chance));
    const [from, to, slope, room] = [
      low + margin,
      high - margin,
      BELL / standardError,
      Math.min(half, margin + 2 * standardError),
    ];
    return {
      ...{ ...band, variance, standardError },
      safe: [low + room, high - room],
      costOf(posterior, errors) {
        const benefit = errors * Math.sqrt(posterior.variance);
        const surprise =
          softplus(slope * (from - benefit - posterior.latent)) + softplus(slope * (posterior.latent - benefit - to));
        // It flattens, so that a band which is out of reach does not buy edits that barely move it.
        return surprise && 6 * worth * (Math.sqrt(1 + surprise / 3) - 1);
      },
    };
  });
}

/** How far a latent value lies outside the band. Inside it, this is less than 0. */
export const outside = ({ edges: [low, high] }: LatentBand, latent: number): number =>
  Math.max(low - latent, latent - high);

/** By case, in proportion to the trials that would settle the band that is most in doubt there. None gets very few. */
export function needsOf<G>(
  { cases, isEven }: PatchSetup<G>,
  responses: readonly Response[],
  risks: readonly Risk[],
  posteriors: readonly Posterior[],
): number[] {
  const needs = cases.map(() => 0);
  for (const risk of risks) {
    const { sides, case: own } = responses[risk.at].aim;
    const room = Math.max(Math.abs(outside(risk, posteriors[risk.at].latent)), 2 * risk.standardError);
    for (const at of sides?.map((side) => side.case) ?? (own === undefined ? cases.keys() : [own]))
      needs[at] = Math.max(needs[at], risk.variance / square(room) || 0);
  }
  const usual = mean(needs);
  return needs.map((need) => (isEven || !(usual > 0) ? 1 : Math.max(need / usual, 0.15)));
}

/** Shares out trials by the needs, once each case has its `fewest`. */
export function trialsByCase<G>(
  { isEven }: PatchSetup<G>,
  needs: readonly number[],
  total: number,
  fewest = FEWEST_VALUES,
): number[] {
  const even = Math.floor(total / needs.length);
  const floor = isEven ? even : Math.min(even, fewest);
  return apportion(isEven ? 0 : total - floor * needs.length, needs).map((more) => floor + more);
}
