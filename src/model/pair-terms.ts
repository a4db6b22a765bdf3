// What two numbers do together beyond what each does alone: a term for each pair's product, by Bayesian regression.
// It is solved over the readings and not over the pairs, which may be thousands.
import { dot, exp, mean, square, sum } from '../numeric/math.ts';
import { inner } from './cholesky.ts';
import type { Posterior } from './likelihoods.ts';
import { whitened } from './whitening.ts';

/** `latent` is what the numbers' own effects leave unexplained. */
export interface Leftover extends Posterior {
  /** How far each number moved, from -1 to 1. */
  moves: readonly number[];
}

export interface PairTerms {
  /** The largest. */
  pairs: (Posterior & { first: number; second: number })[];
  /** The variance of any other pair's term. */
  otherVariance: number;
  /** The variance of what no term explains, such as a breakpoint that two numbers move. */
  misfitVariance: number;
}

const MOST_PAIRS = 21;
/** A term's variance, as a multiple of the leftovers' mean square. */
const SIZES = [0.001, 0.008, 0.06, 0.5, 2];
/** The same for the misfit. */
const MISFITS = [0, 0.03, 0.15, 0.5, 1];

/** `ownVariance` is the variance of one number's own effect, whose errors must not be taken for pairs. */
export function fitPairTerms(seen: readonly Leftover[], ownVariance: number): PairTerms {
  const scale = mean(seen.map(({ latent }) => square(latent)));
  if (!(scale > 0)) return { pairs: [], otherVariance: 0, misfitVariance: 0 };
  const squares = seen.map(({ moves }) => moves.map(square));
  const singles = seen.map(({ moves }, i) => seen.slice(0, i + 1).map((other) => dot(moves, other.moves)));
  const doubles = singles.map((row, i) => row.map((single, j) => (square(single) - dot(squares[i], squares[j])) / 2));
  const grid = SIZES.flatMap((size) => MISFITS.map((misfit) => [size * scale, misfit * scale]));
  const fits = grid.map(([size, misfit]) => {
    const lower = doubles.map((row, i) =>
      Float64Array.from(row, (x, j) => size * x + ownVariance * (1 + singles[i][j]) + (i === j ? misfit : 0)),
    );
    return { size, misfit, ...whitened(lower, seen) };
  });
  const best = fits.reduce((a, b) => (b.evidence > a.evidence ? b : a));
  const weights = fits.map(({ evidence }) => exp(evidence - best.evidence));
  const average = (values: number[]): number => dot(weights, values) / sum(weights);

  const products = (first: number, second: number): number[] => seen.map(({ moves }) => moves[first] * moves[second]);
  const surprises = seen.map(({ latent, variance }) => latent / (variance + scale / 100));
  const pairs = seen[0].moves
    .flatMap((_, second) => Array.from({ length: second }, (_, first) => ({ first, second })))
    .map((pair) => ({ ...pair, sign: Math.abs(dot(products(pair.first, pair.second), surprises)) }))
    .filter(({ sign }) => sign > 0)
    .sort((a, b) => b.sign - a.sign)
    .slice(0, MOST_PAIRS)
    .map(({ first, second }) => {
      const each = fits.map(({ size, whiten, white }) => {
        const link = whiten(products(first, second).map((product) => size * product));
        return { latent: inner(link, white), variance: Math.max(0, size - inner(link, link)) };
      });
      const latent = average(each.map((one) => one.latent));
      return {
        first,
        second,
        latent,
        variance: average(each.map((one) => one.variance + square(one.latent - latent))),
      };
    });
  return {
    pairs,
    otherVariance: average(fits.map(({ size }) => size)),
    misfitVariance: average(fits.map(({ misfit }) => misfit)),
  };
}
