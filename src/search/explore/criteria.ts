// How `explore` rates a design by its trials so far: which niches it may belong to, how likely a confirmation is to
// agree, how far it lies from a niche, and its objective. rounds.ts and offspring.ts choose by these.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { valuesNeeded } from '../../estimates/estimate.ts';
import { clamp, ln, square, sum } from '../../numeric/math.ts';
import { widthOf, type Aim } from '../../problem/aims.ts';
import type { Metric } from '../../trials/ledger.ts';
import { isUnsound, momentsOf, noiseOf, sdOf, statisticOf, type Tally } from '../../trials/tally.ts';
import { gapTo, shareNoise, signOf } from '../score.ts';
import { binOf, binsOf, nicheOf, type ExploreSetup } from './setup.ts';

/** A niche that a design may belong to. */
export interface Candidacy {
  niche: number;
  /** That its confirmation would put it there, with its bands met. */
  chance: number;
  /** How far its trials lie outside, in squared standard errors. */
  chiSquare: number;
  /** The trials of its confirmation, over all cases. */
  confirm: number;
  /** It has had trials enough for that to be worth playing. */
  isReady: boolean;
}

/** One statistic of a design, beside one band. */
interface Reading {
  value: number;
  /** Its standard error, times the root of all the design's trials. */
  noise: number;
  /** Without the ends that a share cannot pass. */
  low: number;
  high: number;
  /** The trials that a confirmation should have, and the fewest that it can do with. */
  wanted: number;
  least: number;
}

export interface Criteria {
  /** Those within `reach` times the chi-square that is usual for a design inside. */
  candidaciesOf(tally: Tally, reach?: number): Candidacy[];
  /** How far it may lie from the niche and the bands, in their widths. */
  misfitOf(tally: Tally, niche: number): number;
  /** What is to be maximized, and its standard error. */
  objectiveOf(tally: Tally): { objective: number; error: number };
}

/** A confirmation's standard errors in half a band: wanted, and the fewest for a goal and for a bin. */
const ERRORS = { wanted: 4.1, goal: 2.8, bin: 2 };
const FEWEST_FRESH = 30;
/** Confirmations may take this share of the budget before they are cut short. */
const CONFIRM_SHARE = 0.45;
/** A design that is off by 1.3 standard errors gets no more trials. */
const CHI_SQUARE = { first: 1.7, other: 0.7 };
const LIKELY = 0.75;

/** The first of the rising edges that lies above the value, or their number. */
const firstAbove = (edges: readonly number[], value: number): number =>
  (edges.findIndex((edge) => edge > value) + edges.length + 1) % (edges.length + 1);

function memo<T>(work: (tally: Tally) => T): (tally: Tally) => T {
  const known = new WeakMap<Tally, T>();
  return (tally) => known.get(tally) ?? known.set(tally, work(tally)).get(tally)!;
}

/** It remembers its answers, so it holds for as long as the same `metrics` are shares. */
export function criteriaOf<G>(setup: ExploreSetup<G>, metrics: readonly Metric[]): Criteria {
  const { axes, bands, objectives, deterministic, settings, cases } = setup;
  const affordable = (CONFIRM_SHARE * setup.budget) / (setup.niches * setup.each);
  const isShare = metrics.map(({ numeric }) => !numeric);
  const errors = ERRORS.wanted + 0.5 * ln(Math.max(1, bands.length));

  function readingOf(tally: Tally, aim: Aim, isGoal: boolean): Reading | undefined {
    const moments = momentsOf(tally, aim);
    if (!moments) return undefined;
    const [value, given] = [statisticOf(moments, aim.of), moments.n / tally.trials];
    const isRatio = isShare[aim.column] && aim.of === 'mean';
    const low = isRatio && aim.low <= 0 ? -Infinity : aim.low;
    const high = isRatio && aim.high >= 1 ? Infinity : aim.high;
    // A few trials say little of a share's noise, so it is taken where the design would have to lie.
    const near = clamp(clamp((moments.sum + 1) / (moments.n + 2), aim.low, aim.high), 0.03, 0.97);
    const each = deterministic
      ? 0
      : isRatio
        ? shareNoise(near)
        : aim.of === 'mean'
          ? sdOf(moments)
          : noiseOf(moments, aim.of);
    const noise = each / Math.sqrt(given);
    const half = Number.isFinite(aim.high - aim.low) ? widthOf(aim) / 2 : widthOf(aim);
    const needed = isGoal && !deterministic ? valuesNeeded(moments, aim, isShare[aim.column]) / given : 0;
    const trialsFor = (size: number): number => Math.max(needed, square((size * noise) / half));
    const isPassable = low > -Infinity || high < Infinity;
    const [wanted, least] = [errors, isGoal ? ERRORS.goal : ERRORS.bin].map((size) =>
      isPassable ? trialsFor(size) : needed,
    );
    return { value, noise, low, high, wanted, least };
  }

  const readingsOf = memo((tally) => ({
    goals: bands.map((aim) => readingOf(tally, aim, true)),
    // There may be a thousand bins, and only a share's noise differs among them.
    axes: axes.map(({ bins }) => readingOf(tally, bins[bins.length >> 1], false)),
  }));

  function confirmOf(readings: readonly Reading[]): number {
    const most = (pick: (reading: Reading) => number): number =>
      readings.reduce((all, one) => Math.max(all, pick(one)), 0);
    const wanted = Math.min(
      Math.max(
        3 * FEWEST_FRESH,
        most((one) => one.wanted),
      ),
      affordable,
    );
    const trials =
      settings.confirm ??
      Math.max(
        FEWEST_FRESH,
        wanted,
        most((one) => one.least),
      );
    return deterministic ? 0 : cases.length * Math.ceil(trials / cases.length);
  }

  function candidacyOf(tally: Tally, niche: number, readings: readonly Reading[]): Candidacy {
    const confirm = confirmOf(readings);
    let [chance, chiSquare] = [1, 0];
    for (const { value, noise, low, high } of readings) {
      const [error, fresh] = [noise / Math.sqrt(tally.trials), noise / Math.sqrt(confirm || 1)];
      const margin = Math.min(1.96 * fresh, 0.4 * (high - low));
      const gap = gapTo(value, low + margin, high - margin);
      const spread = Math.sqrt(square(error) + square(fresh));
      chiSquare += gap && square(gap / error);
      if (noise > 0) chance *= normalCdf(high - margin, value, spread) - normalCdf(low + margin, value, spread);
    }
    const isTried = tally.trials >= Math.min(confirm / 3, FEWEST_FRESH / 2);
    const isReady = chiSquare === 0 && isTried && (chance >= LIKELY || tally.trials >= confirm / 3);
    return { niche, chance, chiSquare, confirm, isReady };
  }

  const widest = memo((tally): (Candidacy & { usual: number })[] => {
    const { goals, axes: middles } = readingsOf(tally);
    if (isUnsound(setup, tally) || goals.includes(undefined)) return [];
    let choices: number[][] = [[]];
    for (const [i, axis] of axes.entries()) {
      const first = middles[i];
      // No bin's noise is more than a share's can be, or than a number's is.
      const reach = first
        ? (3 * Math.max(first.noise, isShare[axis.bins[0].column] ? 0.5 : 0)) / Math.sqrt(tally.trials)
        : NaN;
      const value = first?.value ?? NaN;
      const from = Math.max(0, firstAbove(axis.edges, value - reach) - 2);
      const near = Array.from(
        { length: Math.min(axis.bins.length, firstAbove(axis.edges, value + reach)) - from },
        (_, j) => from + j,
      ).filter((bin) => {
        if (!first) return false;
        const { noise, low, high } = readingOf(tally, axis.bins[bin], false)!;
        return noise > 0
          ? gapTo(value, low, high) <= (3 * noise) / Math.sqrt(tally.trials)
          : binOf(axis, value) === bin;
      });
      choices = choices.flatMap((chosen) => near.map((bin) => [...chosen, bin]));
    }
    return choices.map((chosen) => {
      const readings = [...goals, ...chosen.map((bin, i) => readingOf(tally, axes[i].bins[bin], false))] as Reading[];
      const noisy = readings.filter(({ noise }) => noise > 0).length;
      const usual = CHI_SQUARE.first + CHI_SQUARE.other * Math.max(0, noisy - 1);
      return { ...candidacyOf(tally, nicheOf(axes, chosen), readings), usual };
    });
  });

  function misfit(tally: Tally, aim: Aim, reading: Reading | undefined): number {
    if (!reading) return 1e12;
    const { value, noise } = reading;
    const isRatio = isShare[aim.column] && aim.of === 'mean';
    const [low, high] = [isRatio && aim.low <= 0 ? -Infinity : aim.low, isRatio && aim.high >= 1 ? Infinity : aim.high];
    const margin = Math.min(widthOf(aim) / 4, noise);
    return (square(gapTo(value, low + margin, high - margin)) + square(noise) / tally.trials) / square(widthOf(aim));
  }
  const goalsMisfit = memo((tally) =>
    isUnsound(setup, tally)
      ? 1e15
      : sum(readingsOf(tally).goals.map((one, i) => bands[i].weight * misfit(tally, bands[i], one))),
  );
  const binsByNiche = Array.from({ length: setup.niches }, (_, niche) => binsOf(axes, niche));

  return {
    candidaciesOf: (tally, reach = 1) => widest(tally).filter(({ chiSquare, usual }) => chiSquare <= reach * usual),
    misfitOf(tally, niche) {
      const middles = readingsOf(tally).axes;
      return Math.sqrt(
        binsByNiche[niche].reduce((all, aim, i) => all + misfit(tally, aim, middles[i]), goalsMisfit(tally)),
      );
    },
    objectiveOf: memo((tally) => {
      const parts = objectives.map((aim) => {
        const moments = momentsOf(tally, aim);
        if (!moments) return [-Infinity, 0];
        const error = deterministic ? 0 : (aim.weight * noiseOf(moments, aim.of)) / Math.sqrt(moments.n);
        return [signOf(aim) * statisticOf(moments, aim.of), square(error)];
      });
      return {
        objective: sum(parts.map(([objective]) => objective)),
        error: Math.sqrt(sum(parts.map(([, variance]) => variance))),
      };
    }),
  };
}
