// Tuning against the worst cases, for `evolve` and `patch`. A hunt finds the cases that come nearest to breaking a goal, a
// search tunes against all that have been kept, and so on in turns. The verdict comes from one more hunt.
//
// Source: the exchange method for semi-infinite programs (Blankenship and Falk 1976).
import type { Context } from '../../host/host.ts';
import { ifValid } from '../../input/json.ts';
import { count } from '../../input/messages.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { tooManyFailures } from '../../search/failures.ts';
import { askHunt, huntPlanOf, openHunt, SMALLEST_HUNT, tellHunt } from '../../search/hunt/hunt.ts';
import type { Hunt, HuntPlan, Step } from '../../search/hunt/hunt.ts';
import { keptAfter, type Kept } from '../../search/hunt/kept.ts';
import { isUnsound } from '../../search/score.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, type Ledger } from '../../trials/ledger.ts';
import { pastTrialsOf, type PastTrials, type Tried } from '../../trials/past-trials.ts';
import { drive } from '../driver.ts';
import type { Report } from '../table.ts';
import { skippedWarnings } from '../warnings.ts';
import type { Tuner, Turn } from './tuners.ts';
import { findingsOf, pastBand, shortHuntWarnings, type Findings } from './findings.ts';

export interface TurnsPlan {
  budget: number;
  /** How many searches there may be. */
  turns: number;
  /** A hunt between two searches, and the last one. */
  hunt: HuntPlan;
  verdict: HuntPlan;
}

export interface Turns<G, S> {
  ledger: Ledger;
  /** Of the latest turn. */
  tuner?: S;
  genome?: G;
  kept: Kept[];
  /** By hunt, with the trials that had been spent by its end. */
  found: (Findings<G> & { spent: number })[];
  turns: number;
  /** The trials of the latest hunts, for as long as those have found nothing to mend. */
  clean: number;
  /** At most one of these two is under way. */
  hunt?: Hunt<G>;
  turn?: Turn<G>;
  /** The last hunt has begun. */
  isConfirming: boolean;
  tried: Tried<G>[];
}

const USUAL_BUDGET = 400_000;
const VERDICT_SHARE = 0.25;
/** Of the rest. */
const HUNTS_SHARE = 0.55;
const TURN = { trials: 60_000, fewest: 2, most: 8 };
const SMALLEST_SEARCH = 600;

export function turnsPlanOf<G>(where: string, resolved: ResolvedProblem<G>, settings: Settings): TurnsPlan {
  const {
    budget = Math.ceil((1 - VERDICT_SHARE) * USUAL_BUDGET + (settings.confirm ?? VERDICT_SHARE * USUAL_BUDGET)),
  } = settings;
  const confirm = settings.confirm ?? Math.floor(VERDICT_SHARE * budget);
  const rest = budget - confirm;
  const leastRest = Math.ceil(TURN.fewest * Math.max(SMALLEST_HUNT / HUNTS_SHARE, SMALLEST_SEARCH / (1 - HUNTS_SHARE)));
  if (rest < leastRest) {
    const least = settings.confirm ? leastRest + confirm : Math.ceil(leastRest / (1 - VERDICT_SHARE));
    throw new Error(
      `${where}: a budget of ${count(budget)} trials is too small to hunt for the worst cases and tune against them. Give it at least ${count(least)}.`,
    );
  }
  const turns = clamp(Math.round(rest / TURN.trials), rest < 10 * leastRest ? TURN.fewest : 4, TURN.most);
  const hunt = huntPlanOf(where, resolved, Math.floor((HUNTS_SHARE * rest) / turns));
  return { budget, turns, hunt, verdict: huntPlanOf(`${where}: confirm`, resolved, confirm) };
}

/** The worst cases of earlier results, as far as this problem's gene still has them. */
function keptFrom<G>({ caseKind }: ResolvedProblem<G>, pasts: readonly PastTrials[]): Kept[] {
  return (pasts[0]?.worst ?? []).flatMap(
    (input) => ifValid(() => ({ input: caseKind!.adopt(input, ''), foundIn: -1, hasBroken: true })) ?? [],
  );
}

export interface Tuning<G, S> {
  resolved: ResolvedProblem<G>;
  settings: Settings;
  plan: TurnsPlan;
  /** What the first hunt is for. Without it, a search comes first. */
  genome?: G;
  after: readonly string[];
  pasts: readonly PastTrials[];
  tuner: Tuner<G, S>;
  /** So many are taken though the hunts find nothing to mend. */
  leastTurns: number;
  report(state: Turns<G, S>): Report;
}

export async function takeTurns<G, S>(
  tuning: Tuning<G, S>,
  context: Context,
): Promise<Turns<G, S> & { warnings: string[] }> {
  const { resolved, settings, plan, tuner, after } = tuning;
  const leftOf = ({ ledger }: Turns<G, S>): number => plan.budget - plan.verdict.size - ledger.spent;

  function beginHunt(state: Turns<G, S>): void {
    const isOver = state.turns === plan.turns || state.clean >= 0.8 * plan.verdict.size;
    state.isConfirming = isOver || leftOf(state) < plan.hunt.size + SMALLEST_SEARCH;
    const key = phaseKey(settings.seed ?? 1, ['hunt', state.isConfirming || state.found.length, ...after].join(' '));
    const known = state.kept.map(({ input }) => input);
    state.hunt = openHunt(resolved, {
      genome: state.genome!,
      key,
      plan: plan[state.isConfirming ? 'verdict' : 'hunt'],
      known,
    });
  }

  function beginTurn(state: Turns<G, S>): void {
    const affordable = Math.floor((leftOf(state) + plan.hunt.size) / (plan.hunt.size / HUNTS_SHARE));
    const toCome = clamp(affordable, 1, plan.turns - state.turns);
    const trials = Math.floor((leftOf(state) - (toCome - 1) * plan.hunt.size) / toCome);
    const inputs = state.kept.map(({ input }) => input);
    const seed = phaseKey(settings.seed ?? 1, ['turn', state.turns, ...after].join(' '));
    // No search plays a confirmation, but each aims far enough inside the bands for that of the last hunt.
    const confirm = Math.ceil(plan.verdict.confirm / plan.verdict.listed || plan.verdict.crowd);
    state.turn = {
      index: state.turns++,
      later: toCome - 1,
      seed,
      genome: state.genome,
      inputs,
      trials,
      confirm,
      crowd: plan.verdict.crowd,
    };
    state.tuner = tuner.open(state.turn, state.tuner);
  }

  /** Whether the last hunt, with its narrower intervals, would say 'met' of the same values. */
  function isLikelyMet({ candidate }: Findings<G>): boolean {
    const narrowing = Math.sqrt(plan.hunt.confirm / plan.verdict.confirm) || 1;
    return resolved.aims.filter(isBand).every((aim, row) => {
      const { value, low, high } = candidate.goals[row];
      return [low, high].every((end) => pastBand(aim, value + narrowing * (end - value)) <= 0) && !Number.isNaN(value);
    });
  }

  function endHunt(state: Turns<G, S>, hunt: Hunt<G>): void {
    const { ledger } = state;
    if (state.found.length === 0 && isUnsound(resolved, hunt.crowd)) throw tooManyFailures(ledger, false);
    const findings = findingsOf(resolved, ledger.metrics, hunt);
    state.kept = keptAfter(resolved, ledger, hunt, state.kept, state.found.length);
    state.found.push({ ...findings, spent: ledger.spent });
    state.tried.push({ genome: hunt.genome, tally: hunt.crowd });
    state.hunt = undefined;
    if (state.isConfirming) return;
    state.clean = isLikelyMet(findings) && state.turns >= tuning.leastTurns ? state.clean + hunt.spent : 0;
    (state.clean > 0 ? beginHunt : beginTurn)(state);
  }

  function endTurn(state: Turns<G, S>, turn: Turn<G>): void {
    Object.assign(state, { genome: tuner.close(state.tuner!, turn), turn: undefined });
    beginHunt(state);
  }

  let step: Step<G> | undefined;
  const { state } = await drive<Turns<G, S>, G>(
    {
      start() {
        const counts = { found: [], turns: 0, clean: 0, isConfirming: false };
        const kept = keptFrom(resolved, tuning.pasts);
        const begun = { ledger: openLedger(resolved), genome: tuning.genome, kept, ...counts, tried: [] };
        (tuning.genome === undefined ? beginTurn : beginHunt)(begun);
        return begun;
      },
      ask(now) {
        for (let { hunt, turn } = now; hunt ?? turn; { hunt, turn } = now) {
          step = hunt ? askHunt(resolved, now.ledger, hunt) : tuner.ask(now.tuner!, turn!);
          if (step) return { ...jobOf(step.resolved, step.batch, settings), planned: plan.budget };
          if (hunt) endHunt(now, hunt);
          else endTurn(now, turn!);
        }
        return undefined;
      },
      tell({ ledger, hunt, turn, tuner: own }, { size }, outcomes) {
        if (hunt) return tellHunt(ledger, hunt, step!, outcomes);
        // A search keeps a ledger of its own.
        ledger.spent += size;
        ledger.failed += outcomes.failures.length;
        ledger.firstFailure ??= outcomes.failures[0]?.message;
        tuner.tell(own!, turn!, step!, outcomes);
      },
      progress: ({ ledger }, { size }) => [ledger.spent / plan.budget, size / plan.budget],
      report: tuning.report,
    },
    context,
  );
  const short = shortHuntWarnings(resolved, { plan: plan.verdict });
  const warnings = [...short, ...state.found.at(-1)!.warnings, ...skippedWarnings(state.ledger)];
  warnings.forEach(context.warn);
  return { ...state, warnings };
}

export const pastOfTurns = <G, S>(resolved: ResolvedProblem<G>, state: Turns<G, S>, digest: string): PastTrials => ({
  ...pastTrialsOf(resolved, state.ledger.metrics, state.tried, digest),
  worst: state.kept.map(({ input }) => input),
});

/** What it is doing, for the live view. */
export const doingOf = <G, S>({ isConfirming, hunt, turn }: Turns<G, S>): string =>
  isConfirming
    ? 'hunting afresh for the verdict'
    : hunt
      ? 'hunting'
      : `tuning against ${count(turn?.inputs.length ?? 0)} cases`;
