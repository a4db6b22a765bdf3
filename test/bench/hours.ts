// What a search costs in time and games: budgets that are times, a clone of the arena, and edits.
// Also how near the estimate of a short search is.
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { evolve } from 'ga-run';
import { sum } from '../../src/numeric/math.ts';
import { FIRST_REPORTING_SEED } from '../gym/exercises.ts';
import { gameOf } from '../gym/games.ts';
import { reported } from '../support/reported.ts';
import { editedNotebooks } from '../reuse/generated-notebooks.ts';
import { requireSameAsFresh } from '../reuse/real-runs.ts';
import { newFolder, notebook, project, ROOT } from '../support/project.ts';
import { atLeast, atMost, holds, median, overSeeds, quantile, seconds } from './support.ts';

/** A game's length in ms, by its boss's `hp` and its own luck. */
const PACES = {
  '50 to 450 ms, by luck': '50 + 400 * rng.float()',
  '100 ms on average, exponentially': '-100 * Math.log(1 - rng.float())',
  '10 ms, and 200 in one game of 20': 'rng.chance(0.05) ? 200 : 10',
  '20 to 220 ms, by the genome': '20 + 2 * hp',
  '10 to 1,000 ms by the genome, and luck': '10 * 100 ** (hp / 100) * 2 * rng.float()',
  'no time at all': '',
};

async function timedRun(ms, seed) {
  const { json, run } = project({
    'a.ga-run': notebook({
      Tune: `await evolve(problem({
  genome: gene.object({ hp: gene.int(1, 99), armor: gene.int(0, 20) }),
  goal: { won: target(0.35, { within: 0.03 }) },
  ${ms && 'async '}fitness({ hp, armor }, { rng }) {
    ${ms && `await new Promise((done) => setTimeout(done, ${ms}));`}
    return { won: rng.int(1, 100) > hp + armor };
  },
}), { budget: '60s', seed: ${seed} });`,
    }),
  });
  const took = await seconds(() => json('a.ga-run', '--workers', '2'));
  // With twice the workers, a game that waits is twice as fast.
  return { took, isVerified: (await run('verify', 'a.ga-run', '--workers', '4')).code === 0 };
}

/** Games that only wait can share the machine, so five seeds of each run at once. */
export async function hours({ first }) {
  const rows = [];
  for (const [pace, ms] of Object.entries(PACES)) {
    const starts = Array.from({ length: ms ? 5 : 1 }, (_, i) => sleep(7000 * i).then(() => timedRun(ms, first + i)));
    const runs = await Promise.all(starts);
    rows.push({
      pace,
      "seconds for '60s'": runs
        .map(({ took }) => Math.round(took))
        .sort()
        .join(', '),
      verified: runs.filter(({ isVerified }) => isVerified).length,
      holds: holds(runs.every(({ took, isVerified }) => isVerified && Math.abs(took / 60 - 1) <= 0.2)),
    });
  }
  return rows;
}

export async function clone() {
  const folder = newFolder();
  cpSync(join(ROOT, 'samples/arena'), folder, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const { json, path } = project({}, folder);
  appendFileSync(path('arena.ga-run'), '\n// %% New\nawait measure(arena, [finalists[0].genome], { trials: 20 });\n');
  const [own, all] = [await seconds(() => json('arena.ga-run')), await seconds(() => json('arena.ga-run', '--fresh'))];
  return [
    atMost(
      'a new cell in a clone of the arena, as a share of the time to play all',
      own / all,
      0.1,
      `${own.toFixed(1)} s of ${all.toFixed(0)} s`,
    ),
  ];
}

/** It throws at the first edit after which a run differs from --fresh. */
export async function edits({ seeds, first }) {
  const pairs = fc.sample(editedNotebooks, { seed: first, numRuns: seeds });
  const runs = [];
  for (const [i, pair] of pairs.entries()) runs.push(await requireSameAsFresh(pair, i % 2 === 1));
  const [calls, reused] = ['calls', 'reused'].map((name) => sum(runs.map((run) => run[name])));
  return [atLeast(`calls not played again, of ${calls} in ${seeds} edited notebooks`, reused, 1)];
}

/** On the gym's games, for each goal on a win ratio: how far the two figures of a short search lie from the truth. */
export async function estimates({ seeds }) {
  const { warn } = console;
  console.warn = () => {};
  const runs = await overSeeds(
    seeds,
    async (seed) => {
      const game = gameOf(seed);
      const {
        goals,
        estimates: searched,
        result,
      } = await reported(() => evolve(game.problem, { ...game.options, budget: 300 }));
      const [{ genome, goals: confirmed }] = result.finalists;
      return goals.flatMap((goal, i) => {
        const truth = game.truthOf(genome, goal);
        const miss = (value) => 100 * Math.abs(value - (goal.band[0] + goal.band[1]) / 2);
        const errorOf = (value) => ({ error: 100 * Math.abs(value - truth), flattery: miss(truth) - miss(value) });
        return goal.metric === 'won' && searched
          ? { confirmed: errorOf(confirmed[i].value), "the search's": errorOf(searched[i]) }
          : [];
      });
    },
    FIRST_REPORTING_SEED,
  );
  console.warn = warn;
  return ['confirmed', "the search's"].map((figure) => {
    const [errors, flattery] = ['error', 'flattery'].map((name) =>
      runs
        .flat()
        .map((one) => one[figure][name])
        .filter(Number.isFinite),
    );
    return {
      figure,
      goals: errors.length,
      'points off, median': median(errors).toFixed(1),
      '90th percentile': quantile(errors, 0.9).toFixed(1),
      'nearer the target than the truth, median': median(flattery).toFixed(1),
    };
  });
}
