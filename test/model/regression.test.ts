// The regressions, against answers that can be worked out by hand.
import { fitLinear, fitLogistic } from '../../src/model/regression.ts';
import { near } from '../support/numbers.ts';

const row = (features, value, trials = 1, trust = 1) => ({ features: [1, ...features], value, trials, trust });
const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];

describe('linear regression', () => {
  it("shrinks an orthogonal design's slopes by n / (n + 0.3), as its prior says", () => {
    const rows = CORNERS.map(([x, y]) => row([x, y], 7 + 2 * x - 3 * y));
    const { coefficients } = fitLinear(rows, 3);
    [7, (2 * 4) / 4.3, (-3 * 4) / 4.3].forEach((expected, i) => near(coefficients[i], expected, 1e-9));
  });

  it('gives the standard error σ / √n', () => {
    // The product of the two is orthogonal to both, so it is all residual, with σ = 0.5.
    const rows = Array.from({ length: 1000 }, (_, i) => CORNERS[i % 4]).map(([x, y]) => row([x, y], x + 0.5 * x * y));
    for (const error of fitLinear(rows, 3).errors) near(error, 0.5 / Math.sqrt(1000), 1e-4);
  });

  it('weighs rows by their trials and their trust', () => {
    near(fitLinear([row([], 0, 3), row([], 8, 1), row([], 99, 5, 0)], 1).coefficients[0], 2, 1e-9);
  });
});

describe('logistic regression', () => {
  it('gives the log-odds of two groups, and their standard error', () => {
    // The groups' log-odds are -ln 4 and 0, with variances 1 / (n p (1 - p)).
    const n = 10_000;
    const { coefficients, errors } = fitLogistic([row([-1], 0.2, n), row([1], 0.5, n)], 2);
    // The fit ends at a Newton step under 0.1. That leaves about its square in a coefficient, and 5% in an error.
    near(coefficients[0], -Math.LN2, 0.01);
    near(coefficients[1], Math.LN2, 0.01);
    near(errors[1], Math.sqrt(1 / (0.16 * n) + 1 / (0.25 * n)) / 2, 8e-4);
  });

  it('stays finite where one side never wins and the other always does', () => {
    // By symmetry the latent value is 0, and the slope b solves 20 (1 - logistic(b)) = 1.5 b, which is 1.8344.
    const { coefficients } = fitLogistic([row([-1], 0, 10), row([1], 1, 10)], 2);
    near(coefficients[0], 0, 1e-9);
    near(coefficients[1], 1.8344, 0.01);
  });
});
