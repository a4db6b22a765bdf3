// The model's answer where objectives pull apart: a row of genomes along the Pareto front. Each is the best for one
// point on it, and the points lie evenly.
//
// Source: achievement functions (Wierzbicki 1980), for points that are spread by farthest-first traversal.

import type { Posterior } from '../../model/likelihoods.ts';
import { square, sum } from '../../numeric/math.ts';
import { isBand } from '../../problem/aims.ts';
import { signOf } from '../score.ts';
import type { Response } from './game-model.ts';

/** What is to be maximized, with every objective so many standard `errors` better than its estimate. */
export type Utility = (posteriors: readonly Posterior[], errors: number) => number;

/** What the other objectives count for beside the one that falls shortest, so that no answer is dominated. */
const OTHERS = 0.02;

/** One for each objective alone, in its own units. */
export const singleUtilities = (responses: readonly Response[]): Utility[] =>
  responses.flatMap(({ aim, scale }, at): Utility[] => {
    const side = Math.sign(signOf(aim));
    const utility: Utility = ({ [at]: { latent, variance } }, errors) =>
      side * scale.valueOf(latent + side * errors * Math.sqrt(variance));
    return isBand(aim) ? [] : [utility];
  });

const evenlyBetween = ([from, to]: readonly number[][], count: number): number[][] =>
  Array.from({ length: count }, (_, i) => from.map((value, at) => value + ((i + 1) * (to[at] - value)) / (count + 1)));

/** Each is the candidate that lies farthest from the ends and from all before it. */
function farthestFirst(ends: readonly number[][], candidates: number[][], spans: number[], count: number): number[][] {
  const distance = (a: number[], b: number[]): number => sum(spans.map((span, at) => square((a[at] - b[at]) / span)));
  let rooms = candidates.map((one) => Math.min(...ends.map((end) => distance(one, end))));
  return Array.from({ length: count }, () => {
    const next = candidates[rooms.indexOf(Math.max(...rooms))] ?? ends[0];
    rooms = rooms.map((room, i) => Math.min(room, distance(candidates[i], next)));
    return next;
  });
}

/**
 * One for each of so many places between the `ends`, which are the best for each objective alone. Two ends span their
 * front. More need not, so there the places are among the `others` that nothing dominates.
 */
export function utilitiesBetween(
  singles: readonly Utility[],
  ends: readonly Posterior[][],
  others: readonly Posterior[][],
  count: number,
): Utility[] {
  const [corners, all] = [ends, singles.length > 2 ? [...ends, ...others] : ends].map((some) =>
    some.map((posteriors) => singles.map((utility) => utility(posteriors, 0))),
  );
  const isBeaten = (one: number[]): boolean =>
    all.some((other) => other.every((value, at) => value >= one[at]) && other.some((value, at) => value > one[at]));
  const front = singles.length > 2 ? all.filter((one) => !isBeaten(one)) : all;
  const spans = singles.map(
    (_, at) => Math.max(...front.map((one) => one[at])) - Math.min(...front.map((one) => one[at])) || 1,
  );
  const points = singles.length > 2 ? farthestFirst(corners, front, spans, count) : evenlyBetween(corners, count);
  return points.map((point) => (posteriors, errors) => {
    const gains = singles.map((utility, at) => (utility(posteriors, errors) - point[at]) / spans[at]);
    return Math.min(...gains) + OTHERS * sum(gains);
  });
}
