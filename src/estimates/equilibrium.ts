// How often perfect players would pick each unit: the Nash equilibrium of most entropy (Balduzzi and others 2018).
import { inverseFactorOf } from '../model/cholesky.ts';
import { dot, exp, ln, sum } from '../numeric/math.ts';

/** `edges[a][b]` is a's mean score against b, less 0.5. */
export type Edges = readonly Float64Array[];

const MOST_STEPS = 30;

/** The picks that these multipliers give, and the log of what scaled them to a sum of 1. */
function picksAt(edges: Edges, multipliers: Float64Array): { picks: Float64Array; scale: number } {
  const powers = Float64Array.from(edges, (row) => dot(row, multipliers));
  const top = Math.max(...powers);
  const weights = powers.map((power) => exp(power - top));
  const total = sum(weights);
  return { picks: weights.map((weight) => weight / total), scale: top + ln(total) };
}

/** Newton's step for the multipliers, and how much it promises. */
function newtonStep(edges: Edges, multipliers: Float64Array, slack: number): { step: Float64Array; gain: number } {
  const { picks } = picksAt(edges, multipliers);
  const means = Float64Array.from(edges, (row) => -dot(row, picks));
  const slopes = means.map((mean, i) => mean + slack - slack / multipliers[i]);
  const lower = edges.map((_, i) => new Float64Array(i + 1));
  edges.forEach((row, unit) => {
    if (picks[unit] < 1e-6 * slack) return;
    const gaps = row.map((edge, i) => edge - means[i]);
    for (let i = 0; i < gaps.length; i++) {
      const [line, weight] = [lower[i], picks[unit] * gaps[i]];
      for (let j = 0; j <= i; j++) line[j] += weight * gaps[j];
    }
  });
  const barrier = Array.from(multipliers, (multiplier) => slack / (multiplier * multiplier) + 1e-15);
  const step = new Float64Array(edges.length);
  for (const row of inverseFactorOf(lower, barrier)) {
    const along = dot(row, slopes);
    for (let j = 0; j < row.length; j++) step[j] -= along * row[j];
  }
  return { step, gain: -dot(step, slopes) };
}

/**
 * Solves the dual of "most entropy, with no unit gaining against the picks" by a barrier method (Boyd and Vandenberghe
 * 2004, 11.3). At the end no unit gains more than about `10^-digits` of the largest edge.
 */
export function equilibriumOf(given: Edges, digits = 8): number[] {
  const largest = Math.max(...given.map((row) => Math.max(...row))) || 1;
  const edges = given.map((row) => row.map((edge) => edge / largest));
  let multipliers = new Float64Array(edges.length).fill(1);
  for (let digit = 1, slack = 0.1; digit <= digits; digit++, slack /= 10) {
    const cost = (at: Float64Array): number => picksAt(edges, at).scale + slack * sum(at.map((one) => one - ln(one)));
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const { step, gain } = newtonStep(edges, multipliers, slack);
      if (!(gain > 0.05 * slack)) break;
      const now = cost(multipliers);
      let size = step.reduce((most, move, i) => (move < 0 ? Math.min(most, (-0.95 * multipliers[i]) / move) : most), 1);
      const moved = (): typeof multipliers => multipliers.map((one, i) => one + size * step[i]);
      while (size > 1e-9 && !(cost(moved()) <= now - 0.1 * size * gain)) size /= 2;
      multipliers = moved();
    }
  }
  return [...picksAt(edges, multipliers).picks];
}
