// What it costs, in edits, that a band may not be confirmed. The fewest edits lie near the bands' edges, where the
// confirmation would say 'unsure', so the cost starts to rise inside them.
import { clamp, exp, ln, logistic, logit, square } from '../../../numeric/math.ts';
import { casesIn, widthOf } from '../../../problem/aims.ts';
import type { PatchSetup } from '../setup.ts';
import type { Fit } from './fit.ts';

/** A band, in the latent values of its responses. */
export interface Risk {
  low: number;
  high: number;
  /** The variance of its latent value after one trial in each of its cases. */
  variance: number;
  /** By how much the confirmation's estimate may differ from the model's. */
  standardError: number;
  /** How far outside it a latent value may lie for now, for the sake of `optimism`. */
  benefit: number;
  costAt(latent: number): number;
}

/** So many edits are worth it to make 'met' e times likelier. */
const WORTH = 12;
/** Where even the band's middle could not be confirmed, only a clear miss is worth an edit. */
const LEAST_WORTH = 0.7;
/** A case that is in doubt gets about so many times an even share of the trials. */
const FAVOUR = 2;
/** The share of the search's trials that tell about its last design. */
const TELLING = 0.6;
/** The width of the optimistic bound, in standard errors of the whole search. That is about two of one round. */
const BENEFIT = 7;
/** The logistic curve with this slope is close to the normal one. */
const BELL = 1.8;

const softplus = (x: number): number => (x < -12 ? 0 : x > 12 ? x : ln(1 + exp(x)));

/**
 * With `optimism`, from 0 to 1, a band is given the benefit of what the model does not know yet. Otherwise a goal that only
 * seems missed would get an edit, and the design without that edit would never be played.
 */
export function risksOf<G>(
  { bands, plan, cases, isEven, deterministic }: PatchSetup<G>,
  { scales }: Fit,
  optimism: number,
): Risk[] {
  return bands.map(({ aim, terms }) => {
    const { isShare, origin, unit, variance: ofNumber } = scales[terms[0].response];
    const latentOf = (edge: number): number => (isShare ? logit(clamp(edge, 1e-4, 1 - 1e-4)) : (edge - origin) / unit);
    const low = isShare && aim.low <= 0 ? -Infinity : latentOf(aim.low);
    const high = isShare && aim.high >= 1 ? Infinity : latentOf(aim.high);
    const spread = casesIn(aim, cases.length);
    const edges = [low, high].filter(Number.isFinite).map(logistic);
    const variance = isShare ? Math.max(4, ...edges.map((edge) => 1 / (edge * (1 - edge)))) / spread : ofNumber;
    const favour = isEven || aim.case === undefined ? 1 : Math.min(FAVOUR, Math.sqrt(Math.sqrt(cases.length)));
    const errorAfter = (trials: number): number => Math.sqrt((variance * cases.length) / (favour * trials));
    const random = cases[aim.case!] === null ? plan.random : undefined;
    const error = deterministic ? 0 : random ? Math.sqrt(variance / random) : errorAfter(plan.confirm);
    const least = (0.01 * widthOf(aim)) / unit;
    const standardError = Math.max(least, Math.sqrt(square(error) + square(errorAfter(TELLING * plan.search))));

    const half = (high - low) / 2;
    const benefit = deterministic ? 0 : optimism * Math.min(half, BENEFIT * errorAfter(plan.search));
    const margin = Math.min(1.96 * error, 0.5 * half) - benefit;
    // Lowering every case would put the worst far inside their bands, so the random ones never count for less.
    const chance =
      error === 0 || random ? 1 : Math.max(0, 2 * logistic((BELL * (half - 1.96 * error)) / standardError) - 1);
    const worth = aim.weight * (LEAST_WORTH + (WORTH - LEAST_WORTH) * square(chance));
    const [from, to, slope] = [low + margin, high - margin, BELL / standardError];
    function costAt(latent: number): number {
      const surprise = softplus(slope * (from - latent)) + softplus(slope * (latent - to));
      // It flattens, so that a band which is out of reach does not buy edits that barely move it.
      return 6 * worth * (Math.sqrt(1 + surprise / 3) - 1);
    }
    return { low, high, variance, standardError, benefit, costAt };
  });
}

/** How far a latent value lies outside the band. Inside it, this is less than 0. */
export const outside = ({ low, high }: Risk, latent: number): number => Math.max(low - latent, latent - high);
