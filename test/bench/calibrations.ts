// Bots that are calibrated to players: simulated ones whose truth is known, and real ones at Sudoku.
import { calibrate, createRng, evolve, gene, measure, problem, readTable, target } from 'ga-run';
import { atLeast, atMost, median, overSeeds, percent, share } from './support.ts';
import { effortOf } from './sudoku.ts';

const genome = gene.object({
  hp: gene.real(700, 1300),
  damage: gene.real(14, 26),
  speed: gene.real(0.4, 0.8),
  adds: gene.int(0, 3),
});

/** A boss fight. `dodgeOf` gives the chance to dodge from the health that is left. */
function fight({ hp, damage, speed, adds }, dodgeOf, might, rng) {
  let health = 200;
  for (hp += 40 * adds; hp > 0 && health > 0; hp -= might * (10 + 40 * rng.float()))
    if (rng.chance(speed) && !rng.chance(dodgeOf(health))) health -= damage * 2 * rng.float();
  return health > 0;
}

/** Each makes a population from a seed's stream, and gives a function that plays one of its games. */
const PEOPLE = {
  'as the bot, with another skill': (world) => {
    const dodge = 0.5 + world.pick([-1, 1]) * (0.08 + 0.1 * world.float());
    return (design, rng) => fight(design, () => dodge, 1, rng);
  },
  'of mixed skill, who panic and are thrown by speed': (world) => {
    const [usual, spread, panic, thrown] = [0.35, 0.1, 0.1, 0.3].map((least) => least + 0.2 * world.float());
    return (design, rng) => {
      const skill = usual + rng.normal(0, spread) - thrown * (design.speed - 0.6);
      return fight(design, (health) => skill - (health < 70 ? panic : 0), 1, rng);
    };
  },
  'loosely like the bot, with whims for each design': (world) => {
    const [usual, adds, daring, whim] = [0.35, 0.03, 0.4, 0.03].map((least) => least * (1 + world.float()));
    const whims = new Map();
    return (design, rng) => {
      const key = JSON.stringify(design);
      if (!whims.has(key)) whims.set(key, createRng(key).normal(0, whim));
      const skill = usual + whims.get(key) + rng.normal(0, 0.15) - adds * design.adds ** 1.5;
      // They attack more boldly where a hit hurts less.
      return fight(design, () => skill, 1 + daring * Math.tanh((20 - design.damage) / 4), rng);
    };
  },
};

const [WANTED, WITHIN, ROWS, GAMES] = [0.5, 0.08, 30, 300];

const boss = problem({
  genome,
  params: { dodge: 0.5 },
  fitness: (design, { rng, params }) => ({ won: fight(design, () => params.dodge, 1, rng) }),
  goal: { won: target(WANTED, { within: WITHIN }) },
});

async function tunedFor(people, seed) {
  const rng = createRng(`players ${seed}`);
  const plays = people(rng);
  const winsOf = (design, games) => share(Array.from({ length: games }, () => plays(design, rng)));
  const data = Array.from({ length: ROWS }, () => genome.sample(rng)).map((design) => ({
    genome: design,
    players: GAMES,
    observed: { won: winsOf(design, GAMES) },
  }));
  const calibration = await calibrate(boss, { data, fit: { dodge: [0.1, 0.9] }, seed }).catch((error) => {
    if (!/does not predict/.test(error.message)) throw error;
  });
  if (!calibration) return undefined;
  const [calibrated, bare] = await overSeeds(2, async (i) => {
    const { best } = await evolve(i === 1 ? calibration.problem : boss, { seed });
    const [truth, { low, high }] = [winsOf(best.genome, 40_000), best.metrics.won];
    const [error, isMet] = [Math.abs(truth - WANTED), best.verdict === 'met'];
    return {
      error,
      isMet,
      isFalse: isMet && error > WITHIN,
      holds: low <= truth && truth <= high,
      half: (high - low) / 2,
    };
  });
  return { calibrated, bare };
}

export async function calibrations({ seeds, first }) {
  const rows = [];
  for (const [name, people] of Object.entries(PEOPLE)) {
    const all = await overSeeds(Math.min(seeds, 100), (seed) => tunedFor(people, seed), first);
    const [runs, bare] = ['calibrated', 'bare'].map((side) => all.flatMap((run) => run?.[side] ?? []));
    const meanOf = (some, field) => some.reduce((sum, run) => sum + run[field], 0) / some.length;
    const both = (field) => `${percent(meanOf(runs, field))} against ${percent(meanOf(bare, field))} uncalibrated`;
    rows.push(
      atLeast(
        `${name}: intervals hold`,
        meanOf(runs, 'holds'),
        0.93,
        `${runs.length} of ${all.length} seeds were not refused; ${both('holds')}; half-width ${percent(meanOf(runs, 'half'))}`,
      ),
      atMost(
        `${name}: falsely 'met'`,
        meanOf(runs, 'isFalse'),
        0.02,
        `${both('isFalse')}; 'met' in ${percent(meanOf(runs, 'isMet'))}`,
      ),
      atMost(
        `${name}: error, over the uncalibrated`,
        meanOf(runs, 'error') / meanOf(bare, 'error'),
        0.5,
        both('error'),
      ),
    );
  }
  return rows;
}

/** The sheet does not say how many played each puzzle. So many leave their luck to the puzzle's own effect. */
const PLAYERS = 10_000;

export async function sudoku({ sudoku: path, seeds, first }) {
  if (!path) return [{ measure: 'Give --sudoku PATH', value: '', required: '', holds: 'skipped' }];
  const sheet = await readTable(path, { 'Sudoku Puzzle': 'string', D_TO: 'number', D_TR: 'number' });
  const puzzles = sheet.map((row) => row['Sudoku Puzzle']);
  const rows = [];
  for (const metric of ['D_TO', 'D_TR']) {
    const solver = problem({
      genome: gene.choice(puzzles),
      fitness: (puzzle, { rng }) => ({ [metric]: effortOf(puzzle, rng) }),
    });
    const all = await overSeeds(
      Math.min(seeds, 100),
      async (seed) => {
        const order = createRng(seed).shuffle([...sheet.keys()]);
        const [known, others] = [order.slice(0, 30), order.slice(30)];
        const data = known.map((i) => ({ genome: puzzles[i], players: PLAYERS, [metric]: sheet[i][metric] }));
        const calibration = await calibrate(solver, { data, budget: 700, seed }).catch((error) => {
          if (!/does not predict/.test(error.message)) throw error;
        });
        if (!calibration) return undefined;
        const measured = await measure(
          calibration.problem,
          others.map((i) => puzzles[i]),
          { trials: 20, seed },
        );
        const usual = median(known.map((i) => sheet[i][metric]));
        return measured.map(({ metrics: { [metric]: own } }, at) => {
          const truth = sheet[others[at]][metric];
          return {
            holds: Number.isFinite(own.mean) && own.low <= truth && truth <= own.high,
            error: Number.isFinite(own.mean) ? Math.abs(own.mean / truth - 1) : Infinity,
            blind: Math.abs(usual / truth - 1),
          };
        });
      },
      first,
    );
    const runs = all.filter(Boolean);
    const covers = runs.map((run) => share(run.map(({ holds }) => holds)));
    const errorOf = (field) => median(runs.flat().map((row) => row[field]));
    rows.push(
      atLeast(
        `${metric}: intervals cover the other rows`,
        share(runs.flat().map(({ holds }) => holds)),
        0.9,
        `${runs.length} of ${all.length} draws were not refused; 90% or more in ${covers.filter((one) => one >= 0.9).length}; the least ${percent(Math.min(...covers))}`,
      ),
      atMost(
        `${metric}: median error`,
        errorOf('error'),
        0.25,
        `${percent(errorOf('blind'))} for the rows' median, with no bot`,
      ),
    );
  }
  return rows;
}
