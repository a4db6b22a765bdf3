// CMA-ES, against what Hansen's tutorial (2016) gives.
import assert from 'node:assert/strict';
import { createRng } from 'ga-run';
import { sampleCma, startCma, updateCma, usualOffspring } from '../../src/search/methods/portfolio/cma.ts';
import { near } from '../support/numbers.ts';
import { total } from '../support/problems.ts';

function minimize(cma, cost, steps, rng = createRng(1)) {
  for (let step = 0; step < steps; step++) {
    const points = Array.from({ length: usualOffspring(cma.mean.length) }, () => sampleCma(cma, rng));
    updateCma(
      cma,
      points.sort((a, b) => cost(a) - cost(b)),
    );
  }
  return cma;
}

describe('CMA-ES', () => {
  it('has 4 + ⌊3 ln n⌋ offspring', () => {
    assert.deepEqual([1, 2, 10, 100].map(usualOffspring), [4, 6, 10, 17]);
  });

  it("takes the tutorial's first step", () => {
    // Of four points the best two count, by ln 2.5 and ln 1.25: weights 0.80416 and 0.19584, and μ_eff 1.45979.
    const cma = startCma([0, 0], 2);
    updateCma(cma, [
      [2, 0],
      [0, 2],
      [-2, 0],
      [0, -2],
    ]);
    near(cma.mean[0], 2 * 0.80416, 1e-4);
    near(cma.mean[1], 2 * 0.19584, 1e-4);
    // c_σ is 0.40897, so the path's length is √(c_σ (2 - c_σ)) = 0.80665, against 1.25427 expected; d_σ is 1.40897.
    near(Math.hypot(...cma.sigmaPath), 0.80665, 1e-4);
    near(cma.sigma, 2 * Math.exp((0.40897 / 1.40897) * (0.80665 / 1.25427 - 1)), 1e-4);
  });

  it("learns a covariance in proportion to the inverse of a rotated ellipse's Hessian", () => {
    // The Hessian is in proportion to [[101, -99], [-99, 101]], so the correlation is 99 / 101.
    const correlations = Array.from({ length: 21 }, (_, seed) => {
      const cost = ([x, y]) => (x + y) ** 2 + 100 * (x - y) ** 2;
      const { covariance } = minimize(startCma([1, 0], 0.5), cost, 80, createRng(seed));
      return covariance[0][1] / Math.sqrt(covariance[0][0] * covariance[1][1]);
    });
    near(correlations.sort()[10], 99 / 101, 0.01);
  });

  it('gains ten digits on a sphere of 10 dimensions in 2,000 trials', () => {
    const sphere = (point) => total(point.map((x) => x * x));
    assert.ok(sphere(minimize(startCma(new Array(10).fill(1), 0.5), sphere, 200).mean) < 1e-9);
  });

  it('goes the same way for any rising function of the cost', () => {
    const cost = ([x, y]) => Math.abs(x) + 3 * y * y;
    const [plain, bent] = [cost, (point) => Math.cbrt(cost(point))].map((one) =>
      minimize(startCma([1, 1], 1), one, 20),
    );
    assert.deepEqual(plain, bent);
  });
});
