// The gym: each exercise makes one call on the game of a seed, and holds its result to the laws. Methods are developed
// on seeds below 100,000, and the figures in docs/performance.md come from those above.
import { evolve, explain, explore, measure, patch } from 'ga-run';
import { reported } from '../support/reported.ts';
import { gameOf } from './games.ts';
import { huntOf } from './hunts.ts';
import * as laws from './laws.ts';
import { rosterOf } from './rosters.ts';

export const FIRST_REPORTING_SEED = 100_001;

const evolving = (budget) => async (game) => {
  const run = await evolve(game.problem, { ...game.options, budget });
  const error = game.isReachable ? laws.errorOf(game, run.best.genome) : undefined;
  return { laws: laws.runLaws(game, run, budget), error, isMet: run.best.verdict === 'met' };
};

const patching = (budget) => async (game) => {
  const run = await patch(game.patchable, { ...game.options, budget });
  return {
    laws: [...laws.runLaws(game, run, budget), ...laws.editLaws(game, run)],
    error: game.isReachable ? laws.errorOf(game, run.best.genome) : undefined,
    isMet: run.best.verdict === 'met',
    edits: run.edits.length,
  };
};

/** `measure` cannot skip a game that fails. */
const measuring = (trials) => async (game) => {
  if (game.options.onError) return undefined;
  const [candidate] = await measure(game.problem, [game.shipped], { ...game.options, trials });
  const dominance = candidate.metagame ? laws.dominanceLaws(game, candidate) : [];
  return { laws: [...laws.candidateLaws(game, candidate), ...dominance] };
};

async function explaining(game) {
  if (!game.traits.some(({ range }) => range)) return undefined;
  let found;
  const report = await reported(
    async () => (found = await explain(game.problem, game.witness, { ...game.options, budget: 20_000 })),
  );
  const effects = laws.effectLaws(game, game.witness, found.effects);
  return {
    laws: [
      ...laws.candidateLaws(game, found.at),
      ...effects,
      ...laws.sliderLaws(game, report),
      ...laws.budgetLaws(found, 20_000),
    ],
  };
}

/** The bins take the place of the goals on `won`. */
async function exploring(game) {
  const across = { won: [0.2, 0.4, 0.6, 0.8] };
  const bank = await explore(game.problem, { ...game.options, across, budget: 20_000 });
  const left = { ...game, bands: game.bands.filter(({ metric }) => metric !== 'won') };
  const members = bank.niches.flatMap((niche) => niche.members);
  return {
    laws: [...members.flatMap((member) => laws.candidateLaws(left, member)), ...laws.budgetLaws(bank, 20_000)],
    filled: members.length,
  };
}

/** By name: the kind of game, and the call. */
export const EXERCISES = {
  'evolve, 300': [gameOf, evolving(300)],
  'evolve, 3,000': [gameOf, evolving(3000)],
  patch: [gameOf, patching(10_000)],
  measure: [gameOf, measuring(400)],
  explain: [gameOf, explaining],
  explore: [gameOf, exploring],
  'measure, roster': [rosterOf, measuring(1000)],
  'evolve, roster': [rosterOf, evolving(10_000)],
  'patch, roster': [rosterOf, patching(30_000)],
  'measure, hunt': [huntOf, measuring(20_000)],
  'evolve, hunt': [huntOf, evolving(60_000)],
  'patch, hunt': [huntOf, patching(60_000)],
};

/** Undefined where the call does not apply to that game. */
export async function exercise(name, seed) {
  const [make, call] = EXERCISES[name];
  const [game, { warn }] = [make(seed), console];
  console.warn = () => {};
  const result = await call(game).finally(() => (console.warn = warn));
  return result && { seed, ingredients: game.ingredients, ...result };
}
