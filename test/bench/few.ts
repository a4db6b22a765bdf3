// How close the default search gets with a few hundred trials, from cold and from an earlier run.
import { attempt, coverageRow, errorsOf, judged, quietEvolve, rowOf } from './attempts.ts';
import { boss, siege, tutorial } from './fights.ts';
import { NOISY, OFFSETS } from './problems.ts';
import { overSeeds } from './support.ts';

const REQUIRED = {
  200: { easy: [0.05, 0.11], hard: [0.07, 0.3] },
  500: { easy: [0.025, 0.055], hard: [0.025, 0.06] },
  1000: { easy: [0.015, 0.035], hard: [0.015, 0.04] },
  2000: { easy: [1, 1, 0.55], hard: [1, 1, 0.55] },
  4000: { easy: [1, 1, 0.85], hard: [1, 1, 0.85] },
};

export async function few({ seeds = 200, first = 1 }) {
  const [rows, all] = [[], []];
  for (const [budget, byLevel] of Object.entries(REQUIRED)) {
    for (const [level, required] of Object.entries(byLevel)) {
      const game = NOISY.reals.make(OFFSETS[level]);
      const runs = await overSeeds(seeds, (seed) => attempt(game, seed, Number(budget)), first);
      rows.push(rowOf(level, budget, runs, required));
      all.push(...runs);
    }
  }
  return [...rows, coverageRow(all)];
}

const GAMES = {
  boss: [boss, 0.35],
  tutorial: [tutorial, 0.6],
  siege: [siege, 0.6],
  'smooth, hard': [(won) => NOISY.reals.make(OFFSETS.hard, won), 0.35],
};

/** Two standard errors of the ratio between two medians of 200 runs, and about that for 90th percentiles. */
const LUCK = 1.23;

/** Each game from cold, and with 100 trials after a run of 300 whose target lay 10 points higher or lower. */
export async function fights({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const [name, [make, won]] of Object.entries(GAMES)) {
    const game = make(won);
    const cold = await overSeeds(seeds, (seed) => attempt(game, seed, 300), first);
    async function retargeted(seed) {
      const after = await quietEvolve(make(won + (seed % 2 ? 0.1 : -0.1)).problem, { seed, budget: 300 });
      return judged(game, await quietEvolve(game.problem, { seed, budget: 100, after }));
    }
    const asCold = errorsOf(cold).map((error) => LUCK * error);
    rows.push(
      rowOf(name, 300, cold, [0.03, 0.07]),
      rowOf(`${name}, after`, 100, await overSeeds(seeds, retargeted, first), asCold),
    );
  }
  return rows;
}
