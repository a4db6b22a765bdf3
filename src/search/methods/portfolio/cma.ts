// The arithmetic of CMA-ES: it samples points from a normal distribution, and moves and shapes that toward the best of
// them. cma-restarts.ts applies it to genomes.
//
// Source: Hansen's tutorial (2016), with negative weights.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot, exp, ln, square, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';

export interface Cma {
  mean: number[];
  sigma: number;
  covariance: number[][];
  /** The covariance's eigenvectors, as rows, and the roots of its eigenvalues. */
  axes: number[][];
  lengths: number[];
  sigmaPath: number[];
  path: number[];
  steps: number;
}

export const usualOffspring = (size: number): number => 4 + Math.floor(3 * ln(size));

export function startCma(mean: readonly number[], sigma: number): Cma {
  const zeros = (): number[] => mean.map(() => 0);
  const eye = (): number[][] => Matrix.eye(mean.length).to2DArray();
  return {
    mean: [...mean],
    sigma,
    covariance: eye(),
    axes: eye(),
    lengths: mean.map(() => 1),
    sigmaPath: zeros(),
    path: zeros(),
    steps: 0,
  };
}

export function sampleCma({ mean, sigma, axes, lengths }: Cma, rng: Rng): number[] {
  const point = [...mean];
  axes.forEach((axis, k) => {
    const move = sigma * lengths[k] * rng.normal();
    for (let i = 0; i < point.length; i++) point[i] += move * axis[i];
  });
  return point;
}

/** Learns from the points that were sampled, best first. `pace` scales how fast they change the covariance. */
export function updateCma(cma: Cma, ranked: readonly (readonly number[])[], pace = 1): void {
  const { mean, sigma, axes, lengths, covariance } = cma;
  const n = mean.length;
  const raw = ranked.map((_, i) => ln((ranked.length + 1) / 2) - ln(i + 1));
  const [good, bad] = [raw.filter((w) => w > 0), raw.filter((w) => w < 0)];
  const effective = (weights: number[]): number => square(sum(weights)) / dot(weights, weights);
  const mu = effective(good);
  const cSigma = (mu + 2) / (n + mu + 5);
  const damping = 1 + 2 * Math.max(0, Math.sqrt((mu - 1) / (n + 1)) - 1) + cSigma;
  const cPath = (4 + mu / n) / (n + 4 + (2 * mu) / n);
  const cOne = 2 / (square(n + 1.3) + mu);
  const cMu = pace * Math.min(1 - cOne, (2 * (0.25 + mu - 2 + 1 / mu)) / (square(n + 2) + mu));
  const against = Math.min(1 + cOne / cMu, 1 + (2 * effective(bad)) / (mu + 2), (1 - cOne - cMu) / (n * cMu));
  const [allGood, allBad] = [sum(good), sum(bad)];
  const weights = raw.map((w) => (w > 0 ? w / allGood : (-against * w) / allBad));

  const moves = ranked.map((point) => point.map((x, i) => (x - mean[i]) / sigma));
  const whiten = (move: readonly number[]): number[] => axes.map((axis, k) => dot(axis, move) / lengths[k]);
  const step = mean.map((_, i) => good.reduce((total, __, k) => total + weights[k] * moves[k][i], 0));
  const white = whiten(step);
  cma.steps++;
  cma.mean = mean.map((x, i) => x + sigma * step[i]);
  cma.sigmaPath = cma.sigmaPath.map(
    (x, i) =>
      (1 - cSigma) * x +
      Math.sqrt(cSigma * (2 - cSigma) * mu) * axes.reduce((total, axis, k) => total + white[k] * axis[i], 0),
  );
  const stride = Math.sqrt(dot(cma.sigmaPath, cma.sigmaPath)) / (Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)));
  const isSteady = stride / Math.sqrt(1 - exp(2 * cma.steps * ln(1 - cSigma))) < 1.4 + 2 / (n + 1);
  cma.path = cma.path.map((x, i) => (1 - cPath) * x + (isSteady ? Math.sqrt(cPath * (2 - cPath) * mu) * step[i] : 0));
  cma.sigma = sigma * exp(Math.min(1, (cSigma / damping) * (stride - 1)));

  const kept = 1 - cOne - cMu * sum(weights) + (isSteady ? 0 : cOne * cPath * (2 - cPath));
  const scaled = weights.map((w, k) => cMu * (w >= 0 ? w : (w * n) / (sum(whiten(moves[k]).map(square)) || 1)));
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let value = kept * covariance[i][j] + cOne * cma.path[i] * cma.path[j];
      for (let k = 0; k < moves.length; k++) value += scaled[k] * moves[k][i] * moves[k][j];
      covariance[i][j] = covariance[j][i] = value;
    }
  }
  if (cma.steps % Math.ceil(0.5 / (cOne + cMu) / n) !== 0) return;
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(covariance), {
    assumeSymmetric: true,
  });
  const largest = Math.max(...realEigenvalues);
  cma.axes = eigenvectorMatrix.transpose().to2DArray();
  cma.lengths = realEigenvalues.map((value) => Math.sqrt(Math.max(value, largest * 1e-16)));
}

/** The longest axis of the cloud that it samples. */
export const spreadOf = ({ sigma, lengths }: Cma): number => sigma * Math.max(...lengths);
