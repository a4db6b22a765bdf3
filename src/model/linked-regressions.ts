// Bayesian linear regressions whose weights are partly shared. Each weight is a signed sum of shared ones, plus a part
// of its own. The own parts are integrated out one regression at a time, so the work grows only linearly with their
// number.
import { square } from '../numeric/math.ts';
import { inner, inverseFactorOf, solveInPlace, solveWith } from './cholesky.ts';

export type Link = readonly [shared: number, sign: number];

export interface Regression {
  /** `precision` is one over the target's variance. */
  readings: readonly { row: Float64Array; target: number; precision: number }[];
  /** By weight: the prior variance of its own part, and the shared weights in it. */
  priors: readonly number[];
  links: readonly (readonly Link[])[];
}

export interface Fitted {
  weights: Float64Array;
  /** Of a prediction, given the shared weights. */
  varianceAt(row: Float64Array): number;
}

const triangle = (size: number): Float64Array[] => Array.from({ length: size }, (_, i) => new Float64Array(i + 1));

function covarianceOf(inverse: readonly Float64Array[], i: number, j: number): number {
  let total = 0;
  for (let k = Math.max(i, j); k < inverse.length; k++) total += inverse[k][i] * inverse[k][j];
  return total;
}

function factored({ readings, priors }: Regression): { inverse: Float64Array[]; pull: Float64Array } {
  const [lower, pull] = [triangle(priors.length), new Float64Array(priors.length)];
  readings.forEach(({ row, target, precision }) => {
    for (let i = 0; i < row.length; i++) {
      if (row[i] === 0) continue;
      const line = lower[i];
      const weighted = precision * row[i];
      pull[i] += weighted * target;
      for (let j = 0; j <= i; j++) line[j] += weighted * row[j];
    }
  });
  return {
    inverse: inverseFactorOf(
      lower,
      priors.map((prior) => 1 / prior),
    ),
    pull,
  };
}

/** `sharedPriors` are the prior variances of the shared weights. */
export function fitLinked(regressions: readonly Regression[], sharedPriors: readonly number[]): Fitted[] {
  const factors = regressions.map(factored);
  const [lower, pull] = [triangle(sharedPriors.length), new Float64Array(sharedPriors.length)];
  regressions.forEach(({ links, priors }, at) => {
    const { inverse } = factors[at];
    const alone = solveWith(inverse, factors[at].pull);
    for (let i = 0; i < links.length; i++) {
      for (const [shared, sign] of links[i]) pull[shared] += (sign * alone[i]) / priors[i];
      for (let j = 0; j <= i; j++) {
        const precision = ((i === j ? 1 : 0) - covarianceOf(inverse, i, j) / priors[j]) / priors[i];
        for (const a of links[i]) {
          for (const b of links[j]) {
            // Only the lower half is kept, so each term stands for its mirror image too.
            if (b[0] <= a[0]) lower[a[0]][b[0]] += a[1] * b[1] * precision;
            if (b[0] >= a[0] && i !== j) lower[b[0]][a[0]] += a[1] * b[1] * precision;
          }
        }
      }
    }
  });
  const shared = solveInPlace(
    lower,
    sharedPriors.map((prior) => 1 / prior),
    pull,
  );
  return regressions.map(({ links, priors }, at) => {
    const { inverse, pull: own } = factors[at];
    const meanOf = (i: number): number => links[i].reduce((all, [j, sign]) => all + sign * shared[j], 0);
    return {
      weights: solveWith(
        inverse,
        own.map((value, i) => value + meanOf(i) / priors[i]),
      ),
      varianceAt: (row) => inverse.reduce((all, line) => all + square(inner(line, row)), 0),
    };
  });
}
