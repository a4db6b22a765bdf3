// How alike the model expects two genomes' results to be, before any trial. A result is a constant, plus a slope and a
// bend for each trait, plus a smooth part in which the traits act together, plus a rough part for breakpoints. How
// large each part is, and how relevant each trait, is learnt from the trials.
//
// Source: Rasmussen and Williams (2006, chapter 4); the lengths grow with the root of the traits as in Hvarfner and
// others (2024). The priors move the benchmark suite `gym`.

import { exp, ln } from '../numeric/math.ts';
import type { Feature } from './encoding.ts';

/** The places of the parameters, which are all logarithms. Each trait's relevance follows them. */
const [SLOPES, BENDS, SMOOTH, ROUGH, CLOSENESS, OWN] = [0, 1, 2, 3, 4, 5];

/** A normal prior on a parameter. */
export interface Prior {
  mean: number;
  variance: number;
}

export const around = (value: number, variance: number): Prior => ({ mean: ln(value), variance });

/** A game whose genes have steps or choices counts in whole things, and so has larger breakpoints. */
const priorsFor = (isWhole: boolean): Prior[] => [
  around(5, 3),
  around(1, 2),
  around(2, 1.5),
  around(isWhole ? 0.15 : 0.03, 2),
  around(15, 1),
  around(isWhole ? 0.015 : 0.0005, 6),
];
const RELEVANCE_VARIANCE = 3;
const CONSTANT = 9;
/** The squared distance between two options of a choice, where a number's range is 1 long. */
const OTHER_OPTION = 0.8;
/** One over the square of a bend's length. */
const BEND_CLOSENESS = 6;
/** One over the variance of a number that lies anywhere in its range. */
const PER_RANGE = 12;

export interface Kernel {
  priors: Prior[];
  with(parameters: Float64Array): Covariance;
}

export interface Covariance {
  /** Writes the row's covariance with each of the `others` from `from` up to `to`, at its place. */
  fill(row: Float64Array, others: readonly Float64Array[], into: Float64Array, from: number, to: number): void;
  /** For each factor, adds so many times the derivatives of the covariance with that one of the `others`. */
  addGradient(row: Float64Array, others: readonly Float64Array[], factors: Float64Array, gradient: Float64Array): void;
}

/** By feature. The numbers come first. */
interface Weights {
  places: Int32Array;
  numbers: number;
  whole: Float64Array;
  /** A bend is as large as a whole trait's, so the features of one trait share it. */
  bends: Float64Array;
}

const bendAt = (squaredGap: number): number => 1 / (1 + squaredGap * BEND_CLOSENESS);

/** What `compare` found: the slopes' part, the bends' part, and the squared distance. */
const sums = new Float64Array(3);

/** The model's inner loop. */
function compare({ places, numbers, whole, bends }: Weights, a: Float64Array, b: Float64Array): void {
  let straight = 0;
  let bent = 0;
  let distance = 0;
  for (let i = 0; i < numbers; i++) {
    const x = a[places[i]];
    const y = b[places[i]];
    const gap = (x - y) * (x - y);
    straight += whole[i] * x * y;
    bent += bends[i] * bendAt(gap);
    distance += whole[i] * gap;
  }
  straight *= PER_RANGE;
  for (let i = numbers; i < places.length; i++) {
    const isSame = +(a[places[i]] === b[places[i]]);
    straight += whole[i] * isSame;
    distance += whole[i] * (1 - isSame) * OTHER_OPTION;
  }
  sums[0] = straight;
  sums[1] = bent;
  sums[2] = distance;
}

function covarianceOf(weights: Weights, owners: Int32Array, sizes: Float64Array): Covariance {
  const { places, numbers, whole, bends } = weights;
  return {
    fill(row, others, into, from, to) {
      for (let i = from; i < to; i++) {
        compare(weights, row, others[i]);
        const squared = sizes[CLOSENESS] * sums[2];
        const r = Math.sqrt(squared);
        // Matérn's functions of smoothness 5/2 and 1/2.
        const together = exp(-r) * (sizes[SMOOTH] * (1 + r + squared / 3) + sizes[ROUGH]);
        into[i] = CONSTANT + sizes[SLOPES] * sums[0] + sizes[BENDS] * sums[1] + together + (r === 0 ? sizes[OWN] : 0);
      }
    },
    addGradient(a, others, factors, gradient) {
      for (let j = 0; j < factors.length; j++) {
        const b = others[j];
        compare(weights, a, b);
        const squared = sizes[CLOSENESS] * sums[2];
        const r = Math.sqrt(squared);
        const fall = factors[j] * exp(-r);
        const bySlope = factors[j] * sizes[SLOPES];
        const byBend = factors[j] * sizes[BENDS];
        const byDistance =
          r > 0 ? -fall * sizes[CLOSENESS] * ((sizes[SMOOTH] * (1 + r)) / 6 + sizes[ROUGH] / (2 * r)) : 0;
        gradient[SLOPES] += bySlope * sums[0];
        gradient[BENDS] += byBend * sums[1];
        gradient[SMOOTH] += fall * sizes[SMOOTH] * (1 + r + squared / 3);
        gradient[ROUGH] += fall * sizes[ROUGH];
        gradient[CLOSENESS] += byDistance * sums[2];
        if (r === 0) gradient[OWN] += factors[j] * sizes[OWN];
        for (let i = 0; i < numbers; i++) {
          const x = a[places[i]];
          const y = b[places[i]];
          const gap = (x - y) * (x - y);
          gradient[owners[i]] +=
            whole[i] * (bySlope * PER_RANGE * x * y + byDistance * gap) + byBend * bends[i] * bendAt(gap);
        }
        for (let i = numbers; i < places.length; i++)
          gradient[owners[i]] += whole[i] * (a[places[i]] === b[places[i]] ? bySlope : byDistance * OTHER_OPTION);
      }
    },
  };
}

/** Before any learning, and with no effect of a genome's own. */
export const usualCovariance = (kernel: Kernel): Covariance =>
  kernel.with(Float64Array.from(kernel.priors, ({ mean }, at) => (at === OWN ? -Infinity : mean)));

/** `unusual` has the priors on the relevance of traits that are no part of the genome. */
export function kernelOf(features: readonly Feature[], unusual: ReadonlyMap<string, Prior>): Kernel {
  const traits = [...new Set(features.map(({ trait }) => trait))];
  const sizes = priorsFor(features.some(({ isWhole }) => isWhole));
  const indexes = new Map(traits.map((trait, i) => [trait, sizes.length + i]));
  const used = [...features.keys()];
  const places = Int32Array.from(used.sort((a, b) => Number(features[a].isLabel) - Number(features[b].isLabel)));
  const numbers = used.filter((at) => !features[at].isLabel).length;
  const owners = places.map((at) => indexes.get(features[at].trait)!);
  const counts = new Float64Array(sizes.length + traits.length);
  for (const owner of owners) counts[owner]++;
  return {
    priors: [...sizes, ...traits.map((trait) => unusual.get(trait) ?? around(1, RELEVANCE_VARIANCE))],
    with(parameters) {
      const values = parameters.map(exp);
      const whole = Float64Array.from(owners, (owner) => values[owner] / traits.length);
      const bends = whole.map((weight, i) => weight / counts[owners[i]]);
      return covarianceOf({ places, numbers, whole, bends }, owners, values);
    },
  };
}
