// What the history keeps of a generation.
import type { Metric } from './ledger.ts';
import type { Setup } from './plan.ts';
import { FAILED, type Member } from './score.ts';
import { cellOf, meanOf } from './tally.ts';

export interface Generation<G> {
  /** From 0. */
  generation: number;
  /** Spent so far. */
  trials: number;
  /** Scores, higher is better. With a lone `maximize`, the metric itself; with a lone `minimize`, its negative. */
  best: number;
  mean: number;
  worst: number;
  /** Each metric in its own units, as the search saw it. */
  metrics: Record<string, { champion: number; mean: number }>;
  /** From 0 (all alike) to 1. */
  diversity: number;
  champion: G;
  members?: { genome: G; score: number }[];
}

const MOST_PAIRS = 16;

/** The mean distance between members half a ranking apart. */
function diversityOf<G>({ kind }: Setup<G>, members: readonly Member<G>[]): number {
  const half = members.length >> 1;
  const pairs = Math.min(half, MOST_PAIRS);
  let total = 0;
  for (let pair = 0; pair < pairs; pair++) {
    const i = Math.floor((pair * half) / pairs);
    total += kind.distance(members[i].genome, members[members.length - half + i].genome);
  }
  return total / (pairs || 1);
}

/** Members that failed take no part in the means. */
export function summarize<G>(
  setup: Setup<G>,
  members: readonly Member<G>[],
  at: Pick<Generation<G>, 'generation' | 'trials'>,
  metrics: readonly Metric[],
): Generation<G> {
  const judged = members[0].score === FAILED ? members.slice(0, 1) : members.filter(({ score }) => score > FAILED);
  const best = judged[0].score;
  const worst = judged.reduce((least, { score }) => Math.min(least, score), best);
  const means = metrics.flatMap(({ name }, column) => {
    const where = { column };
    let [total, n] = [0, 0];
    for (const { tally } of judged) {
      const cell = cellOf(tally, where);
      if (cell) [total, n] = [total + meanOf(cell), n + 1];
    }
    const champion = cellOf(members[0].tally, where);
    return champion ? [[name, { champion: meanOf(champion), mean: total / n }] as const] : [];
  });
  const mean = judged.reduce((total, { score }) => total + score, 0) / judged.length;
  return {
    ...at,
    best,
    mean: Math.min(best, Math.max(worst, mean)),
    worst,
    metrics: Object.fromEntries(means),
    diversity: diversityOf(setup, members),
    champion: members[0].genome,
    ...(setup.settings.record === 'everyone' && { members: members.map(({ genome, score }) => ({ genome, score })) }),
  };
}

const shown = (score: number): number => (score === FAILED ? -Infinity : score);

/** As users see it: what failed scores -Infinity. */
export const published = <G>(line: Generation<G>): Generation<G> => ({
  ...line,
  best: shown(line.best),
  mean: shown(line.mean),
  worst: shown(line.worst),
  ...(line.members && { members: line.members.map(({ genome, score }) => ({ genome, score: shown(score) })) }),
});
