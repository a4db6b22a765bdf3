// All that is fixed about an explanation before its first trial: what is moved, and how the budget is shared out.
import { requireDistinctPaths } from '../../genome/space.ts';
import { count } from '../../input/messages.ts';
import { clamp, sum } from '../../numeric/math.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { casesTouchedBy } from '../../problem/roster/roster.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import { casesOf, chosenFactors, movesOf, type Change, type Factor } from './factors.ts';
import { allowing, reachOf } from './rules.ts';

/** 'together': the effects come from trials that moved many numbers. 'near': one at a time. 'whole': and each number
 *  was also tried along its whole range. */
export type ExperimentDesign = 'together' | 'near' | 'whole';

/** Sizes are in rounds: one trial in every case. */
export interface Plan {
  design: ExperimentDesign;
  /** For the genome itself. */
  centre: number;
  /** For each move; where many move together, the number of blocks. */
  move: number;
  /** For each level along a number's range. */
  level: number;
  /** How often the curves are looked at to choose further levels. */
  passes: number;
  /** How many genomes move several numbers, and the rounds of each. */
  mixes: number;
  mix: number;
}

export interface ExplainSetup<G> {
  resolved: ResolvedProblem<G>;
  genome: G;
  settings: Pick<CountedSettings, 'onError' | 'timeout'> & { seed: number; budget: number };
  factors: Factor[];
  unmoved: string[];
  /** Those that have effects. */
  moves: Change;
  /** The indexes of the factors that are numbers. */
  numbers: number[];
  /** By factor, for numbers: how far the rules let it go. */
  reach: ([number, number] | undefined)[];
  allows(change: Change): boolean;
  /** `trials` is the most that it plays. */
  plan: Plan & { trials: number };
}

/** The genomes that share a seed where many numbers move together. One is the genome itself. */
export const BLOCK = 6;
/** The stretches into which a range is cut at first. */
export const STRETCHES = 10;
/** Levels for each number and pass: where its curves are steepest, and at the ends of its safe range. */
export const [STEEP_LEVELS, EDGE_LEVELS] = [2, 2];

const MOST_MOVES = 600;
/** Every outcome is kept until the end. */
const MOST_TRIALS = 5_000_000;
/** With fewer rounds for each move, many move together. */
const FEW_ROUNDS = 40;
const FEWEST_ROUNDS = 8;
/** The effects come first: they get each of these shares of the budget, up to so many rounds for a move. */
const EFFECT_SHARES = [
  [1, 100],
  [0.5, 600],
  [0.18, Infinity],
];
/**
 * The levels' share of what the effects leave, and the passes: as a rule, and where that would spread them too thin.
 */
const SWEEPS = [
  [0.24, 8],
  [0.45, 2],
];
/** The mixes' share. The genome itself and the ends of the safe ranges get the rest. */
const MIXES = 0.15;

const NO_CURVES = { level: 0, passes: 0, mixes: 0, mix: 0 };

const mixesFor = (numbers: number): number => (numbers < 2 ? 0 : Math.min(150, 20 * numbers));

/** `moves` and `numbers` are the rounds that one round of each would cost. */
interface Costs {
  moves: number;
  numbers: number;
  mixes: number;
}

function exactPlan(rounds: number, { moves, numbers, mixes }: Costs): Plan {
  const left = rounds - 1 - moves - numbers * (STRETCHES + 1);
  if (left < 0 || numbers === 0) return { design: 'near', centre: 1, move: 1, ...NO_CURVES };
  const own = left >= 2 * mixes ? mixes : 0;
  const passes = Math.min(12, Math.floor((left - own) / (numbers * (STEEP_LEVELS + EDGE_LEVELS))));
  return { design: 'whole', centre: 1, move: 1, level: 1, passes, mixes: own, mix: 1 };
}

function noisyPlan(rounds: number, { moves, numbers, mixes }: Costs): Plan {
  const each = Math.floor(rounds / (moves + 1));
  const move = Math.max(...EFFECT_SHARES.map(([share, most]) => Math.min(most, Math.floor(share * each))));
  const left = rounds - move * (moves + 1);

  const [level, passes] =
    SWEEPS.map(([share, times]) => [
      Math.floor((share * left) / (numbers * (STRETCHES + times * STEEP_LEVELS))),
      times,
    ]).find(([rounds]) => rounds >= FEWEST_ROUNDS) ?? [];
  if (numbers === 0 || level === undefined) return { design: 'near', centre: each, move: each, ...NO_CURVES };
  const centre = move + Math.floor(left * Math.min(0.25, 0.45 / Math.sqrt(numbers)));
  const own = Math.min(mixes, Math.floor((MIXES * left) / FEWEST_ROUNDS));
  const mix = own > 0 ? Math.min(centre, Math.floor((MIXES * left) / own)) : 0;
  return { design: 'whole', centre, move, level, passes, mixes: own, mix };
}

/** What a round of the change costs, as a share of a whole one. */
export const shareOfCases = <G>(
  { resolved, factors }: Pick<ExplainSetup<G>, 'resolved' | 'factors'>,
  change: Change,
): number => (casesOf(factors, change) ?? resolved.cases).length / resolved.cases.length;

/** Whether a move changes too much to share a trial with others. */
export const movesAlone = ({ range, isShared }: Factor): boolean => !range || isShared === true;

function planOf<G>(
  setup: Omit<ExplainSetup<G>, 'plan' | 'settings'>,
  given: number | undefined,
  share: number,
): [Plan, budget: number] {
  const { resolved, factors, moves, numbers } = setup;
  const cases = resolved.cases.length;
  const costs = {
    moves: sum(moves.map((move) => shareOfCases(setup, [move]))),
    numbers: sum(numbers.map((factor) => shareOfCases(setup, [[factor, undefined]]))),
    mixes: mixesFor(numbers.length),
  };
  const alone = moves.filter(([factor]) => movesAlone(factors[factor])).length;
  const blocks = Math.max(FEWEST_ROUNDS, Math.ceil((3 * moves.length + FEWEST_ROUNDS * alone) / (BLOCK - 1)));
  const oneByOne = Math.ceil((costs.moves + 1) * (resolved.deterministic ? 1 : FEWEST_ROUNDS));
  // A roster's stat plays only its unit's pairs, which saves more than moving many at once.
  const mayMix = !resolved.deterministic && !resolved.roster && moves.length - alone > 4;
  const least = cases * Math.min(oneByOne, mayMix ? blocks * BLOCK : Infinity);
  const usual = resolved.deterministic
    ? cases * Math.ceil(1 + costs.moves + 60 * costs.numbers + 2 * costs.mixes)
    : clamp(Math.max(8000 * factors.length, 1000 * cases * Math.ceil(costs.moves + 1)), 20_000, 300_000);
  const budget = given ?? Math.max(least, usual);
  if (Math.min(budget, MOST_TRIALS) < least) {
    throw new Error(
      `explain: ${count(Math.floor(Math.min(budget, MOST_TRIALS) / share))} trials are too few to move these ${count(factors.length)} traits. ` +
        `It takes ${count(Math.ceil(least / share))}: ${least > MOST_TRIALS ? '' : 'raise the budget, or '}name fewer in traits.`,
    );
  }
  const rounds = Math.floor(Math.min(budget, MOST_TRIALS) / cases);
  if (resolved.deterministic) return [exactPlan(rounds, costs), budget];
  if (!mayMix || rounds >= FEW_ROUNDS * (costs.moves + 1) || rounds < blocks * BLOCK)
    return [noisyPlan(rounds, costs), budget];
  return [{ design: 'together', centre: 0, move: Math.floor(rounds / BLOCK), ...NO_CURVES }, budget];
}

/** Its budget is this `share` of the call's. */
export function explainSetupOf<G>(
  resolved: ResolvedProblem<G>,
  genome: G,
  settings: CountedSettings,
  traits: unknown,
  share = 1,
): ExplainSetup<G> {
  requireDistinctPaths('explain', resolved.kind.space);
  const { factors: chosen, unmoved } = chosenFactors(resolved.kind, genome, traits);
  const factors = chosen.map((factor) => ({ ...factor, cases: casesTouchedBy(resolved, factor.trait) }));
  const wanted = sum(factors.map(({ options }) => (options ? options.length - 1 : 2)));
  if (wanted > MOST_MOVES) {
    throw new Error(
      `explain would make ${count(wanted)} moves of ${count(factors.length)} traits, and the limit is ${count(MOST_MOVES)}. ` +
        `Name fewer in traits, as in { traits: ['${factors[0].trait}'] }.`,
    );
  }
  const allows = allowing(resolved, genome, factors);
  const moves = factors
    .flatMap((factor, i) => movesOf(factor).map((to): Change[0] => [i, to]))
    .filter((one) => allows([one]));
  if (moves.length === 0) {
    throw new Error(
      factors.length === 0
        ? 'explain moves numbers and choices, and finds none here. Use measure to compare whole genomes.'
        : 'explain cannot move any trait alone without breaking a constraint. Use measure to compare whole genomes.',
    );
  }
  const numbers = factors.flatMap(({ range }, i) => (range ? i : []));
  const reach = factors.map((factor, i) => factor.range && reachOf(factor, (to) => allows([[i, to]])));
  const stuck = factors.filter((_, i) => !moves.some(([factor]) => factor === i)).map(({ trait }) => trait);
  const parts = { resolved, genome, factors, unmoved: [...unmoved, ...stuck], moves, numbers, reach, allows };
  const [plan, budget] = planOf(parts, settings.budget, share);
  return {
    ...parts,
    plan: { ...plan, trials: Math.min(budget, MOST_TRIALS) },
    settings: { seed: 1, ...settings, budget },
  };
}
