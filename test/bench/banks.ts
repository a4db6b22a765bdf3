// `explore`. Each bank is judged by true win ratios, or by battles of its own that the run never saw.
import { between, createRng, evolve, explore, problem } from 'ga-run';
import { battle } from '../../samples/arena/battle.ts';
import { lastFiveSetups } from '../../samples/arena/players.ts';
import { mend, randomSetup, rules, setupGene } from '../../samples/arena/setup.ts';
import { squadChance, squads } from '../support/squads.ts';
import { atLeast, atMost, inSeeds, median, percent, share, spread, twentySeeds } from './support.ts';

const WON = [0, 0.2, 0.4, 0.6, 0.8, 1];
const SIZE = [0, 50, 80, 110, 140];
const NICHES = (WON.length - 1) * (SIZE.length - 1);
const BUDGET = 60_000;
const JUDGED = 1500;

const players = lastFiveSetups('one player', 0.75);
const sizeOf = (setup) => setup.reduce((all, { amount }) => all + amount, 0);
const arena = {
  genome: setupGene,
  constraints: rules,
  repair: (setup, { rng }) => mend(setup, rng),
  cases: players,
  fitness: (challenge, { case: player, rng }) => ({ won: battle(player, challenge, rng).won, size: sizeOf(challenge) }),
};

const binOf = (edges, value) =>
  Math.min(
    edges.findLastIndex((edge) => edge <= value),
    edges.length - 2,
  );
const nicheOf = (won, size) => binOf(WON, won) * (SIZE.length - 1) + binOf(SIZE, size);

function winRatio(challenge, battles, rng) {
  let won = 0;
  for (let i = 0; i < battles; i++) won += battle(players[i % players.length], challenge, rng).won;
  return won / battles;
}

/** The niches whose design, on other battles, does lie in them. */
const trulyFilled = (designs, rng) =>
  new Set(
    designs.flatMap((design, niche) =>
      design && nicheOf(winRatio(design, JUDGED, rng), sizeOf(design)) === niche ? niche : [],
    ),
  );

/** Each search stops as soon as its bands are met, and has few enough trials that this is a hard rival. */
async function oneEvolveEach(seed) {
  const runs = [];
  for (let niche = 0; niche < NICHES; niche++) {
    const [won, size] = [Math.floor(niche / (SIZE.length - 1)), niche % (SIZE.length - 1)];
    const top = SIZE[size + 1] + (size === SIZE.length - 2 ? 0.5 : -0.5);
    const goal = { won: between(WON[won], WON[won + 1]), size: between(SIZE[size] - 0.5, top) };
    runs.push(await evolve(problem({ ...arena, goal }), { seed, budget: BUDGET / 10, stopWhenMet: true }));
  }
  return { designs: runs.map(({ best }) => best.genome), trials: runs.reduce((all, { trials }) => all + trials, 0) };
}

/** Twenty battles for each design, and each niche keeps the one that seemed nearest its middle. */
function plainMapElites(trials, rng) {
  const elites = [];
  for (let tried = 0; tried < trials / 20; tried++) {
    const held = elites.filter(Boolean);
    const design = tried < 50 ? randomSetup(rng) : mend(setupGene.mutate(rng.pick(held).design, rng), rng);
    const won = winRatio(design, 20, rng);
    const [niche, bin] = [nicheOf(won, sizeOf(design)), binOf(WON, won)];
    const off = Math.abs(won - (WON[bin] + WON[bin + 1]) / 2);
    if (!elites[niche] || off < elites[niche].off) elites[niche] = { design, off };
  }
  return Array.from(elites, (elite) => elite?.design);
}

export async function arenaBank(options) {
  const runs = await twentySeeds(options, async (seed) => {
    const rng = createRng(`judge ${seed}`);
    const each = await oneEvolveEach(seed);
    const budget = Math.floor(each.trials / 2);
    const bank = await explore(problem(arena), { seed, budget, across: { won: WON, size: SIZE } });
    const ours = trulyFilled(
      bank.niches.map(({ members }) => members[0]?.genome),
      rng,
    );
    const [evolved, plain] = [each.designs, plainMapElites(budget, createRng(`plain ${seed}`))].map((all) =>
      trulyFilled(all, rng),
    );
    const any = new Set([...ours, ...evolved, ...plain]).size;
    return { any, ours: ours.size, evolved: evolved.size, plain: plain.size, trials: bank.trials, theirs: each.trials };
  });
  const total = (key) => runs.reduce((all, run) => all + run[key], 0);
  const told = `one evolve each: ${percent(total('evolved') / total('any'))}; plain MAP-Elites: ${percent(total('plain') / total('any'))}`;
  return [
    atLeast(
      'Arena: niches truly filled, of those that any method fills',
      total('ours') / total('any'),
      0.95,
      `${spread(runs.map(({ any }) => any))} of ${NICHES} can be; ${told}`,
    ),
    atMost(
      'Arena: trials, over those of one evolve for each niche',
      total('trials') / total('theirs'),
      0.5,
      `median ${median(runs.map(({ trials }) => trials))} and ${median(runs.map(({ theirs }) => theirs))}`,
    ),
  ];
}

export async function fiftySquads(options) {
  const ways = { 'as a goal': { size: [3, 6] }, 'as a bin': { won: [0.65, 0.75] } };
  const rows = [];
  for (const [way, across] of Object.entries(ways)) {
    const runs = await twentySeeds(options, async (seed) => {
      const { niches, trials } = await explore(squads, { seed, budget: 400_000, across, each: 50 });
      const members = niches[0].members.map(({ genome }) => genome);
      const uses = members.flat().map((unit) => members.filter((squad) => squad.includes(unit)).length);
      return { members, trials, uses: Math.max(...uses) };
    });
    const detail = `${spread(runs.map(({ trials }) => trials))} trials; no unit in more than ${Math.max(...runs.map(({ uses }) => uses))}`;
    const inBand = runs.flatMap(({ members }) => members.map((squad) => Math.abs(squadChance(squad) - 0.7) <= 0.05));
    rows.push(
      inSeeds(`Squads, with 70% ${way}: 50 members`, runs, ({ members }) => members.length === 50, 20, detail),
      atLeast(`Squads, with 70% ${way}: members truly in band`, share(inBand), 0.97),
    );
  }
  return rows;
}
