// How close the default search gets to a win ratio with trials to spare, and whether its intervals are true.
import { evolve } from 'ga-run';
import { attempt, coverageRow, rowOf } from './attempts.ts';
import { atOptimum, NOISY, OFFSETS, stairs, UNREACHABLE } from './problems.ts';
import { atMost, median, overSeeds, percent, quantile, share } from './support.ts';

export async function noisy({ seeds = 200, first = 1 }) {
  const [rows, all] = [[], []];
  async function add(name, game, required) {
    const runs = await overSeeds(seeds, (seed) => attempt(game, seed), first);
    rows.push(rowOf(name, game.budget, runs, required));
    all.push(...runs);
  }
  for (const [name, { make, required }] of Object.entries(NOISY))
    for (const [level, offset] of Object.entries(OFFSETS)) await add(`${name}, ${level}`, make(offset), required);
  await add('stairs', stairs, [1, 1, 0.9]);
  for (const [name, game] of Object.entries(UNREACHABLE)) await add(`out of reach, ${name}`, game, [0.01]);
  return [...rows, coverageRow(all)];
}

export async function baseline({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const traits of [20, 6]) {
    const { problem, lossOf } = atOptimum(traits);
    const losses = await overSeeds(seeds, async (seed) => lossOf((await evolve(problem, { seed })).best.genome), first);
    const detail = `90th percentile ${quantile(losses, 0.9).toFixed(0)}; none in ${percent(share(losses.map((loss) => loss === 0)))}`;
    rows.push(atMost(`${traits} traits, median Elo lost`, median(losses), 5, detail));
  }
  return rows;
}
