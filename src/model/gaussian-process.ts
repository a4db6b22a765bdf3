// A Gaussian process (Rasmussen and Williams 2006) over a few well-tried genomes, around a local model's slopes. It
// lets neighbours share their trials where a response is smooth, and notices where the game rounds its inputs.
import { clamp, dot, exp, ln, logit, square, sum } from '../numeric/math.ts';
import { choleskyOf } from './cholesky.ts';
import { reachOf, type Model, type Probe } from './local-model.ts';
import type { Posterior } from './response.ts';

interface Shape {
  /** Hidden steps that a coordinate has, as a share of its range. */
  stair: number;
  /** The share of a response's reach by which it bends away from its slopes within one radius. */
  bend: number;
  /** The log of its prior odds. */
  odds: number;
}

// Steps get long odds: real ones show soon, and fear of steps that are not there forbids the small moves that finish a
// search. For the same reason, slopes that were simply wrong need a smooth shape that explains them.
const SHAPES: Shape[] = [
  { stair: 0, bend: 0.3, odds: 0 },
  { stair: 0, bend: 1.2, odds: -1.5 },
  { stair: 0, bend: 4, odds: -4 },
  { stair: 0.012, bend: 0.3, odds: -4 },
  { stair: 0.05, bend: 0.3, odds: -2.5 },
  { stair: 0.15, bend: 0.3, odds: -5 },
];

interface Process {
  evidence: number;
  predict(at: readonly number[]): Posterior;
}

function processOf(model: Model, a: number, points: readonly Probe[], shape: Shape): Process {
  const { stair } = shape;
  const { isShare, noise, unit } = model.responses[a];
  const [slopes, errors] = [model.slopes[a], model.errors[a]];
  const origin = points[0].at;
  const bend = square((shape.bend * reachOf(model, slopes)) / Math.sqrt(slopes.length));
  const prior = (at: readonly number[]): number =>
    model.latents[a] + sum(at.map((x, i) => slopes[i] * (x - origin[i])));

  function covariance(x: readonly number[], y: readonly number[]): number {
    let shared = square(3 * unit + noise / 4);
    let distance = 0;
    for (let i = 0; i < x.length; i++) {
      const gap = Math.abs(x[i] - y[i]);
      distance += square(gap / model.radii[i]);
      shared += square(errors[i]) * (x[i] - origin[i]) * (y[i] - origin[i]);
      // Rounding to a step h leaves an error of variance h²/12, which two values share while they are near.
      if (stair > 0) shared += (square(slopes[i] * stair) / 12) * square(Math.max(0, 1 - (3 * gap) / stair));
    }
    return shared + (4 * bend) / (1 + distance / 8);
  }

  const seen = points.flatMap(({ at, readings: { [a]: reading } }) => {
    if (!reading) return [];
    const { value, n } = reading;
    const share = clamp((value * n + 0.5) / (n + 1), 1e-6, 1 - 1e-6);
    const variance = isShare ? 1 / (n * share * (1 - share)) : square(noise) / n;
    return [
      {
        at,
        surprise: (isShare ? logit(share) : value) - prior(at),
        variance: variance + square((unit + noise) / 1000),
      },
    ];
  });
  if (seen.length === 0) return { evidence: 0, predict: (at) => ({ latent: prior(at), variance: covariance(at, at) }) };

  const matrix = seen.map((one, i) =>
    seen.map((other, j) => (j > i ? 0 : covariance(one.at, other.at)) + (i === j ? one.variance : 0)),
  );
  matrix.forEach((row, i) => row.forEach((_, j) => j > i && (row[j] = matrix[j][i])));
  const lower = choleskyOf(matrix).lowerTriangularMatrix.to2DArray();
  const whiten = (values: readonly number[]): number[] => {
    const result: number[] = [];
    values.forEach((value, i) => result.push((value - dot(result, lower[i])) / lower[i][i]));
    return result;
  };
  const surprises = whiten(seen.map((one) => one.surprise));
  return {
    evidence: -dot(surprises, surprises) / 2 - sum(lower.map((row, i) => ln(row[i]))),
    predict(at) {
      const links = whiten(seen.map((one) => covariance(one.at, at)));
      return {
        latent: prior(at) + dot(links, surprises),
        variance: Math.max(0, covariance(at, at) - dot(links, links)),
      };
    },
  };
}

export interface Surface {
  /** By response. */
  predict(at: readonly number[]): Posterior[];
  /** The expected size of the coordinates' hidden steps. */
  stair: number;
}

export function fitSurface(model: Model, points: readonly Probe[]): Surface {
  const bands = [...model.responses.keys()].filter((a) => model.responses[a].weight > 0);
  const views = SHAPES.map((shape) => {
    const { stair, odds } = shape;
    const processes = new Map(bands.map((a) => [a, processOf(model, a, points, shape)]));
    return { stair, processes, evidence: odds + sum([...processes.values()].map((process) => process.evidence)) };
  });
  const top = Math.max(...views.map((view) => view.evidence));
  const likely = views.filter((view) => !(view.evidence < top - 5));
  const odds = likely.map((view) => exp(view.evidence - top) || 1);
  const chances = odds.map((one) => one / sum(odds));
  return {
    stair: dot(
      chances,
      likely.map((view) => view.stair),
    ),
    predict: (at) =>
      model.responses.map(({ weight }, a) => {
        if (weight === 0) return { latent: 0, variance: 0 };
        const posteriors = likely.map((view) => view.processes.get(a)!.predict(at));
        const latent = dot(
          chances,
          posteriors.map((posterior) => posterior.latent),
        );
        return {
          latent,
          variance: dot(
            chances,
            posteriors.map((posterior) => posterior.variance + square(posterior.latent - latent)),
          ),
        };
      }),
  };
}
