// The procedure of `calibrate`. It has the simulator play the designs that people played: as it is, while it fits the
// params, and with those. Last it plays some other designs, of which one is to be playtested next.
import { withAmbient } from '../../numeric/ambient.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import { count } from '../../input/messages.ts';
import { resolveProblem, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Ledger } from '../../trials/ledger.ts';
import type { Tried } from '../../trials/past-trials.ts';
import type { Procedure } from '../../trials/procedure.ts';
import type { Tally } from '../../trials/tally.ts';
import { confirm } from '../confirm.ts';
import { fitParams, type Ranges } from './fit-params.ts';
import type { Row } from './evidence.ts';

/** Trials for each design and case, and how many sets of params and other designs are tried. */
export interface CalibratePlan {
  budget: number;
  rows: number;
  bare: number;
  fit: { tries: number; trials: number };
  others: { count: number; trials: number };
}

export interface CalibrateSetup<G> {
  /** Its aims are the observed metrics. */
  resolved: ResolvedProblem<G>;
  rows: readonly Row<G>[];
  fit: Ranges;
  seed: number;
  plan: CalibratePlan;
  /** A random design in the range that people played, if one may be tried. */
  sample(rng: Rng, params: object): G | undefined;
}

export interface Calibrating<G> {
  params: object;
  /** By row: with the params that were given, and with the fitted ones. */
  bare: Tally[];
  tallies: Tally[];
  others: Tried<G>[];
}

/** Shares of the budget. The rest goes to the rows. */
const SHARES = { others: 0.1, bare: 0.15, fit: 0.4 };
/** For each row: the usual trials, the most, and the fewest. */
const TRIALS = { usual: 1000, most: 100_000, least: 4 };
/** Sets of params: the fewest, the most for each param, and the fewest trials of each in a row and case. */
const TRIES = { least: 4, each: 12, trials: 10 };
const OTHERS = { most: 40, trials: 10 };

export function calibratePlanOf<G>(
  { cases, deterministic }: ResolvedProblem<G>,
  rows: number,
  fitted: number,
  given?: number,
): CalibratePlan {
  const once = rows * cases.length;
  const mostTries = fitted && TRIES.each * (fitted + 1);
  const least = once * (deterministic ? 1 : TRIALS.least) * (fitted ? 3 * TRIES.least : 1);
  const usual = deterministic
    ? once * (3 * mostTries + 1) + 10 * OTHERS.most * cases.length
    : rows * TRIALS.usual * (fitted ? 3 : 1);
  const budget = given ?? Math.max(usual, least);
  if (budget < least)
    throw new Error(
      `calibrate: a budget of ${count(budget)} trials is too small for ${count(rows)} designs. Give it at least ${count(least)}.`,
    );
  const trialsOf = (total: number, units: number): number =>
    deterministic ? 1 : clamp(Math.floor(total / units / cases.length), 1, TRIALS.most);

  const spare = Math.min(SHARES.others * budget, budget - once * (fitted ? TRIES.least + 2 : 1));
  const many = clamp(Math.floor(spare / cases.length / (deterministic ? 1 : OTHERS.trials)), 0, OTHERS.most);
  const others = { count: many, trials: trialsOf(spare, many || 1) };
  const tries =
    fitted &&
    clamp(Math.floor((SHARES.fit * budget) / once / (deterministic ? 1 : TRIES.trials)), TRIES.least, mostTries);
  const fit = { tries, trials: trialsOf(SHARES.fit * budget, rows * (tries || 1)) };
  const bare = fitted && trialsOf(SHARES.bare * budget, rows);
  const left = budget - cases.length * many * others.trials - once * (bare + tries * fit.trials);
  return { budget, rows: trialsOf(left, rows), bare, fit, others };
}

export function* calibrateProcedure<G>(setup: CalibrateSetup<G>, ledger: Ledger): Procedure<Calibrating<G>> {
  const { resolved, rows, seed, plan } = setup;
  const genomes = rows.map(({ genome }) => genome);
  function* played(phase: string, params: object, some: readonly G[], each: number): Procedure<Tally[]> {
    const own = resolveProblem(resolved.spec, params);
    const batch = { key: phaseKey(seed, phase), generation: 0, genomes: some, trials: own.cases.map(() => each) };
    return some.length > 0 ? yield* confirm(own, ledger, batch, {}) : [];
  }

  /** Each try has seeds of its own, so that its luck is averaged away. */
  const tryOut = (values: object): Procedure<Tally[]> =>
    played(`calibrate fit ${ledger.spent}`, { ...resolved.params, ...values }, genomes, plan.fit.trials);

  const rng = createRng(phaseKey(seed, 'calibrate choices'));
  const bare = plan.bare > 0 ? yield* played('calibrate bare', resolved.params, genomes, plan.bare) : undefined;
  const params = bare
    ? { ...resolved.params, ...(yield* fitParams(setup, plan.fit.tries, tryOut, rng)) }
    : resolved.params;
  const tallies = yield* played('calibrate', params, genomes, plan.rows);
  const drawn = withAmbient(rng, () => Array.from({ length: plan.others.count }, () => setup.sample(rng, params)));
  const others = drawn.filter((genome) => genome !== undefined);
  const theirs = yield* played('calibrate others', params, others, plan.others.trials);
  return { params, bare: bare ?? tallies, tallies, others: others.map((genome, i) => ({ genome, tally: theirs[i] })) };
}
