// What the history keeps of a generation.
import { sizeOf } from '../genome/kind.ts';
import type { Metric } from '../trials/ledger.ts';
import { valueOf } from '../trials/tally.ts';
import { FAILED, type Member } from './score.ts';
import type { Setup } from './setup.ts';

/** One step of a search. Its figures are estimates, which flatter the search. */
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

/** A distance is a mean over the traits, so a large genome needs fewer pairs. */
const pairsFor = (traits: number): number => (traits < 20 ? 16 : 8);

/** The mean distance between members half a ranking apart. */
function diversityOf<G>({ kind }: Setup<G>, members: readonly Member<G>[]): number {
  const half = members.length >> 1;
  const pairs = Math.min(half, pairsFor(sizeOf(kind, members[0].genome)));
  let total = 0;
  for (let pair = 0; pair < pairs; pair++) {
    const i = Math.floor((pair * half) / pairs);
    total += kind.distance(members[i].genome, members[members.length - half + i].genome);
  }
  return total / (pairs || 1);
}

/** `aim` is the index of a goal on this very mean, or -1. */
const meanOf = <G>({ tally, expected }: Member<G>, column: number, aim: number): number =>
  expected && aim >= 0 ? expected[aim] : valueOf(tally, { column, of: 'mean' });

function meanAcross<G>(members: readonly Member<G>[], column: number, aim: number): number {
  let total = 0;
  let n = 0;
  for (const member of members) {
    const value = meanOf(member, column, aim);
    if (Number.isNaN(value)) continue;
    total += value;
    n++;
  }
  return total / n;
}

/** Members that failed take no part in the means. */
export function summarize<G>(
  setup: Setup<G>,
  members: readonly Member<G>[],
  at: Pick<Generation<G>, 'generation' | 'trials'>,
  metrics: readonly Metric[],
): Generation<G> {
  const judged = members.slice(0, Math.max(1, members.findLastIndex(({ score }) => score > FAILED) + 1));
  const best = judged[0].score;
  let worst = best;
  let total = 0;
  for (const { score } of judged) {
    worst = Math.min(worst, score);
    total += score;
  }
  const means: [string, Generation<G>['metrics'][string]][] = [];
  metrics.forEach(({ name }, column) => {
    const aim = setup.aims.findIndex(
      (one) => one.column === column && one.of === 'mean' && one.case === undefined && !one.sides,
    );
    const champion = meanOf(members[0], column, aim);
    if (!Number.isNaN(champion)) means.push([name, { champion, mean: meanAcross(judged, column, aim) }]);
  });
  return {
    generation: at.generation,
    trials: at.trials,
    best,
    mean: Math.min(best, Math.max(worst, total / judged.length)),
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
