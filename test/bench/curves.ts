// Goals for lists, on economies that each seed makes anew.
import { createRng, evolve, follows, gene, problem } from 'ga-run';
import { atLeast, atMost, median, overSeeds, seconds, share } from './support.ts';

const RANGES = {
  start: [20, 200],
  wage: [5, 40],
  raise: [0, 3],
  chest: [0, 150],
  upkeep: [0, 0.12],
  cost: [60, 300],
  inflation: [1, 1.6],
  yield: [1, 12],
};
const genome = gene.object(
  Object.fromEntries(Object.entries(RANGES).map(([name, range]) => [name, gene.real(...range)])),
);

/** Thirty days of wages, chests and upkeep. The player buys a mine when rich enough. `each` steps make a day. */
function goldOf(design, { thrift, luck, tax }, each, rng) {
  const gold = [];
  let [purse, mines] = [design.start, 0];
  const [skill, patience] = [Math.exp(rng.normal(0, 0.1)), thrift * (1 + rng.float())];
  for (let step = 0; step < 30 * each; step++) {
    const income = skill * (design.wage + (design.raise * step) / each) * (0.5 + rng.float()) + mines * design.yield;
    purse += (income * (1 - tax) - design.upkeep * purse) / each + (rng.chance(luck / each) ? design.chest : 0);
    const price = design.cost * design.inflation ** mines;
    if (purse > patience * price) [purse, mines] = [purse - price, mines + 1];
    gold.push(purse);
  }
  return gold;
}

function meansOf(design, world, each, games = 20_000) {
  const [rng, means] = [createRng('truth'), new Array(30 * each).fill(0)];
  for (let game = 0; game < games; game++)
    goldOf(design, world, each, rng).forEach((gold, step) => (means[step] += gold / games));
  return means;
}

const WITHIN = 0.05;

/** The curve is that of a hidden design, so it can be reached. */
async function tuned(seed, each, budget) {
  const rng = createRng(`economy ${seed}`);
  const world = { thrift: 1 + rng.float(), luck: 0.03 + 0.1 * rng.float(), tax: 0.3 * rng.float() };
  const hidden = Object.fromEntries(
    Object.entries(RANGES).map(([name, [low, high]]) => [name, low + (high - low) * (0.1 + 0.8 * rng.float())]),
  );
  const curve = meansOf(hidden, world, each);
  const economy = problem({
    genome,
    fitness: (design, { rng }) => ({ gold: goldOf(design, world, each, rng) }),
    goal: { gold: follows(curve, { within: curve.map((gold) => WITHIN * gold) }) },
  });
  let best;
  const time = await seconds(async () => ({ best } = await evolve(economy, { budget, seed })));
  const off = Math.max(...meansOf(best.genome, world, each).map((gold, step) => Math.abs(gold / curve[step] - 1)));
  return { time, off, verdict: best.verdict };
}

export async function curves({ seeds, first }) {
  const runs = await overSeeds(Math.min(seeds, 100), (seed) => tuned(seed, 1, 5000), first);
  const longer = await overSeeds(Math.min(seeds, 10), (seed) => tuned(seed, 10, 5000), first);
  const detailOf = (some) =>
    `${some.length} seeds; worst step ${(100 * median(some.map(({ off }) => off))).toFixed(1)}% off in the median, 'met' in ${some.filter(({ verdict }) => verdict === 'met').length}`;
  const isWithin = ({ off }) => off <= WITHIN;
  const times = [longer, runs.slice(0, longer.length)].map((some) => median(some.map(({ time }) => time)));
  return [
    atLeast('30 steps: truly within 5% at every step', share(runs.map(isWithin)), 0.9, detailOf(runs)),
    atMost("30 steps: falsely 'met'", share(runs.map((run) => run.verdict === 'met' && !isWithin(run))), 0.02),
    atMost(
      '300 steps: times as long',
      times[0] / times[1],
      12,
      `${times.map((time) => `${time.toFixed(1)} s`).join(' against ')}; within in ${longer.filter(isWithin).length} of ${detailOf(longer)}`,
    ),
  ];
}
