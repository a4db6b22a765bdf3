// A whole run, as ask and tell: the search, a race among its best, and the winners' confirmation on fresh trials.
import { phaseKey, subkey } from '../numeric/keys.ts';
import { clamp } from '../numeric/math.ts';
import type { Archive } from '../trials/archive.ts';
import { costOf, unitsOf, type Batch } from '../trials/batch.ts';
import { requireMetrics, tallyBatch } from '../trials/ledger.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import { joinTallies, momentsOf, type Moments, type Tally } from '../trials/tally.ts';
import { createEngine, type EngineState } from './engine.ts';
import { tooManyFailures } from './failures.ts';
import { baselineOf } from './first-generation.ts';
import type { Method } from './method.ts';
import { different, distinct } from './niches.ts';
import { askRace, openRace, tellRace, type Race } from './race.ts';
import { isUnsound, membersOf, type Member } from './score.ts';
import type { Setup } from './setup.ts';

export interface RunState<G> {
  engine: EngineState<G>;
  /** For a duel: fixed opponents from the first generation, and how each generation's champion did against them. */
  gauge: { genomes: G[]; scores: (Moments | null)[] };
  race?: Race<G>;
  /** Once this is set, the order of the finalists never changes. */
  final?: {
    /**
     * The finalists first and the baseline last. Between them, for a wave or a duel, the others that they must be
     * played with.
     */
    genomes: G[];
    finalists: number;
    tallies: Tally[];
    /** Per genome and case. */
    done: number;
  };
}

export interface Runner<G> {
  start(): RunState<G>;
  /** Undefined when the run is over. */
  ask(state: RunState<G>, archive: Archive<G>): Batch<G> | undefined;
  tell(state: RunState<G>, batch: Batch<G>, outcomes: Outcomes, archive: Archive<G>): void;
  progress(state: RunState<G>): number;
}

const OPPONENTS = 10;
const CONFIRM_SLICES = 8;

/** Matches with each fixed opponent: about an eighth of a generation's, and as many on either side. */
function gaugeTrials<G>(setup: Setup<G>, opponents: number): number {
  const eighth = (unitsOf(setup, setup.plan.population) * setup.plan.trials!) / 8;
  return 2 * clamp(Math.round(eighth / opponents / 2), 1, 10);
}

/** The most that a run can spend while its generations have the planned size. */
export function mostTrials<G>(setup: Setup<G>): number {
  const { plan, settings, mode, cases, spec, deterministic } = setup;
  const { population, confirm } = plan;
  const isFront = setup.algorithm.finalists === 'front';
  const opponents = Math.min(OPPONENTS, population);
  const gauge = mode === 'duel' ? opponents * gaugeTrials(setup, opponents) : 0;
  const members = isFront && !deterministic ? 2 * population : population;
  const generation = unitsOf(setup, members) * (plan.trials ?? Infinity) * cases.length + gauge;
  const confirming =
    mode === 'problem'
      ? confirm * (isFront ? population : (settings.keep ?? 1)) + (plan.baseline ?? 0)
      : confirm * unitsOf(setup, population + (spec.baseline === undefined ? 0 : 1));
  return Math.min(plan.search, plan.generations * generation + plan.race) + confirming * cases.length;
}

export function createRunner<G>(setup: Setup<G>, method: Method<G>): Runner<G> {
  const { plan, settings, kind, mode } = setup;
  const { keep = 1 } = settings;
  const engine = createEngine(setup, method);
  const keyFor = (phase: string): number => phaseKey(settings.seed ?? 1, phase);
  const baseline = baselineOf(setup);

  function askGauge({ engine: { history, ledger, members }, gauge }: RunState<G>): Batch<G> | undefined {
    if (mode !== 'duel' || gauge.scores.length === history.length) return undefined;
    const generation = history.length - 1;
    const genomes = [members[0].genome, ...gauge.genomes];
    const trials = gaugeTrials(setup, gauge.genomes.length);
    const batch = { key: keyFor('gauge'), generation, genomes, trials, gauntlet: true };
    return ledger.spent + costOf(setup, batch) <= plan.search ? batch : undefined;
  }

  /** Those that the method is sure of, then the rest by the search's own figures. */
  function contenders({ engine: { members, hall, peak, method: own } }: RunState<G>): [Member<G>[], Member<G>[]] {
    const rest = mode === 'problem' ? [...(setup.deterministic ? [peak!.member] : []), ...members, ...hall] : members;
    return [method.chosen?.(own) ?? [], [...rest].sort((a, b) => Math.sign(b.score / 2 - a.score / 2))];
  }

  function choose(state: RunState<G>, ranked: Member<G>[]): void {
    const { members, ledger, opener } = state.engine;
    const [chosen] = contenders(state);
    const isFront = setup.algorithm.finalists === 'front';
    const finalists = isFront ? distinct(kind, chosen, plan.population) : different(kind, ranked, keep, chosen);
    if (finalists.length === 0) {
      if (ranked.some(({ tally }) => isUnsound(setup, tally))) throw tooManyFailures(ledger, setup.deterministic);
      const metrics = setup.aims.map((aim) => `"${aim.metric}"`).join(' and ');
      throw new Error(`No genome could be judged: none had a value for ${metrics}.`);
    }
    const others = mode === 'problem' ? [] : members.filter((member) => !finalists.includes(member));
    const room =
      mode === 'wave' && baseline !== undefined ? members.length - 1 : mode === 'duel' ? plan.population : Infinity;
    const all = [...finalists, ...others].slice(0, Math.max(room, finalists.length));
    if (baseline !== undefined) all.push(opener!);
    state.final = {
      genomes: all.map((member) => member.genome),
      finalists: finalists.length,
      tallies: setup.deterministic ? all.map((member) => member.tally) : [],
      done: 0,
    };
  }

  function askAfterSearch(state: RunState<G>): Batch<G> | undefined {
    const { ledger, history } = state.engine;
    const generation = history.length - 1;
    if (!state.final) {
      requireMetrics(ledger, true);
      const [chosen, rest] = contenders(state);
      const trials =
        chosen.length < keep && setup.algorithm.finalists === 'best'
          ? Math.min(plan.race, plan.search - ledger.spent)
          : 0;
      state.race ??= openRace(setup, rest, keep - chosen.length, trials);
      const ask = askRace(setup, state.race);
      // On the same seeds, rivals share their luck wherever a game lets them.
      if (ask) return { key: subkey(keyFor('race'), state.race.rounds), generation, paired: true, ...ask };
      choose(state, [...state.race.field, ...state.race.out]);
    }
    const { genomes: all, finalists, done } = state.final!;
    const { baseline: shared = plan.confirm } = plan;
    const [genomes, until] = done < shared ? [all, shared] : [all.slice(0, finalists), plan.confirm];
    // A duel's ratings come from all its matches at once.
    const slice = mode === 'duel' ? plan.confirm : Math.max(100, Math.ceil(plan.confirm / CONFIRM_SLICES));
    const trials = Math.min(slice, until - done);
    return trials > 0
      ? { key: keyFor('confirm'), generation, genomes, trials, first: done, paired: mode === 'problem' }
      : undefined;
  }

  return {
    start: () => ({ engine: engine.start(), gauge: { genomes: [], scores: [] } }),
    ask: (state, archive) =>
      (state.race ? undefined : (askGauge(state) ?? engine.ask(state.engine, archive))) ?? askAfterSearch(state),

    tell(state, batch, outcomes, archive) {
      if (!state.race && !batch.gauntlet) {
        if (mode === 'duel' && state.engine.steps === 0) state.gauge.genomes = batch.genomes.slice(0, OPPONENTS);
        return engine.tell(state.engine, batch, outcomes, archive);
      }
      const tallies = tallyBatch(setup, state.engine.ledger, batch, outcomes);
      if (batch.gauntlet) state.gauge.scores.push(momentsOf(tallies[0], { column: 1 }));
      else if (state.final) {
        const all = state.final.tallies;
        tallies.forEach((tally, i) => (all[i] = all[i] ? joinTallies(all[i], tally) : tally));
        state.final.done += batch.trials;
      } else tellRace(setup, state.race!, membersOf(setup, batch.genomes, tallies));
    },

    progress(state) {
      if (plan.confirm === 0) return engine.progress(state.engine);
      return state.final ? 0.75 + (0.25 * state.final.done) / plan.confirm : 0.75 * engine.progress(state.engine);
    },
  };
}
