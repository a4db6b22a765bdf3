// The loop of generations, as ask and tell. The procedure of `evolve` drives it, and so does a game's own loop.
import { withAmbient } from '../numeric/ambient.ts';
import { subkey } from '../numeric/keys.ts';
import { createRng } from '../numeric/rng.ts';
import { MOST_GENERATIONS } from '../problem/settings.ts';
import { costOf, type Batch } from '../trials/batch.ts';
import { requireSameMetrics } from '../trials/same-game.ts';
import { openLedger, requireMetrics, tallyBatch, type Ledger } from '../trials/ledger.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import { addFailures, isHopeless, tooManyFailures, type FailureSums } from './failures.ts';
import { summarize, type Generation } from './generation.ts';
import { recall, remembersGenomes, type KnownGenomes, type Recall } from './known-genomes.ts';
import type { Method, StepContext } from './method.ts';
import { updateNiches } from './niches.ts';
import { FAILED, isProgress, membersOf, seemsMet, type Member } from './score.ts';
import { keyOf, type Setup } from './setup.ts';

export type StopReason = 'generations' | 'budget' | 'patience' | 'goal';

export interface EngineState<G> {
  ledger: Ledger;
  /** Steps so far; a fine method takes several for a generation. */
  steps: number;
  method: unknown;
  history: Generation<G>[];
  /** The last step's, best first. */
  members: Member<G>[];
  /** The highest score ever seen, and the generation in which it came. */
  peak?: { member: Member<G>; generation: number };
  hall: Member<G>[];
  /** The first generation's first member, which is the baseline if there is one. */
  opener?: Member<G>;
  /** Steps in a row that had nothing new to try. */
  idle: number;
  /** Where each genome is played only once. `saved` trials were asked for again; they count against the budget. */
  known?: KnownGenomes<G> & { saved: number };
  /** Where failed trials are skipped. */
  failures?: FailureSums;
  stopped?: StopReason;
}

export interface Engine<G> {
  start(): EngineState<G>;
  /** Undefined once the search has stopped. */
  ask(state: EngineState<G>): Batch<G> | undefined;
  /** Gives the genomes that were played, each with these trials alone. */
  tell(state: EngineState<G>, batch: Batch<G>, outcomes: Outcomes): Member<G>[];
}

const FINE_GENERATIONS = 100;
const LONGEST_IDLE = 200;

const askedFor = <G>({ ledger, known }: EngineState<G>): number => ledger.spent + (known?.saved ?? 0);

/** From 0 to 1, by trials or generations, whichever ends the search first. */
export const progressOf = <G>({ plan }: Setup<G>, state: EngineState<G>): number =>
  Math.max(askedFor(state) / plan.search, state.history.length / plan.generations);

export function createEngine<G>(setup: Setup<G>, method: Method<G>): Engine<G> {
  const { plan, settings, deterministic } = setup;
  const [askKey, tellKey, trialKey] = ['ask', 'tell', 'search'].map((phase) => keyOf(setup, phase));
  const nicheCount = (!deterministic && setup.algorithm.niches) || 3 * ((settings.keep ?? 1) - 1);

  // A game's own loop plays every genome that it is given, and decides for itself when to stop.
  const isOwnLoop = plan.playsAll === true;
  /** From an ask to its tell. */
  let recalled: Recall<G> | undefined;

  const leftOf = (state: EngineState<G>): number =>
    plan.search - (method.reserve?.(state.method) ?? plan.race) - askedFor(state);

  function stepContextOf(state: EngineState<G>, key: number): StepContext<G> {
    return {
      rng: createRng(subkey(key, state.steps)),
      generation: state.history.length,
      left: leftOf(state),
      progress: progressOf(setup, state),
      champion: deterministic ? state.peak?.member : state.members[0],
    };
  }

  function closeGeneration(state: EngineState<G>): void {
    const { ledger, history, members } = state;
    history.push(summarize(setup, members, { generation: history.length, trials: ledger.spent }, ledger.metrics));
    if (settings.stopWhenMet && (seemsMet(setup, members[0]) || method.isMet?.(state.method))) state.stopped = 'goal';
    else if (history.length >= Math.min(plan.generations, MOST_GENERATIONS)) state.stopped = 'generations';
    else if (history.length - 1 - state.peak!.generation >= (settings.patience ?? Infinity)) state.stopped = 'patience';
    else if (state.idle >= LONGEST_IDLE && plan.generations === Infinity) state.stopped = 'patience';
  }

  const sinceLastGeneration = ({ ledger, history }: EngineState<G>): number =>
    ledger.spent - (history.at(-1)?.trials ?? 0);

  return {
    start: () => ({
      ledger: openLedger(setup),
      steps: 0,
      method: method.start(),
      history: [],
      members: [],
      hall: [],
      idle: 0,
      ...(remembersGenomes(setup) && !isOwnLoop && { known: { recent: new Map(), older: new Map(), saved: 0 } }),
      ...(settings.onError === 'skip' && !isOwnLoop && { failures: { genomes: 0, trials: 0, failed: 0, squares: 0 } }),
    }),

    ask(state) {
      if (state.stopped) return undefined;
      const step = stepContextOf(state, askKey);
      const ask = withAmbient(step.rng, () => method.ask(state.method, step));
      // Asking may have changed what the method holds back.
      if (costOf(setup, ask) <= leftOf(state)) {
        recalled = state.known && recall(state.known, setup.kind, ask.genomes);
        const genomes = recalled?.unknown ?? ask.genomes;
        return { key: subkey(trialKey, state.steps), generation: step.generation, genomes, trials: ask.trials };
      }
      if (method.fine && sinceLastGeneration(state) > 0) closeGeneration(state);
      // It has long been asking for genomes that it knows.
      state.stopped ??= state.ledger.spent < askedFor(state) / 2 ? 'patience' : 'budget';
      return undefined;
    },

    tell(state, batch, outcomes) {
      const played = membersOf(setup, batch.genomes, tallyBatch(setup, state.ledger, batch, outcomes));
      const tried = recalled?.complete(played) ?? played;
      if (state.known) state.known.saved += (tried.length - played.length) * setup.cases.length;
      requireMetrics(state.ledger, false);
      if (setup.earlier && state.steps === 0) requireSameMetrics(setup.earlier, state.ledger, played);
      if (state.failures) addFailures(state.failures, played);
      if (state.failures && isHopeless(state.failures, progressOf(setup, state)))
        throw tooManyFailures(state.ledger, deterministic);
      state.opener ??= tried[0];
      const step = stepContextOf(state, tellKey);
      state.members = withAmbient(step.rng, () => method.tell(state.method, tried, step));
      state.steps++;
      state.idle = tried.length === 0 ? state.idle + 1 : 0;
      const [best] = state.members;
      if (isProgress(best, state.peak?.member)) state.peak = { member: best, generation: step.generation };
      if (nicheCount > 0 && setup.mode === 'problem')
        state.hall = updateNiches(setup.kind, state.hall, state.members, nicheCount);

      const isDue =
        step.generation === 0 || askedFor(state) >= (step.generation * plan.search) / (FINE_GENERATIONS - 1);
      const isMet = settings.stopWhenMet && best.score > FAILED && seemsMet(setup, best);
      if (!method.fine || isDue || isMet) closeGeneration(state);
      return played;
    },
  };
}
