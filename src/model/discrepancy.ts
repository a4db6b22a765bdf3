// What players do, given what a simulator does. On a latent scale,
//
//   players = a + b · simulator + a process in the traits + an effect of each design's own + sampling noise
//
// The last three carry the honesty, and a few dozen rows say little of how large the two in the middle are. So no sizes
// are learnt: the fit is a mixture over a grid of them, each weighed by its evidence.
//
// Source: Kennedy and O'Hagan (2001), in its modular form (Bayarri and others 2007). The sizes' priors are half-Cauchy
// (Gelman 2006), and the simulator's own noise is allowed for by regression calibration (Carroll and others 2006).

import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import type { Interval } from '../numeric/intervals.ts';
import { dot, exp, ln, mean, square, sum } from '../numeric/math.ts';
import type { Encoding } from './encoding.ts';
import { fitProcess, startLearning, type Process } from './gaussian-process.ts';
import { kernelOf, usualCovariance, type Kernel } from './kernel.ts';
import { normal, roughly, type Likelihood, type Posterior } from './likelihoods.ts';

/** One design that both the simulator and people have played. */
export interface Pair<G> {
  genome: G;
  bot: Posterior;
  players: Likelihood;
  /** Set where the players' luck may be larger than their likelihood has it: how many games they played. */
  games?: number;
}

/** Normal parts, whose weights add up to 1. */
export type Mixture = (Posterior & { weight: number })[];

export interface Discrepancy<G> {
  /** The players' latent value is about `shift` plus `slope` times the simulator's. */
  lineAt(genome: G): { shift: number; slope: number };
  /** With `isNew`, as if nobody had played this very design. */
  predict(genome: G, bot: number, isNew?: boolean): Mixture;
  /** For each pair, its players' latent value as all the others predict it. */
  leftOut(): Mixture[];
}

/** The sizes on the grid, as standard deviations in units of the players' own over the designs. */
const SIZES = { least: 0.015, ratio: 1.6, count: 11, usual: 0.5 };
/** The prior variances of `a` and of `b`, in the same units. `b` is expected to be 1. */
const LINE = { shift: 4, slope: 1 };
/** Sizes whose weight is so many powers of e below the best are left out. */
const NEGLIGIBLE = 6;

/** The places in a row. Its covariances with the pairs' traits follow them. */
const [BOT, INDEX, ITSELF, OTHERS] = [0, 1, 2, 3];

export const meanOfMixture = (parts: Mixture): number => sum(parts.map(({ weight, latent }) => weight * latent));

export function intervalOfMixture(parts: Mixture, alpha: number): Interval {
  const below = (x: number): number =>
    sum(parts.map(({ weight, latent, variance }) => weight * normalCdf(x, latent, Math.sqrt(variance))));
  const centre = meanOfMixture(parts);
  const reach = Math.max(...parts.map(({ latent, variance }) => Math.abs(latent - centre) + 8 * Math.sqrt(variance)));
  return [alpha / 2, 1 - alpha / 2].map((share) => {
    let [low, high] = [centre - reach, centre + reach];
    for (let step = 0; step < 40; step++) {
      const middle = (low + high) / 2;
      [low, high] = below(middle) < share ? [middle, high] : [low, middle];
    }
    return low;
  }) as Interval;
}

function weighed<T>(parts: readonly (T & { score: number })[]): (T & { weight: number })[] {
  const best = Math.max(...parts.map(({ score }) => score));
  const total = sum(parts.map(({ score }) => exp(score - best)));
  return parts.map((part) => ({ ...part, weight: exp(part.score - best) / total }));
}

const varianceOf = (values: readonly number[]): number => {
  const centre = mean(values);
  return sum(values.map((value) => square(value - centre))) / (values.length - 1);
};

/** The usual kernel, stretched over the genomes' ranges, and scaled so that they differ by a variance of 1. */
function likenessOf<G>({ features, rowOf }: Encoding<G>, genomes: readonly G[]): (genome: G) => Float64Array {
  const given = genomes.map(rowOf);
  const ranges = features.map((_, at) => [Math.min, Math.max].map((end) => end(...given.map((row) => row[at]))));
  const stretched = (row: Float64Array): Float64Array =>
    row.map((value, at) => {
      const [low, high] = ranges[at];
      return features[at].isLabel ? value : (value - (low + high) / 2) / (high - low || 1);
    });
  const [covariance, rows] = [usualCovariance(kernelOf(features, new Map())), given.map(stretched)];
  function covariancesOf(row: Float64Array): Float64Array {
    const all = new Float64Array(rows.length + 1);
    covariance.fill(row, [row, ...rows], all, 0, all.length);
    return all;
  }
  const spread = mean(rows.map(covariancesOf).map((all) => all[0] - mean(all.subarray(1))));
  return (genome) => covariancesOf(stretched(rowOf(genome))).map((one) => (spread > 1e-9 ? one / spread : 0));
}

/** For rows that bring their covariances with them. `traits` and `own` are variances. */
const kernelWith = (traits: number, own: number): Kernel => ({
  priors: [],
  with: () => ({
    fill(row, others, into, from, to) {
      for (let i = from; i < to; i++) {
        const other = others[i];
        const alike = row[other === row ? ITSELF : OTHERS + other[INDEX]];
        into[i] =
          LINE.shift + LINE.slope * row[BOT] * other[BOT] + traits * alike + (row[INDEX] === other[INDEX] ? own : 0);
      }
    },
    addGradient() {},
  }),
});

/** The pairs' genomes all differ, and both their sides vary. */
export function fitDiscrepancy<G>(encoding: Encoding<G>, pairs: readonly Pair<G>[]): Discrepancy<G> {
  const [bots, rough] = [pairs.map(({ bot }) => bot.latent), pairs.map(({ players }) => roughly(players).latent)];
  const [botCentre, botUnit, centre, unit] = [bots, rough].flatMap((all) => [mean(all), Math.sqrt(varianceOf(all))]);
  const noise = mean(pairs.map(({ bot }) => bot.variance)) / square(botUnit);
  const reliable = Math.max(0.2, 1 - noise);
  const slope =
    dot(
      bots.map((bot) => (bot - botCentre) / botUnit),
      rough,
    ) /
    unit /
    (pairs.length - 1) /
    reliable;

  const likeness = likenessOf(
    encoding,
    pairs.map(({ genome }) => genome),
  );
  const indexes = new Map(pairs.map(({ genome }, i) => [JSON.stringify(genome), i]));
  const rowOf = (genome: G, bot: number, isNew = false): Float64Array =>
    Float64Array.of(bot, (isNew ? undefined : indexes.get(JSON.stringify(genome))) ?? -1, ...likeness(genome));
  const rows = pairs.map(({ genome }, i) => rowOf(genome, (reliable * (bots[i] - botCentre)) / botUnit));
  /** The process is of what is left once `b` is 1. */
  const onScale = (row: Float64Array, { latent, variance }: Posterior): Posterior => ({
    latent: centre + unit * (latent + row[BOT]),
    variance: square(unit) * variance,
  });

  // Where the players' luck is unknown, it cannot be told from a design's own effect. The fit takes the two to be equal
  // in a usual row, and a prediction counts the own effect's doubt twice, which holds whichever it truly is.
  const usual = mean(pairs.map(({ games }) => 1 / (games ?? Infinity)));
  const lucks = pairs.map(({ games }) => (games === undefined ? 0 : 1 / games / usual));
  const doubtOf = (index: number): number => (usual === 0 ? 0 : index < 0 ? 1 : lucks[index] / (1 + lucks[index]));
  const widened = ({ latent, variance }: Posterior, own: number, index: number): Posterior => ({
    latent,
    variance: variance + own * doubtOf(index),
  });

  let readings = pairs.map(({ players }) => roughly(players));
  function fitAt(place: readonly number[]): { process: Process; score: number; readings: Posterior[]; own: number } {
    const sizes = place.map((at) => SIZES.least * exp(at * ln(SIZES.ratio)));
    const own = square(sizes[1]) / (usual > 0 ? 2 : 1);
    const kernel = kernelWith(square(sizes[0]), own);
    const scaled = readings.map(({ latent, variance }, i) => ({
      latent: (latent - centre) / unit - rows[i][BOT],
      variance:
        variance / square(unit) + own * lucks[i] + (reliable * square(slope) * pairs[i].bot.variance) / square(botUnit),
    }));
    const observations = scaled.map((reading, i) => ({ row: rows[i], likelihood: normal(reading), reading }));
    const process = fitProcess(kernel, startLearning(kernel), observations, { steps: 0, noiseVariance: 0 });
    const prior = sum(sizes.map((size) => ln(size / (1 + square(size / SIZES.usual)))));
    return { process, score: process.evidence() + prior, readings: scaled, own };
  }

  // A share's reading depends on what the other pairs say of it.
  const first = [SIZES.count - 4, SIZES.count - 4];
  readings = fitAt(first)
    .process.leftOut()
    .map((others, i) => pairs[i].players(onScale(rows[i], others)));

  // With many pairs only a few sizes are likely, so the grid is walked from the likeliest outwards.
  const [fits, open] = [new Map([[first.join(), { place: first, ...fitAt(first) }]]), new Set([first.join()])];
  const least = (): number => Math.max(...[...fits.values()].map(({ score }) => score)) - NEGLIGIBLE;
  while (open.size > 0) {
    const key = [...open].reduce((a, b) => (fits.get(b)!.score > fits.get(a)!.score ? b : a));
    const { place, score } = fits.get(key)!;
    if (score < least()) break;
    open.delete(key);
    for (const next of [0, 1].flatMap((axis) => [-1, 1].map((step) => place.with(axis, place[axis] + step)))) {
      if (fits.has(next.join()) || next.some((at) => at < 0 || at >= SIZES.count)) continue;
      fits.set(next.join(), { place: next, ...fitAt(next) });
      open.add(next.join());
    }
  }
  const floor = least();
  const parts = weighed([...fits.values()].filter(({ score }) => score >= floor));

  return {
    lineAt(genome) {
      const row = rowOf(genome, 0);
      const [at, above] = [row, row.with(BOT, 1)].map((own) =>
        sum(parts.map(({ weight, process }) => weight * process.latentAt(own))),
      );
      const rise = (unit * (1 + above - at)) / botUnit;
      return { shift: centre + unit * at - rise * botCentre, slope: rise };
    },
    predict(genome, bot, isNew) {
      const row = rowOf(genome, (bot - botCentre) / botUnit, isNew);
      return parts.map(({ weight, process, own }) => ({
        weight,
        ...onScale(row, widened(process.predict(row), own, row[INDEX])),
      }));
    },
    leftOut() {
      const all = parts.map(({ process }) => process.leftOut());
      // Nor may the pair weigh the sizes.
      return rows.map((row, i) =>
        weighed(
          parts.map(({ score, readings: seen, own }, at) => {
            const variance = all[at][i].variance + seen[i].variance;
            const surprise = (square(seen[i].latent - all[at][i].latent) / variance + ln(variance)) / 2;
            return { ...onScale(row, widened(all[at][i], own, -1)), score: score + surprise };
          }),
        ),
      );
    },
  };
}
