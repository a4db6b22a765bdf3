// Tuning against the worst cases. A hunt finds the cases that come nearest to breaking a goal, a search tunes against
// all that have been kept, and so on in rounds. The verdict comes from one more hunt.
//
// `evolve` and `patch` use it where a goal needs a hunt. They differ in the search, which tuners.ts has.
//
// Source: the exchange method for semi-infinite programs (Blankenship and Falk 1976).
import { skippedWarnings } from '../../estimates/warnings.ts';
import { ifValid } from '../../input/json.ts';
import { count } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { noteSpent, openLedger, type Ledger } from '../../trials/ledger.ts';
import { pastTrialsOf, type PastTrials, type Tried } from '../../trials/past-trials.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { isUnsound, type Tally } from '../../trials/tally.ts';
import { tooManyFailures } from '../failures.ts';
import { keyOf } from '../setup.ts';
import { findingsOf, huntWarnings, pastBand, type HuntFindings } from './findings.ts';
import { keptAfter, type Kept } from './kept.ts';
import { huntPlanOf, SMALLEST_HUNT, type HuntPlan } from './plan.ts';
import { huntProcedure } from './procedure.ts';

export interface ExchangePlan {
  budget: number;
  /** How many searches there may be. */
  rounds: number;
  /** The most that get a verdict. */
  finalists: number;
  /** A hunt between two searches, and the last one for each finalist. */
  hunt: HuntPlan;
  verdict: HuntPlan;
}

/** What one search between two hunts is given. */
export interface TuningRound<G> {
  index: number;
  /** How many more the budget allows. */
  later: number;
  seed: number;
  /** Absent in a first search with no genome to start from. */
  genome?: G;
  inputs: unknown[];
  trials: number;
  /** The fresh trials that each case is likely to get for the verdict. */
  confirm: number;
  /** Those that random cases get. */
  random: number;
}

/** A search against the kept cases. It gives the genomes that it has come to, the best first. */
export type Tuner<G> = (round: TuningRound<G>) => Procedure<G[]>;

export interface ExchangeSetup<G> {
  resolved: ResolvedProblem<G>;
  settings: CountedSettings;
  earlier?: Earlier<G>;
  plan: ExchangePlan;
}

/** What it has so far. */
export interface ExchangeState<G> {
  ledger: Ledger;
  /** What the next hunts are for, in turns. With none, a search comes first. */
  genomes: G[];
  kept: Kept[];
  /** By hunt, with the trials that had been spent by its end. */
  found: (HuntFindings<G> & { spent: number; random: Tally })[];
  /** Searches so far. */
  rounds: number;
  /** The trials of the latest hunts, for as long as those have found nothing to mend. */
  clean: number;
  /** For the live view. */
  doing: string;
  tried: Tried<G>[];
}

const USUAL_BUDGET = 400_000;
const VERDICT_SHARE = 0.25;
/** Of the rest. */
const HUNTS_SHARE = 0.55;
const ROUND = { trials: 60_000, fewest: 2, most: 8 };
const SMALLEST_SEARCH = 600;
/** Each point of a front costs a hunt, so it has no more than these. */
const FRONT = 6;

export function exchangePlanOf<G>(
  where: string,
  resolved: ResolvedProblem<G>,
  settings: CountedSettings,
): ExchangePlan {
  const finalists =
    settings.algorithm === 'nsga2' ? Math.min(FRONT, settings.population ?? FRONT) : (settings.keep ?? 1);
  const usual = USUAL_BUDGET * Math.sqrt(finalists);
  const {
    budget = Math.ceil(
      (1 - VERDICT_SHARE) * usual + (settings.confirm ? finalists * settings.confirm : VERDICT_SHARE * usual),
    ),
  } = settings;
  const confirm = settings.confirm ?? Math.floor((VERDICT_SHARE * budget) / finalists);
  const rest = budget - finalists * confirm;
  const leastRest = Math.ceil(
    ROUND.fewest * Math.max(SMALLEST_HUNT / HUNTS_SHARE, SMALLEST_SEARCH / (1 - HUNTS_SHARE)),
  );
  const least = settings.confirm
    ? leastRest + finalists * confirm
    : Math.ceil(Math.max(leastRest / (1 - VERDICT_SHARE), (finalists * SMALLEST_HUNT) / VERDICT_SHARE));
  if (budget < least) {
    throw new Error(
      `${where}: a budget of ${count(budget)} trials is too small to hunt for the worst cases and tune against them. Give it at least ${count(least)}.`,
    );
  }
  const rounds = clamp(Math.round(rest / ROUND.trials), rest < 10 * leastRest ? ROUND.fewest : 4, ROUND.most);
  const hunt = huntPlanOf(where, resolved, Math.floor((HUNTS_SHARE * rest) / rounds));
  return { budget, rounds, finalists, hunt, verdict: huntPlanOf(`${where}: confirm`, resolved, confirm) };
}

/** The worst cases of earlier results, as far as this problem's gene still has them. */
export function keptFrom<G>({ caseKind }: ResolvedProblem<G>, pasts: readonly PastTrials[]): Kept[] {
  return (pasts[0]?.worst ?? []).flatMap(
    (input) => ifValid(() => ({ input: caseKind!.adopt(input, ''), foundIn: -1, hasBroken: true })) ?? [],
  );
}

export function openExchange<G>(
  resolved: ResolvedProblem<G>,
  genome: G | undefined,
  pasts: readonly PastTrials[],
): ExchangeState<G> {
  const [ledger, kept] = [openLedger(resolved), keptFrom(resolved, pasts)];
  return {
    ledger,
    genomes: genome === undefined ? [] : [genome],
    kept,
    found: [],
    rounds: 0,
    clean: 0,
    doing: '',
    tried: [],
  };
}

/** It tunes at least `leastRounds` times, though the hunts find nothing to mend. */
export function* exchangeProcedure<G>(
  setup: ExchangeSetup<G>,
  state: ExchangeState<G>,
  tuner: Tuner<G>,
  leastRounds = 0,
): Procedure {
  const { plan } = setup;
  const isOver = (): boolean =>
    state.rounds === plan.rounds ||
    state.clean >= 0.8 * plan.verdict.size ||
    leftOf(setup, state) < plan.hunt.size + SMALLEST_SEARCH;

  if (state.genomes.length === 0) yield* tune(setup, state, tuner);
  while (!isOver()) {
    state.doing = 'hunting';
    const findings = yield* hunt(
      setup,
      state,
      state.genomes[state.found.length % state.genomes.length],
      plan.hunt,
      `${state.found.length}`,
    );
    if (isLikelyMet(setup, findings) && state.rounds >= leastRounds) state.clean += findings.hunt.trials;
    else {
      state.clean = 0;
      yield* tune(setup, state, tuner);
    }
  }
  state.doing = 'hunting afresh for the verdict';
  // The winner's comes last, and so has the cases that the others have turned up.
  for (const genome of state.genomes.toReversed()) yield* hunt(setup, state, genome, plan.verdict, 'true');
}

const leftOf = <G>({ plan }: ExchangeSetup<G>, { ledger }: ExchangeState<G>): number =>
  plan.budget - plan.finalists * plan.verdict.size - ledger.spent;

function* hunt<G>(
  setup: ExchangeSetup<G>,
  state: ExchangeState<G>,
  genome: G,
  plan: HuntPlan,
  name: string,
): Procedure<HuntFindings<G>> {
  const [{ resolved, settings }, { ledger, found }, key] = [setup, state, keyOf(setup, `hunt ${name}`)];
  const known = state.kept.map(({ input }) => input);
  const hunted = yield* huntProcedure(resolved, ledger, { genome, key, plan, known, settings });
  if (found.length === 0 && isUnsound(resolved, hunted.random)) throw tooManyFailures(ledger, false);
  const findings = findingsOf(resolved, ledger.metrics, hunted);
  state.kept = keptAfter(hunted, state.kept, found.length);
  found.push({ ...findings, spent: ledger.spent, random: hunted.random });
  state.tried.push({ genome, tally: hunted.random });
  return findings;
}

/** Whether the last hunt, with its narrower intervals, would say 'met' of the same values. */
function isLikelyMet<G>({ resolved, plan }: ExchangeSetup<G>, { candidate }: HuntFindings<G>): boolean {
  const narrowing = Math.sqrt(plan.hunt.confirm / plan.verdict.confirm) || 1;
  return resolved.aims.filter(isBand).every((aim, row) => {
    const { value, low, high } = candidate.goals[row];
    return [low, high].every((end) => pastBand(aim, value + narrowing * (end - value)) <= 0) && !Number.isNaN(value);
  });
}

function* tune<G>(setup: ExchangeSetup<G>, state: ExchangeState<G>, tuner: Tuner<G>): Procedure {
  const [{ plan }, { ledger }, left] = [setup, state, leftOf(setup, state)];
  const affordable = Math.floor((left + plan.hunt.size) / (plan.hunt.size / HUNTS_SHARE));
  const toCome = clamp(affordable, 1, plan.rounds - state.rounds);
  const spared = ((state.found.at(-1)?.hunt.each ?? 0) * plan.verdict.size) / plan.hunt.size;
  const index = state.rounds++;
  state.doing = `tuning against ${count(state.kept.length)} cases`;
  const search = tuner({
    index,
    later: toCome - 1,
    seed: keyOf(setup, `turn ${index}`),
    genome: state.genomes[0],
    inputs: state.kept.map(({ input }) => input),
    trials: Math.floor((left - (toCome - 1) * plan.hunt.size) / toCome),
    // No search plays a confirmation, but each aims far enough inside the bands for that of the last hunt.
    // Where the cases are few, a hunt runs out of new ones and has more to spare.
    confirm: Math.ceil(Math.max(plan.verdict.confirm / plan.verdict.listed || plan.verdict.random, spared)),
    random: plan.verdict.random,
  });

  // The search keeps a ledger of its own, so its trials are counted on their way through.
  let step = search.next();
  while (!step.done) {
    const outcomes = yield step.value;
    noteSpent(ledger, step.value.size, outcomes);
    step = search.next(outcomes);
  }
  state.genomes = step.value;
}

export const exchangeWarnings = <G>(
  { resolved, plan }: ExchangeSetup<G>,
  { found, ledger, genomes }: ExchangeState<G>,
): string[] => [...huntWarnings(resolved, plan.verdict, found.slice(-genomes.length)), ...skippedWarnings(ledger)];

export const pastOfExchange = <G>(
  resolved: ResolvedProblem<G>,
  state: ExchangeState<G>,
  digest: string,
): PastTrials => ({
  ...pastTrialsOf(resolved, state.ledger.metrics, state.tried, digest),
  worst: state.kept.map(({ input }) => input),
});
