// Rosters and patches. Each run is judged by true win rates, or by games of its own that the run never saw.
import { fileURLToPath } from 'node:url';
import { atLeast as atLeastGoal, between, createRng, gene, matchups, measure, patch, readTable } from 'ga-run';
import { columns, fight } from '../../samples/roster/game.ts';
import { crowd, crowdChance, handGame, loneChance, loneUnits } from '../support/rosters.ts';
import { atMost, inSeeds, median, spread, twentySeeds } from './support.ts';

const sheet = (path, more) => readTable(fileURLToPath(new URL(path, import.meta.url)), { ...columns, ...more });
const match = (a, b, { rng }) => fight(a, b, rng).won;
const patched = (units, genome) => units.map((unit) => ({ ...unit, ...genome[unit.name] }));
const count = (runs, holds) => runs.filter(holds).length;

function winRate(a, b, games, rng) {
  let won = 0;
  for (let game = 0; game < games; game++) won += game % 2 ? fight(a, b, rng).won : !fight(b, a, rng).won;
  return won / games;
}

/** Plays on, up to 64,000 games, until the rate is three standard errors from either edge. */
function isInBand(a, b, low, high, rng) {
  for (let games = 2000, rate = winRate(a, b, games, rng); ; games *= 2) {
    const inside = Math.min(rate - low, high - rate);
    if (Math.abs(inside) > 1.5 / Math.sqrt(games) || games >= 64_000) return inside >= 0;
    rate = (rate + winRate(a, b, games, rng)) / 2;
  }
}

export async function loneEdits(options) {
  const runs = await twentySeeds(options, (seed) => patch(loneUnits(), { seed, budget: 200_000 }));
  const isTrue = ({ best }) => Object.values(best.genome).every((unit) => Math.abs(loneChance(unit) - 0.5) <= 0.05);
  const detail = `${spread(runs.map(({ edits }) => edits.length))} edits; ${count(runs, ({ best }) => best.verdict === 'met')} 'met'`;
  return [
    inSeeds(
      'Ten lone units: exactly 3 edits, truly in band',
      runs,
      (run) => run.edits.length === 3 && isTrue(run),
      16,
      detail,
    ),
  ];
}

/** Within 30%, in the steps of the sheet. */
const within = (step) => (value) => {
  const reach = step * Math.floor((0.3 * value) / step + 1e-9);
  return gene.real(...[value - reach, value + reach].map((end) => Number(end.toFixed(6))), { step });
};

export async function eightUnits(options) {
  const units = await sheet('eight-units.csv', { locked: 'string' });
  const roster = matchups({
    units,
    tune: {
      hp: within(1),
      damage: within(0.5),
      armour: within(0.5),
      rate: within(1),
      range: within(1),
      speed: within(0.1),
    },
    lock: units.flatMap(({ name, locked }) => locked.split(' ').map((stat) => `${name}.${stat}`)),
    match,
    goal: { each: between(0.4, 0.6) },
  });
  const runs = await twentySeeds(options, async (seed) => {
    const { best, edits } = await patch(roster, { seed, budget: 300_000 });
    const [after, rng] = [patched(units, best.genome), createRng(`judge ${seed}`)];
    const isTrue = after.every((a, i) => after.slice(i + 1).every((b) => isInBand(a, b, 0.4, 0.6, rng)));
    return { edits: edits.length, isTrue, verdict: best.verdict };
  });
  const detail = `${spread(runs.map(({ edits }) => edits))} edits; ${count(runs, ({ isTrue }) => isTrue)} truly in band`;
  return [
    inSeeds(
      'Eight units: truly in band, at most 8 edits',
      runs,
      ({ edits, isTrue }) => isTrue && edits <= 8,
      18,
      detail,
    ),
    inSeeds("Eight units: 'met'", runs, ({ verdict }) => verdict === 'met', 15),
  ];
}

const COUNTERS = [
  ['Pikeman', 'Knight'],
  ['Crossbowman', 'Knight'],
  ['Knight', 'Archer'],
  ['Knight', 'Militia'],
  ['Slinger', 'Pikeman'],
  ['Slinger', 'Berserker'],
  ['Catapult', 'Slinger'],
  ['Raider', 'Catapult'],
];
const LOOP = { rounds: 30, games: 160 };

/** Each unit's mean over its opponents, with so many games for each pair. */
function overallRates(units, games, rng) {
  const rates = units.map(() => 0);
  units.forEach((a, i) =>
    units.slice(0, i).forEach((b, j) => {
      const rate = winRate(a, b, games, rng);
      rates[i] += rate / (units.length - 1);
      rates[j] += (1 - rate) / (units.length - 1);
    }),
  );
  return rates;
}

/** A designer's own method: multiply each price by the unit's odds of winning to the power 0.1, over and over. */
function designersLoop(shipped, rng) {
  const units = shipped.map((unit) => ({ ...unit }));
  for (let round = 0; round < LOOP.rounds; round++)
    overallRates(units, LOOP.games, rng).forEach((rate, i) => (units[i].cost *= (rate / (1 - rate)) ** 0.1));
  return units.map((unit) => ({ ...unit, cost: Math.round(unit.cost) }));
}

/** The roster and goals of samples/roster. */
export async function twelveUnits(options) {
  const units = await sheet('../../samples/roster/units.csv');
  const near = (value) => gene.int(Math.round(0.7 * value), Math.round(1.3 * value));
  const roster = matchups({
    units,
    tune: { cost: near, hp: near, damage: near },
    lock: ['Knight.hp', 'Crossbowman.damage'],
    match,
    goal: { overall: between(0.45, 0.55), pairs: COUNTERS.map((pair) => [...pair, atLeastGoal(0.65)]) },
  });
  const loopGames = (LOOP.rounds * LOOP.games * units.length * (units.length - 1)) / 2;
  const runs = await twentySeeds(options, async (seed) => {
    const rng = createRng(`judge ${seed}`);
    const isTrue = (after) =>
      overallRates(after, 2000, rng).every((rate) => Math.abs(rate - 0.5) <= 0.05) &&
      COUNTERS.every((pair) =>
        isInBand(...pair.map((one) => after.find((unit) => unit.name === one)), 0.65, Infinity, rng),
      );
    const { best, edits, trials } = await patch(roster, { seed, budget: 150_000 });
    const looped = designersLoop(units, createRng(`loop ${seed}`));
    return {
      ours: { edits: edits.length, isTrue: isTrue(patched(units, best.genome)), trials, verdict: best.verdict },
      loop: { edits: count(looped, ({ cost }, i) => cost !== units[i].cost), isTrue: isTrue(looped) },
    };
  });
  const told = (side) =>
    `${spread(runs.map((run) => run[side].edits))} edits, median ${median(runs.map((run) => run[side].edits))}, ` +
    `${count(runs, (run) => run[side].isTrue)} truly in band`;
  const detail = `patch: ${told('ours')}, ${count(runs, ({ ours }) => ours.verdict === 'met')} 'met'; the loop: ${told('loop')}`;
  return [
    inSeeds(
      `Twelve units: truly in band, with fewer edits than the loop`,
      runs,
      ({ ours, loop }) => ours.isTrue && ours.edits < loop.edits,
      18,
      detail,
    ),
    atMost(
      `Twelve units: the most games, over the loop's ${loopGames}`,
      Math.max(...runs.map(({ ours }) => ours.trials)) / loopGames,
      0.5,
    ),
  ];
}

export async function hands(options) {
  const wanted = [1 / 6, 1 / 6, 1 / 3, 1 / 3, 0];
  const runs = await twentySeeds(options, async (seed) => {
    const roster = handGame(0.3);
    const [{ metagame }] = await measure(roster, [roster.baseline], { seed });
    const errors = Object.values(metagame.picks).map(({ share }, i) => Math.abs(share - wanted[i]));
    const dominated = Object.entries(metagame.dominatedBy).filter(([, by]) => by.length > 0);
    return {
      error: Math.max(...errors),
      isNamed: metagame.dominatedBy['Wet paper'].join() === 'Paper',
      isAlone: dominated.length === 1,
    };
  });
  const errors = runs.map(({ error }) => error);
  return [
    atMost(
      'Rock, paper, scissors: the worst error of a pick',
      Math.max(...errors),
      0.04,
      `median ${median(errors).toFixed(3)}`,
    ),
    inSeeds('The worse paper is dominated by paper', runs, ({ isNamed }) => isNamed, 20),
    // Up to one diagnosis in twenty may take luck for an edge.
    inSeeds('No other unit is said to be dominated', runs, ({ isAlone }) => isAlone, 19),
  ];
}

/** Unlike the clock, this leaves out what else the machine is doing. */
async function cpuSeconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export async function sixtyUnits({ first }) {
  const { units, roster } = crowd(60);
  let run;
  const measuring = await cpuSeconds(() => measure(roster, [roster.baseline], { seed: first }));
  const patching = await cpuSeconds(async () => (run = await patch(roster, { seed: first })));
  const after = patched(units, run.best.genome);
  const rates = after.map((a) => after.filter((b) => b !== a).map((b) => crowdChance(a, b)));
  const inBand = count(
    rates,
    (own) =>
      Math.abs(own.reduce((a, b) => a + b) / own.length - 0.5) <= 0.05 &&
      own.every((rate) => Math.abs(rate - 0.5) <= 0.2),
  );
  return [
    atMost('Sixty units: measure, CPU seconds', measuring, 60, '1,770,000 games'),
    atMost(
      'Sixty units: patch, CPU seconds',
      patching,
      60,
      `${run.trials} games, ${run.edits.length} edits, '${run.best.verdict}', ${inBand} units truly in band`,
    ),
  ];
}
