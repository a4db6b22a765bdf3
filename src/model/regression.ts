// Weighted regression with a normal prior on each coefficient: logistic for shares, linear for the rest.
import { Matrix, type CholeskyDecomposition } from 'ml-matrix';
import { clamp, dot, logistic, square, sum } from '../numeric/math.ts';
import { choleskyOf } from './cholesky.ts';

export interface Row {
  /** The first is the constant 1. */
  features: readonly number[];
  value: number;
  trials: number;
  /** How much the row counts, from 0 to 1. */
  trust: number;
}

export interface Fit {
  coefficients: number[];
  /** Their standard errors. */
  errors: number[];
}

function solve(
  rows: readonly Row[],
  weights: readonly number[],
  values: readonly number[],
  priors: readonly number[],
): [number[], CholeskyDecomposition] {
  const size = priors.length;
  const normal = priors.map(() => new Float64Array(size));
  const right = new Array<number>(size).fill(0);
  rows.forEach(({ features }, row) => {
    for (let i = 0; i < size; i++) {
      const weighted = weights[row] * features[i];
      if (weighted === 0) continue;
      const line = normal[i];
      right[i] += weighted * values[row];
      for (let j = 0; j <= i; j++) line[j] += weighted * features[j];
    }
  });
  normal.forEach((line, i) => {
    line[i] += priors[i];
    for (let j = 0; j < i; j++) normal[j][i] = line[j];
  });
  const factor = choleskyOf(normal);
  return [factor.solve(Matrix.columnVector(right)).getColumn(0), factor];
}

/** The misfit per degree of freedom, as a multiple of what the weights expect. */
function dispersionOf(
  rows: readonly Row[],
  weights: readonly number[],
  values: readonly number[],
  coefficients: readonly number[],
): number {
  const misfit = sum(rows.map(({ features }, row) => weights[row] * square(values[row] - dot(features, coefficients))));
  const evidence = sum(rows.map((row) => row.trust));
  return misfit / Math.max(evidence / 4, evidence - coefficients.length);
}

/**
 * An allocation's coordinates never move alone, so the data says nothing of raising them all, and no step will try it.
 * Variance that is the prior's alone is therefore left out, down to what each coefficient has with the others known.
 */
function errorsOf(factor: CholeskyDecomposition, priors: readonly number[], dispersion: number): number[] {
  const lower = factor.lowerTriangularMatrix.to2DArray();
  return factor
    .solve(Matrix.eye(priors.length))
    .to2DArray()
    .map((row, i) => Math.max(row[i] - dot(row.map(square), priors), 1 / dot(lower[i], lower[i])))
    .map((variance) => Math.sqrt(variance * dispersion));
}

/** Slopes are expected to be about 1 in log-odds. */
export function fitLogistic(rows: readonly Row[], size: number): Fit {
  const priors = Array.from({ length: size }, (_, i) => (i === 0 ? 0.05 : 1.5));
  let coefficients = priors.map(() => 0);
  for (let round = 1; ; round++) {
    const weights: number[] = [];
    const working = rows.map(({ features, value, trials, trust }) => {
      const latent = clamp(dot(features, coefficients), -6, 6);
      const share = logistic(latent);
      weights.push(trust * trials * share * (1 - share));
      return latent + (value - share) / (share * (1 - share));
    });
    const before = coefficients;
    const [solved, factor] = solve(rows, weights, working, priors);
    coefficients = solved;
    if (round === 6 || solved.every((value, i) => Math.abs(value - before[i]) < 0.1)) {
      return {
        coefficients,
        errors: errorsOf(factor, priors, clamp(dispersionOf(rows, weights, working, solved), 1, 20)),
      };
    }
  }
}

/** Slopes are expected to be no larger than the values' own spread. */
export function fitLinear(rows: readonly Row[], size: number): Fit {
  const trials = sum(rows.map((row) => row.trials)) / rows.length;
  const weights = rows.map((row) => (row.trust * row.trials) / trials);
  const centre =
    dot(
      weights,
      rows.map((row) => row.value),
    ) / sum(weights) || 0;
  const values = rows.map((row) => row.value - centre);
  const priors = Array.from({ length: size }, (_, i) => (i === 0 ? 1e-6 : 0.3));
  const [coefficients, factor] = solve(rows, weights, values, priors);
  const errors = errorsOf(factor, priors, dispersionOf(rows, weights, values, coefficients) || 0);
  coefficients[0] += centre;
  return { coefficients, errors };
}
