// The loop of generations, as ask and tell over plain JSON. `evolve` and a game's own loop both drive it.
import { withAmbient } from '../numeric/ambient.ts';
import { phaseKey, subkey } from '../numeric/keys.ts';
import { createRng } from '../numeric/rng.ts';
import { costOf, type Batch } from './batch.ts';
import { summarize, type Generation } from './generation.ts';
import { admitToHall } from './hall.ts';
import { book, openLedger, requireMetrics, type Ledger } from './ledger.ts';
import type { Method, Turn } from './method.ts';
import type { Outcomes } from './outcomes.ts';
import type { Setup } from './plan.ts';
import { FAILED, membersOf, seemsMet, type Member } from './score.ts';
import { MOST_GENERATIONS } from './settings.ts';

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
  stopped?: StopReason;
}

export interface Engine<G> {
  start(): EngineState<G>;
  /** Undefined once the search has stopped. */
  ask(state: EngineState<G>): Batch<G> | undefined;
  tell(state: EngineState<G>, batch: Batch<G>, outcomes: Outcomes): void;
  progress(state: EngineState<G>): number;
}

const FINE_GENERATIONS = 100;
const LONGEST_IDLE = 200;

export function createEngine<G>(setup: Setup<G>, method: Method<G>): Engine<G> {
  const { plan, settings, deterministic } = setup;
  const keyFor = (phase: string): number => phaseKey(settings.seed ?? 1, phase);
  const [askKey, tellKey, trialKey] = ['ask', 'tell', 'search'].map(keyFor);
  const hallSize = settings.algorithm === 'random' && !deterministic ? 30 : 3 * ((settings.keep ?? 1) - 1);

  const progress = ({ ledger, history }: EngineState<G>): number =>
    Math.max(ledger.spent / plan.search, history.length / plan.generations);

  const leftOf = (state: EngineState<G>): number =>
    plan.search - (method.reserve?.(state.method) ?? plan.race) - state.ledger.spent;

  function turnOf(state: EngineState<G>, key: number): Turn<G> {
    return {
      rng: createRng(subkey(key, state.steps)),
      generation: state.history.length,
      left: leftOf(state),
      progress: progress(state),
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
    progress,
    start: () => ({
      ledger: openLedger(setup),
      steps: 0,
      method: method.start(),
      history: [],
      members: [],
      hall: [],
      idle: 0,
    }),

    ask(state) {
      if (state.stopped) return undefined;
      const turn = turnOf(state, askKey);
      const ask = withAmbient(turn.rng, () => method.ask(state.method, turn));
      // Asking may have changed what the method holds back.
      if (costOf(setup, ask) <= leftOf(state)) {
        return { key: subkey(trialKey, state.steps), generation: turn.generation, ...ask };
      }
      if (method.fine && sinceLastGeneration(state) > 0) closeGeneration(state);
      state.stopped ??= 'budget';
      return undefined;
    },

    tell(state, batch, outcomes) {
      const tried = membersOf(setup, batch.genomes, book(setup, state.ledger, batch, outcomes));
      requireMetrics(state.ledger, false);
      state.opener ??= tried[0];
      const turn = turnOf(state, tellKey);
      state.members = withAmbient(turn.rng, () => method.tell(state.method, tried, turn));
      state.steps++;
      state.idle = tried.length === 0 ? state.idle + 1 : 0;
      const [best] = state.members;
      if (best.score > (state.peak?.member.score ?? -Infinity))
        state.peak = { member: best, generation: turn.generation };
      if (hallSize > 0 && setup.mode === 'problem')
        state.hall = admitToHall(setup.kind, state.hall, state.members, hallSize);

      const isDue =
        turn.generation === 0 || state.ledger.spent >= (turn.generation * plan.search) / (FINE_GENERATIONS - 1);
      const isMet = settings.stopWhenMet && best.score > FAILED && seemsMet(setup, best);
      if (!method.fine || isDue || isMet) closeGeneration(state);
    },
  };
}
