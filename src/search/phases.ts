// A whole run, as ask and tell: the search, a race among its best, and the winners' confirmation on fresh trials.
import { sameJson } from '../input/json.ts';
import { subkey } from '../numeric/keys.ts';
import { clamp } from '../numeric/math.ts';
import { costOf, unitsOf, type Batch } from '../trials/batch.ts';
import { PlayError } from '../trials/job.ts';
import { requireMetrics, tallyBatch } from '../trials/ledger.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import { noteTried, type Tried } from '../trials/past-trials.ts';
import { joinTallies, momentsOf, type Moments, type Tally } from '../trials/tally.ts';
import { createEngine, type EngineState } from './engine.ts';
import { tooManyFailures } from './failures.ts';
import { baselineOf } from './first-generation.ts';
import type { Method } from './method.ts';
import { different, distinct } from './niches.ts';
import { askRace, openRace, tellRace, type Race } from './race.ts';
import { isUnsound, membersOf, type Member } from './score.ts';
import { keyOf, type Setup } from './setup.ts';

export interface RunState<G> {
  engine: EngineState<G>;
  /** For a duel: fixed opponents from the first generation, and how each generation's champion did against them. */
  gauge: { genomes: G[]; scores: (Moments | null)[] };
  /** The search's and the race's trials, as far as they are kept for later calls. */
  tried: Tried<G>[];
  race?: Race<G>;
  /** The finalists, while the first of them has yet to beat the baseline. */
  challenged?: Member<G>[];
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
  ask(state: RunState<G>): Batch<G> | undefined;
  tell(state: RunState<G>, batch: Batch<G>, outcomes: Outcomes): void;
  progress(state: RunState<G>): number;
}

const OPPONENTS = 10;
const CONFIRM_SLICES = 8;

/** Matches with each fixed opponent: about an eighth of a generation's, and as many on either side. */
function gaugeTrials<G>(setup: Setup<G>, opponents: number): number {
  const eighth = (unitsOf(setup, setup.plan.population) * setup.plan.trials!) / 8;
  return 2 * clamp(Math.round(eighth / opponents / 2), 1, 10);
}

/** The most that a run's confirmation can spend. */
function confirmingTrials<G>(setup: Setup<G>): number {
  const { plan, settings, mode, cases, spec, algorithm } = setup;
  const { population, confirm } = plan;
  if (mode !== 'problem') return confirm * unitsOf(setup, population + (spec.baseline === undefined ? 0 : 1));
  const finalists = algorithm.finalists === 'front' ? population : (settings.keep ?? 1);
  return (confirm * finalists + (plan.baseline ?? 0)) * cases.length;
}

/** The most that it can spend after its search and race. */
export const closingTrials = <G>(setup: Setup<G>): number =>
  2 * (setup.plan.challenge ?? 0) * setup.cases.length + confirmingTrials(setup);

/** The most that a run can spend while its generations have the planned size. */
export function mostTrials<G>(setup: Setup<G>): number {
  const { plan, mode, cases, deterministic, algorithm } = setup;
  const { population } = plan;
  const opponents = Math.min(OPPONENTS, population);
  const gauge = mode === 'duel' ? opponents * gaugeTrials(setup, opponents) : 0;
  const members = algorithm.finalists === 'front' && !deterministic ? 2 * population : population;
  const generation = unitsOf(setup, members) * (plan.trials ?? Infinity) * cases.length + gauge;
  return Math.min(plan.search, plan.generations * generation + plan.race) + closingTrials(setup);
}

export function createRunner<G>(setup: Setup<G>, method: Method<G>): Runner<G> {
  const { plan, settings, kind, mode } = setup;
  const { keep = 1 } = settings;
  const engine = createEngine(setup, method);
  const keyFor = (phase: string): number => keyOf(setup, phase);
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

  function finalistsOf(state: RunState<G>, ranked: Member<G>[]): Member<G>[] {
    const [chosen] = contenders(state);
    const isFront = setup.algorithm.finalists === 'front';
    const finalists = isFront ? distinct(kind, chosen, plan.population) : different(kind, ranked, keep, chosen);
    if (finalists.length > 0) return finalists;
    if (ranked.some(({ tally }) => isUnsound(setup, tally)))
      throw tooManyFailures(state.engine.ledger, setup.deterministic);
    const metrics = setup.aims.map((aim) => `"${aim.metric}"`).join(' and ');
    throw new PlayError(`No genome could be judged: none had a value for ${metrics}.`);
  }

  function openFinal(state: RunState<G>, finalists: Member<G>[]): void {
    const { members, opener } = state.engine;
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

  const isBaseline = ({ genome }: Member<G>): boolean => sameJson(genome, baseline);

  /** The search's own figures flatter its winner, so only these trials count. A tie goes to what the game ships. */
  function tellChallenge(state: RunState<G>, [winner, shipped]: Member<G>[]): void {
    const finalists = state.challenged!;
    const others = finalists.filter((member) => !isBaseline(member));
    openFinal(state, shipped.score >= winner.score ? [shipped, ...others].slice(0, finalists.length) : finalists);
  }

  /** Undefined once the finalists are fixed. On the same seeds, rivals share their luck wherever a game lets them. */
  function askAmongBest(state: RunState<G>): Batch<G> | undefined {
    const { ledger, history, opener } = state.engine;
    const generation = history.length - 1;
    requireMetrics(ledger, true);
    const [chosen, rest] = contenders(state);
    const spare = Math.min(plan.race, plan.search - ledger.spent);
    const trials = chosen.length < keep && setup.algorithm.finalists === 'best' ? spare : 0;
    const shipped = baseline === undefined || plan.challenge ? undefined : (rest.find(isBaseline) ?? opener);
    state.race ??= openRace(setup, rest, keep - chosen.length, trials, shipped);
    const ask = method.race?.ask(state.engine.method, spare) ?? askRace(setup, state.race);
    if (ask) return { key: subkey(keyFor('race'), state.race.rounds), generation, paired: true, ...ask };
    const finalists = finalistsOf(state, [...state.race.field, ...state.race.out]);
    if (!plan.challenge || isBaseline(finalists[0])) return void openFinal(state, finalists);
    state.challenged = finalists;
    const genomes = [finalists[0].genome, baseline!];
    return { key: keyFor('challenge'), generation, paired: true, genomes, trials: plan.challenge };
  }

  function askAfterSearch(state: RunState<G>): Batch<G> | undefined {
    const generation = state.engine.history.length - 1;
    const among = state.final ? undefined : askAmongBest(state);
    if (among) return among;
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
    start: () => ({ engine: engine.start(), gauge: { genomes: [], scores: [] }, tried: [] }),
    ask: (state) => (state.race ? undefined : (askGauge(state) ?? engine.ask(state.engine))) ?? askAfterSearch(state),

    tell(state, batch, outcomes) {
      if (!state.race && !batch.gauntlet) {
        if (mode === 'duel' && state.engine.steps === 0) state.gauge.genomes = batch.genomes.slice(0, OPPONENTS);
        return noteTried(setup, state.tried, engine.tell(state.engine, batch, outcomes));
      }
      const tallies = tallyBatch(setup, state.engine.ledger, batch, outcomes);
      if (batch.gauntlet) return void state.gauge.scores.push(momentsOf(tallies[0], { column: 1 }));
      if (state.final) {
        const all = state.final.tallies;
        tallies.forEach((tally, i) => (all[i] = all[i] ? joinTallies(all[i], tally) : tally));
        state.final.done += batch.trials;
        return;
      }
      const rivals = membersOf(setup, batch.genomes, tallies);
      noteTried(setup, state.tried, rivals);
      if (state.challenged) tellChallenge(state, rivals);
      else if (method.race) {
        method.race.tell(state.engine.method, rivals);
        state.race!.rounds++;
      } else tellRace(setup, state.race!, rivals);
    },

    progress({ engine: search, final }) {
      if (plan.confirm === 0) return engine.progress(search);
      const share = confirmingTrials(setup) / mostTrials(setup);
      if (final) return 1 - share * (1 - final.done / plan.confirm);
      return Math.min(1, engine.progress(search)) * (1 - closingTrials(setup) / mostTrials(setup));
    },
  };
}
