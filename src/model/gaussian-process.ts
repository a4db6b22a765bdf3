// The posterior of one latent value over all genomes, given what the trials say of it at some. Each fit also takes a
// few steps in learning the kernel's parameters, from where the last fit left them.
//
// Source: Rasmussen and Williams (2006, sections 2.2, 3.6 and 5.4); the steps are Rprop's (Riedmiller and Braun 1993).

import { clamp, exp, ln, square, sum } from '../numeric/math.ts';
import { inner, inverseFactorOf, inverseOf, solveWith } from './cholesky.ts';
import type { Covariance, Kernel, Prior } from './kernel.ts';
import type { Likelihood, Posterior } from './likelihoods.ts';

export interface Observation {
  row: Float64Array;
  likelihood: Likelihood;
  /** The normal reading that stands in for its trials. A fit refines it. */
  reading: Posterior;
}

/** The kernel's parameters and, last, the logarithm of a factor on every reading's variance. */
export interface Learning {
  parameters: Float64Array;
  /** The last step of each. */
  steps: Float64Array;
}

/** The posterior at one row. */
export interface Prediction extends Posterior {
  /** The variance that will be left once the planned rows have been played. */
  left(): number;
}

export interface Predictor {
  predict(row: Float64Array): Prediction;
  /** The posterior's latent value alone, which is quicker. */
  latentAt(row: Float64Array): number;
  /** The latent value at `a` less that at `b`. */
  difference(a: Float64Array, b: Float64Array): Posterior;
  /** Notes that the row will be played, with so much noise. */
  plan(row: Float64Array, variance: number): void;
}

export interface Process extends Predictor {
  /** The logarithm of the readings' marginal likelihood, less a constant. */
  evidence(): number;
  /** By observation, its latent value as all the others predict it. */
  leftOut(): Posterior[];
  /**
   * The process of another value that is known at the same rows, and is taken to vary and scatter as this one does. It
   * shares this one's factor and variances, so it costs next to nothing (Conti and O'Hagan 2010).
   */
  alike(likelihoods: readonly Likelihood[]): Predictor;
}

const STEP = { first: 0.3, least: 0.02, most: 0.6, up: 1.3, down: 0.5 };
/** Readings that are all refined at once would overshoot, so each goes this share of the way. */
const DAMPING = 0.7;
/** Keeps the matrix invertible where a metric has no noise. */
const JITTER = 1e-8;
/** The variance of a latent value about which a reading is refined. */
const NEARLY_KNOWN = 0.1;
/** A prediction has room for so many planned rows. */
const USUAL_PLANS = 8;

export const startLearning = ({ priors }: Kernel): Learning => ({
  parameters: Float64Array.from([...priors.map(({ mean }) => mean), 0]),
  steps: new Float64Array(priors.length + 1),
});

interface Solved {
  covariance: Covariance;
  rows: Float64Array[];
  noises: number[];
  inverse: Float64Array[];
  /** By observation: its weight in a prediction. */
  weights: Float64Array;
}

function solved(kernel: Kernel, { parameters }: Learning, observations: readonly Observation[]): Solved {
  const covariance = kernel.with(parameters);
  const rows = observations.map(({ row }) => row);
  const lower = rows.map((row, i) => {
    const line = new Float64Array(i + 1);
    covariance.fill(row, rows, line, 0, i + 1);
    return line;
  });
  const factor = exp(parameters.at(-1)!);
  const noises = observations.map(({ reading }) => factor * reading.variance + JITTER);
  const inverse = inverseFactorOf(lower, noises);
  const latents = Float64Array.from(observations, ({ reading }) => reading.latent);
  return { covariance, rows, noises, inverse, weights: solveWith(inverse, latents) };
}

/** What all other observations say of one's latent value. `precision` is its entry in the covariance's inverse. */
const othersOf = ({ latent }: Posterior, weight: number, precision: number, noise: number): Posterior => ({
  latent: latent - weight / precision,
  variance: Math.max(1 / precision - noise, JITTER),
});

function refine(observation: Observation, weight: number, precision: number, noise: number): void {
  const { latent, variance } = observation.reading;
  const others = othersOf(observation.reading, weight, precision, noise);
  const next = observation.likelihood(others, latent - weight * noise);
  const [old, fresh] = [(1 - DAMPING) / (variance + JITTER), DAMPING / (next.variance + JITTER)];
  observation.reading = {
    latent: (old * latent + fresh * next.latent) / (old + fresh),
    variance: Math.max(0, 1 / (old + fresh) - JITTER),
  };
}

/** One step up the marginal likelihood and the priors, and one refinement of every reading. */
function learn(kernel: Kernel, learning: Learning, observations: readonly Observation[], noisePrior: Prior): void {
  const { parameters, steps } = learning;
  const { covariance, rows, noises, inverse, weights } = solved(kernel, learning, observations);
  const gradient = new Float64Array(parameters.length);
  inverseOf(inverse).forEach((line, i) => {
    refine(observations[i], weights[i], line[i], noises[i]);
    for (let j = 0; j <= i; j++) line[j] = weights[i] * weights[j] - line[j];
    line[i] /= 2;
    covariance.addGradient(rows[i], rows, line, gradient);
    gradient[gradient.length - 1] += line[i] * noises[i];
  });
  [...kernel.priors, noisePrior].forEach(({ mean, variance }, i) => {
    const slope = gradient[i] + (mean - parameters[i]) / variance;
    const size = Math.abs(steps[i]) * (slope * steps[i] > 0 ? STEP.up : STEP.down) || STEP.first;
    // No step goes past where the prior alone would stop it.
    steps[i] = Math.sign(slope) * clamp(size, STEP.least, STEP.most) || 0;
    parameters[i] =
      variance > 0 ? parameters[i] + (clamp(slope * variance, -Math.abs(steps[i]), Math.abs(steps[i])) || 0) : mean;
  });
}

/** `noiseVariance` is the prior variance of the logarithm of the readings' variances: 0 where those are known. */
export function fitProcess(
  kernel: Kernel,
  learning: Learning,
  observations: readonly Observation[],
  { steps, noiseVariance }: { steps: number; noiseVariance: number },
): Process {
  for (let step = 0; step < steps; step++) learn(kernel, learning, observations, { mean: 0, variance: noiseVariance });
  const { covariance, rows, noises, inverse, weights } = solved(kernel, learning, observations);
  const [played, one] = [rows.length, new Float64Array(1)];
  const between = (a: Float64Array, b: Float64Array): number => (covariance.fill(a, [b], one, 0, 1), one[0]);
  function covariancesOf(row: Float64Array, count = played, room = 0): Float64Array {
    const all = new Float64Array(count + room);
    covariance.fill(row, rows, all, 0, count);
    return all;
  }

  /** The part of a variance that the rows from `from` up to `to` explain, given its covariances with them. */
  function explained(covariances: Float64Array, from: number, to: number): number {
    let total = 0;
    for (let i = from; i < to; i++) total += square(inner(inverse[i], covariances));
    return total;
  }

  /** Those that are `alike` ask for the same row one after another. */
  let last: { row: Float64Array; all: Float64Array; prediction?: Prediction } | undefined;
  const seenFrom = (row: Float64Array): NonNullable<typeof last> =>
    last?.row === row ? last : (last = { row, all: covariancesOf(row, played, USUAL_PLANS) });

  function predict(row: Float64Array): Prediction {
    let [{ all }, seen] = [seenFrom(row), played];
    const variance = Math.max(between(row, row) - explained(all, 0, played), JITTER);
    let rest = variance;
    function left(): number {
      if (all.length < rows.length) all = covariancesOf(row, seen, rows.length);
      covariance.fill(row, rows, all, seen, rows.length);
      rest = Math.max(rest - explained(all, seen, rows.length), JITTER);
      seen = rows.length;
      return rest;
    }
    return { latent: inner(weights, all), variance, left };
  }

  const readWith = (own: Float64Array): Omit<Predictor, 'plan'> => ({
    latentAt: (row) => inner(own, seenFrom(row).all),
    difference(a, b) {
      const theirs = covariancesOf(b);
      const gaps = covariancesOf(a).map((mine, i) => mine - theirs[i]);
      const prior = between(a, a) + between(b, b) - 2 * between(a, b);
      return { latent: inner(own, gaps), variance: Math.max(0, prior - explained(gaps, 0, played)) };
    },
    predict(row) {
      const seen = seenFrom(row);
      seen.prediction ??= predict(row);
      return own === weights ? seen.prediction : { ...seen.prediction, latent: inner(own, seen.all) };
    },
  });

  return {
    ...readWith(weights),
    evidence: () => sum(observations.map(({ reading }, i) => ln(inverse[i][i]) - (weights[i] * reading.latent) / 2)),
    leftOut: () =>
      observations.map(({ reading }, i) => {
        const precision = sum(inverse.slice(i, played).map((line) => square(line[i])));
        return othersOf(reading, weights[i], precision, noises[i]);
      }),
    alike(likelihoods) {
      const factor = inverse.slice(0, played);
      const first = Float64Array.from(likelihoods, (of, i) => of({ ...observations[i].reading, variance: 1 }).latent);
      const refined = solveWith(factor, first).map((weight, i) => {
        const latent = first[i] - weight * noises[i];
        return likelihoods[i]({ latent, variance: NEARLY_KNOWN }, latent).latent;
      });
      return { ...readWith(solveWith(factor, refined)), plan() {} };
    },
    plan(row, variance) {
      const all = covariancesOf(row, rows.length);
      const whitened = all.map((_, i) => inner(inverse[i], all));
      const root = Math.sqrt(Math.max(between(row, row) - inner(whitened, whitened), 0) + variance + JITTER);
      const line = new Float64Array(rows.push(row));
      inverse.forEach((other, i) => {
        for (let j = 0; j <= i; j++) line[j] -= (whitened[i] * other[j]) / root;
      });
      line[line.length - 1] = 1 / root;
      inverse.push(line);
    },
  };
}
