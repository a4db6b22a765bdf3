// Ways to draw a parent from a generation that is sorted best first. Each gives an index. The setting `selection` picks one.
//
// Source: Goldberg and Deb (1991) compare them.
import { fraction } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Settings } from '../../problem/settings.ts';
import { FAILED } from '../score.ts';

type Selector = (
  ranked: readonly { score: number }[],
  options: { tournamentSize: number; elites: number },
) => (rng: Rng) => number;

function byWeight(weights: readonly number[]): (rng: Rng) => number {
  let total = 0;
  const edges = weights.map((weight) => (total += weight));
  return (rng) => {
    const drawn = rng.float() * total;
    let [low, high] = [0, edges.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (edges[middle] > drawn) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** The score itself where all are positive, else the distance from the worst; even odds where all are equal. */
export function rouletteWeights(scores: readonly number[]): number[] {
  const judged = scores.filter((score) => score > FAILED);
  const [best, worst] = [judged[0], judged[judged.length - 1]];
  if (judged.length === 0) return scores.map(() => 1);
  const floor = worst > 0 ? 0 : worst;
  // Halved, so that the span of two huge scores stays finite.
  return scores.map((score) =>
    score === FAILED ? 0 : best === worst ? 1 : (score / 2 - floor / 2) / (best / 2 - floor / 2),
  );
}

export const selectors: Record<NonNullable<Settings['selection']>, Selector> = {
  tournament:
    ({ length }, { tournamentSize }) =>
    (rng) => {
      let winner = length;
      // What is left of a draw after one entrant still has the bits for two more.
      for (let i = 0, drawn = 0; i < tournamentSize; i++) {
        drawn = (i % 3 === 0 ? rng.float() : fraction(drawn)) * length;
        winner = Math.min(winner, drawn | 0);
      }
      return winner;
    },
  roulette: (ranked) => byWeight(rouletteWeights(ranked.map(({ score }) => score))),
  rank: (ranked) => byWeight(ranked.map((_, place) => ranked.length - place)),
  elites:
    (_, { elites }) =>
    (rng) =>
      rng.int(0, elites - 1),
};
