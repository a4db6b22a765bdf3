// How close the default search gets to a win ratio, and whether its intervals are true.
import { evolve } from 'ga-run';
import { NOISY, OFFSETS, stairs } from './problems.ts';
import { holds, median, overSeeds, percent, quantile, share } from './support.ts';

async function attempt({ problem, budget, truths, targets }, seed) {
  const { best } = await evolve(problem, { seed, budget });
  const actual = truths(best.genome);
  return {
    error: Math.max(...actual.map((truth, i) => Math.abs(truth - targets[i]))),
    met: best.verdict === 'met',
    covered: best.goals.map(({ low, high }, i) => low <= actual[i] && actual[i] <= high),
  };
}

export async function noisy({ seeds = 200, first = 1 }) {
  const rows = [];
  async function add(name, game, required) {
    const runs = await overSeeds(seeds, (seed) => attempt(game, seed), first);
    const errors = runs.map((run) => run.error);
    const figures = [median(errors), quantile(errors, 0.9), share(runs.map((run) => run.met))];
    rows.push({
      problem: name,
      median: figures[0].toFixed(4),
      '90th percentile': figures[1].toFixed(4),
      met: percent(figures[2]),
      required: required ? `${required[0]} / ${required[1]} / ${percent(required[2])}` : '',
      holds: required ? holds(figures[0] <= required[0] && figures[1] <= required[1] && figures[2] >= required[2]) : '',
    });
  }
  for (const [name, { make, required }] of Object.entries(NOISY))
    for (const [level, offset] of Object.entries(OFFSETS)) await add(`${name}, ${level}`, make(offset), required);
  await add('stairs', stairs);
  return rows;
}

export async function coverage({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const [level, offset] of Object.entries(OFFSETS)) {
    const runs = await overSeeds(10 * seeds, (seed) => attempt(NOISY.reals.make(offset), seed), first);
    const covered = share(runs.flatMap((run) => run.covered));
    rows.push({
      problem: `reals, ${level}`,
      runs: runs.length,
      'interval holds the truth': percent(covered),
      holds: holds(covered >= 0.93 && covered <= 0.97),
    });
  }
  return rows;
}
