// Two-sided tests of significance.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import ranks from '@stdlib/stats-ranks';
import { clamp, dot, mean, sum } from './math.ts';

/** Needs three pairs, and some spread in each list. */
export function pearson(x: readonly number[], y: readonly number[]): { r: number; p: number } {
  const [dx, dy] = [x, y].map((values) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  });
  const r = clamp(dot(dx, dy) / Math.sqrt(dot(dx, dx) * dot(dy, dy)), -1, 1);
  const freedom = x.length - 2;
  return { r, p: Math.abs(r) === 1 ? 0 : 2 * tCdf(-Math.abs(r) * Math.sqrt(freedom / (1 - r * r)), freedom) };
}

/** Signed ranks as SPSS gives them: zeros dropped, ties corrected, no continuity correction, z from the smaller sum. */
export function wilcoxon(x: readonly number[], y: readonly number[]): { z: number; p: number } {
  // Means of questionnaire items such as 4.2 - 4 and 3.2 - 3 must tie, though their last bits differ.
  const scale = x.reduce((most, value, i) => Math.max(most, Math.abs(value), Math.abs(y[i])), 0) || 1;
  const differences = x.map((value, i) => (value - y[i]) / scale).filter((gap) => Math.abs(gap) > 1e-13);
  if (differences.length === 0) return { z: 0, p: 1 };
  differences.sort((a, b) => Math.abs(a) - Math.abs(b));
  let level = 0;
  const places = ranks(
    differences.map((gap, i) => (i > 0 && Math.abs(gap) - Math.abs(differences[i - 1]) > 1e-13 ? ++level : level)),
  );
  const signed = sum(differences.map((gap, i) => Math.sign(gap) * places[i]));
  const z = -Math.abs(signed) / Math.sqrt(dot(places, places)) + 0;
  return { z, p: Math.min(1, 2 * normalCdf(z, 0, 1)) };
}
