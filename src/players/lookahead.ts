// Judges a game that is not over. `score` has a scale of its own, and must be set beside the results of games that
// ended, which go from 0 to 1.
import { logistic, mean, square, sum } from '../numeric/math.ts';

export type Judge = (scores: readonly number[]) => number[];

/** From the scores at the ends of a few playouts. A seat's lead counts, or where all share one score, that score. */
export function judgeFrom(samples: readonly (readonly number[])[]): Judge {
  const isShared = samples.every((scores) => scores.every((score) => score === scores[0]));
  function leadsOf(scores: readonly number[]): readonly number[] {
    if (isShared) return scores;
    const total = sum(scores);
    return scores.map((own) => own - (total - own) / (scores.length - 1));
  }
  const scale = 2 * Math.sqrt(mean(samples.flatMap(leadsOf).map(square))) || 1;
  return (scores) => leadsOf(scores).map((lead) => logistic(lead / scale));
}
