// The scale on which a model sees a statistic: log-odds for a share, and else standard units of the values or of their
// logarithms. On each, a game's results span some 20 units, so one prior serves all.
import type { Evidence } from '../../../model/surrogate.ts';
import { clamp, exp, ln, logistic, logit, mean, square, sum } from '../../../numeric/math.ts';
import { quantileOfRuns } from '../../../numeric/sorted-runs.ts';
import { isBand, suitsShare, type Aim } from '../../../problem/aims.ts';
import { shareBelow } from '../../../problem/goal.ts';
import { meanOf, runsOf, sdOf, statisticOf, type Moments } from '../../../trials/tally.ts';
import { shareNoise } from '../../score.ts';

export interface Scale {
  isShare: boolean;
  latentOf(value: number): number;
  valueOf(latent: number): number;
  /** The standard deviation of one trial, on the latent scale. */
  noise: number;
  /** The same in the statistic's own units, near this value. */
  noiseAt(value: number): number;
  /** Undefined where these trials cannot show the statistic. */
  evidenceOf(moments: Moments): Pick<Evidence, 'wins' | 'reading'> | undefined;
}

export const SHARE_SCALE: Scale = {
  isShare: true,
  latentOf: (share) => logit(clamp(share, 0.002, 0.998)),
  valueOf: logistic,
  noise: 2.1,
  noiseAt: shareNoise,
  evidenceOf: ({ sum: wins, n }) => ({ wins: { wins, trials: n } }),
};

/** The latent values' standard deviation over the genomes tried. */
const SPREAD = 4;
/** How many trials the noise of all genomes counts for, beside a genome's own. */
const POOLED_TRIALS = 12;

/** Scores such as 1, 0.5 and 0 are shares too, but not a number that stays near its mean. */
function areShares(aim: Aim, seen: readonly Moments[]): boolean {
  if (aim.of !== 'mean' || (isBand(aim) && !suitsShare(aim)) || seen.some(({ min, max }) => min < 0 || max > 1))
    return false;
  const repeated = seen.filter(({ n }) => n > 1);
  return (
    seen.every(({ binary }) => binary) ||
    sum(repeated.map(({ m2 }) => m2)) > 0.4 * sum(repeated.map((one) => one.sum * (1 - meanOf(one))))
  );
}

/** How far a percentile lies from the mean, among the genomes with most trials. `apart` compares two values. */
function offsetOf(seen: readonly Moments[], share: number, apart: (value: number, from: number) => number): number {
  const gaps = seen
    .filter(({ n }) => n > 1)
    .sort((a, b) => b.n - a.n)
    .slice(0, 8)
    .flatMap((moments) => {
      const [runs, count] = [runsOf(moments)!, Math.min(moments.n, 50)];
      const widening = Math.sqrt(moments.n / (moments.n - 1));
      return Array.from({ length: count }, (_, i) => {
        const value = quantileOfRuns(runs, count < moments.n ? (i + 0.5) / count : i / (count - 1));
        return widening * apart(value, meanOf(moments));
      });
    });
  return gaps.length > 0 ? quantileOfRuns([gaps.sort((a, b) => a - b)], share) : 0;
}

/** A statistic from one genome's trials, and how many trials of a mean it is worth. */
type Reader = (moments: Moments) => { value: number; trials: number } | undefined;

function readerOf(aim: Aim, seen: readonly Moments[], toValue: (value: number) => number, skew: number): Reader {
  // The logarithm of a few trials' mean falls short of that of the true mean.
  const meanReading = (moments: Moments): number => toValue(meanOf(moments)) + skew / moments.n;
  if (aim.of === 'mean') return (moments) => ({ value: meanReading(moments), trials: moments.n });
  if (aim.of === 'sd') {
    return (moments) =>
      moments.n > 1
        ? { value: sdOf(moments) * (1 + 1 / (4 * moments.n - 4)), trials: 1.4 * (moments.n - 1) }
        : undefined;
  }
  // A few trials show their mean better than a percentile, so that is moved by the offset which others show.
  const share = shareBelow(aim.of);
  const offset = offsetOf(seen, share, (value, from) => toValue(value) - toValue(from));
  const enough = 8 / Math.max(0.001, Math.min(share, 1 - share));
  return (moments) => {
    const own = square(moments.n) / (square(moments.n) + square(enough));
    return {
      value: own * toValue(statisticOf(moments, aim.of)) + (1 - own) * (meanReading(moments) + offset),
      trials: moments.n / (1 + own * (slownessOf(aim) - 1)),
    };
  };
}

/** About how many trials the statistic takes, to be known as well as one trial shows a mean. */
function slownessOf({ of }: Aim): number {
  if (of === 'mean' || of === 'sd') return 1;
  return 0.38 / Math.max(0.001, shareBelow(of) * (1 - shareBelow(of)));
}

/** `seen` holds the trials of each genome that gave the metric. */
export function scaleOf(aim: Aim, seen: readonly Moments[]): Scale {
  if (seen.length > 0 && areShares(aim, seen)) return SHARE_SCALE;
  // Times and damage are positive, and scatter in step with their size.
  const isLog = aim.of !== 'sd' && aim.kind !== 'maximize' && aim.high > 0 && seen.every(({ min }) => min > 0);
  const toValue = (value: number): number => (isLog ? ln(Math.max(value, Number.MIN_VALUE)) : value);
  const squaresOf = (moments: Moments): number => (isLog ? moments.m2 / square(meanOf(moments)) : moments.m2);
  const means = seen.map((moments) => toValue(meanOf(moments)));
  const spreadOf = (values: number[], centre = mean(values)): number => mean(values.map((v) => square(v - centre)));
  const variance = (sum(seen.map(squaresOf)) + (spreadOf(means) || 0) / 20) / (sum(seen.map(({ n }) => n - 1)) + 0.5);

  const read = readerOf(aim, seen, toValue, isLog ? Math.min(1, variance) / 2 : 0);
  const values = seen.flatMap((moments) => read(moments)?.value ?? []);
  const centre = mean(values) || 0;
  const unit = (Math.sqrt(spreadOf(values)) || Math.abs(centre) || 1) / SPREAD;
  const noise = Math.sqrt(variance * slownessOf(aim));
  return {
    isShare: false,
    latentOf: (value) => (toValue(value) - centre) / unit,
    valueOf: (latent) => (isLog ? exp(centre + latent * unit) : centre + latent * unit),
    noise: noise / unit,
    noiseAt: (value) => (isLog ? Math.max(0, value) * noise : noise),
    evidenceOf(moments) {
      const reading = read(moments);
      const own = (squaresOf(moments) + POOLED_TRIALS * variance) / (moments.n - 1 + POOLED_TRIALS);
      const latent = reading && (reading.value - centre) / unit;
      if (!Number.isFinite(latent! + own / unit)) return undefined;
      return { reading: { latent: latent!, variance: own / reading!.trials / square(unit) + 1e-6 } };
    },
  };
}
