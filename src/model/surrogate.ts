// A model of one response over all genomes: a Gaussian process that is fitted to numbers, or to wins and losses. Each
// fit also takes one step in learning the game's shape, so a search passes that from round to round.
//
// Source: Rasmussen and Williams (2006); the update of the sizes is MacKay's (1992), with a prior.
import { clamp, dot } from '../numeric/math.ts';
import { inverseFactorOf } from './cholesky.ts';
import {
  bendOf,
  BENDS,
  OWN,
  covarianceOf,
  normalized,
  PARTS,
  SLOPES,
  STAIRS,
  WIDE,
  NARROW,
  writeParts,
  type Place,
  type Shape,
} from './covariance.ts';
import type { Posterior } from './response.ts';
import { asReading, LEAST_PRECISION, ownReading, type Wins } from './wins.ts';

export interface Evidence extends Place {
  /** With `wins`, the last fit's stand-in for them, which this fit renews. */
  reading?: Posterior;
  wins?: Wins;
}

export interface Surrogate {
  /** `isSmooth` leaves out the stairs, which trap a search for the highest latent value. */
  predict(place: Place, isSmooth?: boolean): Posterior;
  /** Without the stairs, for slopes. It is quicker too. */
  trend(place: Place): number;
}

/** How many measured effects the usual shape counts for, in each part and in each feature's relevance. */
const FIRMNESS = { sizes: [2, 2, 2, 1, 2, 1, 0.5, 0.5, 1], relevance: 2 };

/** A game may well lack these parts, so the usual shape holds them up only half as far. */
const OPTIONAL = [BENDS, WIDE, NARROW];

const NOTHING: Posterior = { latent: 0, variance: 1 / LEAST_PRECISION };

interface Solution {
  /** The inverse of the covariance's Cholesky factor, by rows. */
  whitening: Float64Array[];
  /** The diagonal of the covariance's inverse. */
  diagonal: Float64Array;
  weights: Float64Array;
}

function solve(prior: readonly Float64Array[], evidence: readonly Evidence[]): Solution {
  const whitening = inverseFactorOf(
    prior,
    evidence.map(({ reading = NOTHING }, i) => reading.variance + 1e-9 * prior[i][i]),
  );
  const surprises = Float64Array.from(evidence, ({ reading = NOTHING, shared = 0 }) => reading.latent - shared);
  const [diagonal, weights] = [new Float64Array(prior.length), new Float64Array(prior.length)];
  for (const row of whitening) {
    const white = dot(row, surprises);
    for (let j = 0; j < row.length; j++) {
      diagonal[j] += row[j] * row[j];
      weights[j] += row[j] * white;
    }
  }
  return { whitening, diagonal, weights };
}

/** Renews each stand-in, from what all the other evidence says of its place. */
function renewReadings(evidence: readonly Evidence[], { diagonal, weights }: Solution): void {
  evidence.forEach((one, i) => {
    if (!one.wins) return;
    const old = one.reading ?? NOTHING;
    const others = {
      latent: old.latent - weights[i] / diagonal[i],
      variance: Math.max(1e-6, 1 / diagonal[i] - old.variance),
    };
    const { latent, variance } = asReading(one.wins, others);
    // All are renewed at once, and those that lean on each other would overshoot.
    const kept = one.reading && others.variance > 0.5 ? 0.3 : 0;
    const precision = Math.max(LEAST_PRECISION, kept / old.variance + (1 - kept) / variance);
    const pull = (kept * old.latent) / old.variance + ((1 - kept) * latent) / variance;
    one.reading = { latent: pull / precision, variance: 1 / precision };
  });
}

/** Each part grows where it explains more than its share of the evidence, and else shrinks. */
function nextShape(
  { sizes, relevance, stairs }: Shape,
  usual: Shape,
  evidence: readonly Evidence[],
  parts: Float64Array,
  { whitening, weights }: Solution,
): Shape {
  const size = PARTS + relevance.length;
  const [explained, freedom] = [new Float64Array(size), new Float64Array(size)];
  const inverse = new Float64Array(evidence.length);
  for (let i = 0, from = 0; i < evidence.length; i++) {
    inverse.fill(0);
    for (let k = i; k < evidence.length; k++) {
      const row = whitening[k];
      for (let j = 0; j <= i; j++) inverse[j] += row[i] * row[j];
    }
    for (let j = 0; j <= i; j++, from += PARTS) {
      const times = i === j ? 1 : 2;
      const [fit, free] = [times * weights[i] * weights[j], times * inverse[j]];
      for (let part = 0; part < PARTS; part++) {
        explained[part] += fit * parts[from + part];
        freedom[part] += free * parts[from + part];
      }
      const [x, y] = [evidence[i].at, evidence[j].at];
      for (let f = 0; f < x.length; f++) {
        const own = sizes[SLOPES] * x[f] * y[f] + sizes[BENDS] * bendOf(x[f] - y[f]);
        explained[PARTS + f] += fit * own;
        freedom[PARTS + f] += free * own;
      }
    }
  }
  const next = (now: number, i: number, expected: number, firmness: number): number =>
    clamp((now * now * explained[i] + firmness * expected) / (now * freedom[i] + firmness), now / 5, now * 5) || now;
  return {
    sizes: sizes.map((now, part) => {
      const expected = usual.sizes[part];
      const isLacking = now < expected && OPTIONAL.includes(part);
      return next(now, part, isLacking ? Math.sqrt(now * expected) : expected, FIRMNESS.sizes[part]);
    }),
    relevance: normalized(relevance.map((now, f) => next(now, PARTS + f, 1, FIRMNESS.relevance))),
    stairs,
  };
}

/** Gives the model, and the shape for the next fit. */
export function fitSurrogate(evidence: readonly Evidence[], shape: Shape, usual: Shape): [Surrogate, Shape] {
  const { sizes } = shape;
  const count = evidence.length;
  const parts = new Float64Array((PARTS * count * (count + 1)) / 2);
  let from = 0;
  const prior = evidence.map((one, i) => {
    const row = new Float64Array(i + 1);
    for (let j = 0; j <= i; j++, from += PARTS) {
      writeParts(shape, one, evidence[j], parts, from);
      row[j] = covarianceOf(sizes, parts, from);
    }
    return row;
  });

  for (const one of evidence) one.reading = (one.wins && ownReading(one.wins)) ?? one.reading;
  const hasNew = evidence.some(({ wins, reading }) => wins && !reading);
  let solution = solve(prior, evidence);
  for (let sweeps = hasNew ? (count < 60 ? 3 : 1) : 0; sweeps > 0; sweeps--) {
    renewReadings(evidence, solution);
    solution = solve(prior, evidence);
  }
  const { whitening, weights } = solution;
  renewReadings(evidence, solution);

  const [pair, links] = [new Float64Array(PARTS), new Float64Array(count)];
  const smooth = sizes.with(STAIRS, 0).with(OWN, 0);
  function latentAt(place: Place, using: readonly number[]): number {
    for (let i = 0; i < count; i++) {
      writeParts(shape, place, evidence[i], pair, 0);
      links[i] = covarianceOf(using, pair, 0);
    }
    return (place.shared ?? 0) + dot(links, weights);
  }
  const surrogate: Surrogate = {
    trend: (place) => latentAt(place, smooth),
    predict(place, isSmooth) {
      const using = isSmooth ? smooth : sizes;
      const latent = latentAt(place, using);
      writeParts(shape, place, place, pair, 0);
      let variance = covarianceOf(using, pair, 0);
      for (const row of whitening) {
        let white = 0;
        for (let j = 0; j < row.length; j++) white += row[j] * links[j];
        variance -= white * white;
      }
      return { latent, variance: Math.max(0, variance) };
    },
  };
  // Trials that all ended alike would only teach that nothing matters.
  const areAlike = [0, 1].some((share) => evidence.every(({ wins }) => wins && wins.wins === share * wins.trials));
  return [surrogate, areAlike ? shape : nextShape(shape, usual, evidence, parts, solution)];
}
