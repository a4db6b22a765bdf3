// Whether one choice of settings beats another. The gains of the one over the other have a row for each point that they
// are compared at, and a column for each seed. Every point has the same seeds, so only the columns are independent.
import type { Estimate } from '../../estimates/estimate.ts';
import { student } from '../../numeric/intervals.ts';
import { ascending, mean, quantile, square, sum } from '../../numeric/math.ts';
import { wilcoxon } from '../../numeric/significance.ts';

type Gains = readonly (readonly number[])[];

/** Ranks say little of fewer seeds. */
const FEWEST_RANKED = 10;

export const meansBySeed = (rows: Gains): number[] => rows[0].map((_, seed) => mean(rows.map((row) => row[seed])));

const centreOf = (values: readonly number[]): number =>
  values.every((value) => value === values[0]) ? (values[0] ?? NaN) : mean(values);

function squaresOf(values: readonly number[]): number {
  const centre = centreOf(values);
  return sum(values.map((value) => square(value - centre)));
}

/** Student's. Runs that lack a value are left out. */
export function intervalOf(all: readonly number[], alpha: number): Omit<Estimate, 'trials'> {
  const values = all.filter(Number.isFinite);
  const [low, high] = student(
    centreOf(values),
    Math.sqrt(squaresOf(values) / (values.length - 1)),
    values.length,
    alpha,
  );
  return { mean: centreOf(values), low, high };
}

/**
 * The paired t-test over the seeds. Three seeds say little of their own scatter, so that within each row counts too,
 * unless the seeds differ by over twice as much (Paull 1950, "On a preliminary test for pooling mean squares").
 */
function passesTTest(rows: Gains, alpha: number): boolean {
  const bySeed = meansBySeed(rows);
  const [ofSeeds, within] = [rows.length * squaresOf(bySeed), sum(rows.map(squaresOf))];
  const isPooled = ofSeeds * (rows.length - 1) < 2 * (within - ofSeeds);
  if (!isPooled) return intervalOf(bySeed, alpha).low > 0;
  const freedom = rows.length * (bySeed.length - 1);
  const error = Math.sqrt(within / freedom / (rows.length * bySeed.length));
  return student(mean(bySeed), error * Math.sqrt(freedom + 1), freedom + 1, alpha)[0] > 0;
}

/** One run that got stuck swamps a mean, so with enough seeds their ranks count too (Wilcoxon 1945). */
export function isAboveZero(rows: Gains, alpha: number): boolean {
  const bySeed = meansBySeed(rows).filter(Number.isFinite);
  const isRanked = bySeed.length >= FEWEST_RANKED && quantile(ascending(bySeed), 0.5) > 0;
  return (
    passesTTest(rows, alpha) ||
    (isRanked &&
      wilcoxon(
        bySeed,
        bySeed.map(() => 0),
      ).p < alpha)
  );
}

/** For gains of 1, 0 or -1. Those of a few runs are often all alike by chance, so it takes as many as a sign test would. */
export const isMostlyWon = (rows: Gains, alpha: number): boolean =>
  2 ** -sum(rows.flat()) < alpha && passesTTest(rows, alpha);
