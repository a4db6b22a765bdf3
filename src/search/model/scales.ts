// The scale on which the model sees a statistic, and its likelihood there: log-odds for a share, and else standard
// units of the values or of their logarithms. On each, a game's results span about the same, so one prior serves all.

import { alongLine, binomial, gamma, normal, type Likelihood } from '../../model/likelihoods.ts';
import { clamp, exp, ln, logistic, logit, mean, square, sum } from '../../numeric/math.ts';
import { quantileOfRuns } from '../../numeric/sorted-runs.ts';
import { isBand, suitsShare, type Aim } from '../../problem/aims.ts';
import { shareBelow } from '../../problem/goal.ts';
import { meanOf, runsOf, sdOf, statisticOf, type Moments } from '../../trials/tally.ts';
import { shareNoise } from '../score.ts';

export interface Scale {
  isShare: boolean;
  latentOf(value: number): number;
  valueOf(latent: number): number;
  /** The variance of one trial, on the latent scale. 0 for a metric that repeats exactly. */
  variance: number;
  /** How unsure that is, as the variance of its logarithm. */
  unsureness: number;
  /** The standard deviation of one trial in the statistic's own units, near this value. */
  noiseAt(value: number): number;
  /** Undefined where these trials cannot show the statistic. */
  likelihoodOf(moments: Moments): Likelihood | undefined;
}

export const SHARE_SCALE: Scale = {
  isShare: true,
  latentOf: (share) => logit(clamp(share, 0.002, 0.998)),
  valueOf: logistic,
  variance: 4.4,
  unsureness: 0,
  noiseAt: shareNoise,
  likelihoodOf: ({ sum: wins, n, bot }) => (bot ? alongLine(binomial(bot.sum, n), bot) : binomial(wins, n)),
};

/** The latent values' standard deviation over the genomes tried. */
const SPREAD = 2;
/** A metric that so many repeats have never changed is taken to be exact. */
const SURE_REPEATS = 8;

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

/** How far a percentile lies from the mean, among the genomes with most trials. */
function offsetOf(seen: readonly Moments[], share: number, link: (value: number) => number): number {
  const gaps = seen
    .filter(({ n }) => n > 1)
    .sort((a, b) => b.n - a.n)
    .slice(0, 8)
    .flatMap((moments) => {
      const [runs, count] = [runsOf(moments)!, Math.min(moments.n, 50)];
      const widening = Math.sqrt(moments.n / (moments.n - 1));
      return Array.from({ length: count }, (_, i) => {
        const value = quantileOfRuns(runs, count < moments.n ? (i + 0.5) / count : i / (count - 1));
        return widening * (link(value) - link(meanOf(moments)));
      });
    });
  return gaps.length > 0 ? quantileOfRuns([gaps.sort((a, b) => a - b)], share) : 0;
}

/** About how many trials the statistic takes, to be known as well as one trial shows a mean. */
const slownessOf = ({ of }: Aim): number =>
  of === 'mean' || of === 'sd' ? 1 : 0.38 / Math.max(0.001, shareBelow(of) * (1 - shareBelow(of)));

/** The linked statistic of one genome's trials, and how many trials of a mean it is worth. */
type Reader = (moments: Moments) => { value: number; trials: number } | undefined;

function readerOf(aim: Aim, seen: readonly Moments[], link: (value: number) => number): Reader {
  if (aim.of === 'mean') return (moments) => ({ value: link(meanOf(moments)), trials: moments.n });
  if (aim.of === 'sd') {
    return (moments) =>
      moments.n > 1 ? { value: link(sdOf(moments) * (1 + 1 / (4 * moments.n - 4))), trials: moments.n - 1 } : undefined;
  }
  // A few trials show their mean better than a percentile, so that is moved by the offset which others show.
  const share = shareBelow(aim.of);
  const [offset, enough] = [offsetOf(seen, share, link), 8 / Math.max(0.001, Math.min(share, 1 - share))];
  return (moments) => {
    const own = square(moments.n) / (square(moments.n) + square(enough));
    return {
      value: own * link(statisticOf(moments, aim.of)) + (1 - own) * (link(meanOf(moments)) + offset),
      trials: moments.n / (1 + own * (slownessOf(aim) - 1)),
    };
  };
}

function spreadOf(values: readonly number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => square(value - centre))) || 0;
}

/** `seen` holds the trials of each genome that gave the metric. */
export function scaleOf(aim: Aim, seen: readonly Moments[], isExact: boolean): Scale {
  if (!isExact && seen.length > 0 && areShares(aim, seen)) return SHARE_SCALE;
  // Times and damage are positive, and scatter in step with their size.
  const isPositive = ({ min, n, m2 }: Moments): boolean => (aim.of === 'sd' ? n === 1 || m2 > 0 : min > 0);
  const isLog = aim.kind !== 'maximize' && aim.high > 0 && seen.every(isPositive);
  const link = (value: number): number => (isLog ? ln(Math.max(value, 1e-300)) : value);
  const read = readerOf(aim, seen, link);
  const values = seen.flatMap((moments) => read(moments)?.value ?? []);
  const centre = mean(values) || 0;
  const unit = (Math.sqrt(spreadOf(values)) || (isLog ? 1 : Math.abs(centre)) || 1) / SPREAD;

  const repeats = sum(seen.map(({ n }) => n - 1));
  const squares = sum(
    seen.map((one) => (!isLog ? one.m2 : aim.of === 'sd' ? (one.n - 1) / 2 : one.m2 / square(meanOf(one)))),
  );
  const isSteady = isExact || (squares === 0 && repeats >= SURE_REPEATS);
  // Until some genome has been played twice, a small part of all differences is put down to luck.
  const pooled = isSteady ? 0 : (squares + spreadOf(values) / 20) / (repeats + 0.5);
  const noise = Math.sqrt(pooled * slownessOf(aim));
  return {
    isShare: false,
    latentOf: (value) => (link(value) - centre) / unit,
    valueOf: (latent) => (isLog ? exp(centre + latent * unit) : centre + latent * unit),
    variance: square(noise / unit),
    unsureness: isSteady ? 0 : 0.1 + 2 / (repeats + 0.5),
    noiseAt: (value) => (isLog ? Math.max(0, value) * noise : noise),
    likelihoodOf(moments) {
      const own = read(moments);
      const reading = own && { latent: (own.value - centre) / unit, variance: pooled / own.trials / square(unit) };
      if (!reading || !Number.isFinite(reading.latent + reading.variance)) return undefined;
      return isLog && !isSteady ? gamma(reading, unit) : normal(reading);
    },
  };
}
