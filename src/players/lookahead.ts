// Judges a game that is not over. `score` has a scale of its own, and must be set beside the results of games that
// ended, which go from 0 to 1. So it becomes a rough chance to win: a lead is safe if it is large beside what a few
// moves can change. Otherwise a bot that is far ahead would stake all on ending the game within its sight.
import { mean, square, sum } from '../numeric/math.ts';

type Scores = readonly number[];

/** From the scores at the ends of a few playouts. Where all seats share one, a lead is over what is usual from here. */
export function judgeFrom(samples: readonly Scores[]): (scores: Scores) => number[] {
  const isShared = samples.every((scores) => scores.every((score) => score === scores[0]));
  const usual = mean(samples.map(([score]) => score)) || 0;
  function leadsOf(scores: Scores): number[] {
    const total = sum(scores);
    return scores.map((own) => own - (isShared ? usual : (total - own) / (scores.length - 1)));
  }
  const leads = samples.map(leadsOf);
  const gaps = leads.flatMap((own) => own.map((lead, seat) => lead - mean(leads.map((other) => other[seat]))));
  const change = Math.sqrt(mean(gaps.map(square))) || Math.abs(leads[0]?.[0]) || 1;
  // This S-curve never quite levels off, so more is better however large the lead.
  return (scores) => leadsOf(scores).map((lead) => 0.5 + lead / (2 * Math.sqrt(square(lead) + square(3 * change))));
}
