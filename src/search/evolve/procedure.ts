// The procedure of `evolve`: a method breeds generations, the best of them race, and the winners are confirmed on fresh
// trials. `sweep` runs it for each point and seed, and a hunt's tuning runs it without the confirmation.
//
// Source: racing after a search, as in Boesel, Nelson and Kim (2003). Each method names its own source.
import { sameJson } from '../../input/json.ts';
import { subkey } from '../../numeric/keys.ts';
import { costOf, type Batch } from '../../trials/batch.ts';
import { jobOf, PlayError } from '../../trials/job.ts';
import { requireMetrics, tallyBatch } from '../../trials/ledger.ts';
import { noteTried } from '../../trials/past-trials.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { isUnsound, momentsOf } from '../../trials/tally.ts';
import { methodFor } from '../algorithms.ts';
import { confirm } from '../confirm.ts';
import { createEngine, type Engine, type EngineState } from '../engine.ts';
import { tooManyFailures } from '../failures.ts';
import { baselineOf } from '../first-generation.ts';
import type { Ask, Method } from '../method.ts';
import { different, distinct } from '../niches.ts';
import { race } from '../race.ts';
import { bestFirst, membersOf, objectiveIn, pooled, widthsOutside, type Member } from '../score.ts';
import { keyOf, type Setup } from '../setup.ts';
import { REFERENCE_OPPONENTS, referenceTrials } from './cost.ts';
import type { RunState } from './state.ts';

/** A race has at most so many genomes, and one for each so many of its trials in a case. */
const FIELD = { most: 24, trials: 40 };

export interface EvolveRun<G> {
  setup: Setup<G>;
  method: Method<G>;
  engine: Engine<G>;
  baseline: G | undefined;
  state: RunState<G>;
  /** Called whenever a generation may have ended. */
  onStep?(): void;
}

export function openRun<G>(setup: Setup<G>): EvolveRun<G> {
  const method = methodFor(setup);
  const [engine, baseline] = [createEngine(setup, method), baselineOf(setup)];
  const state = { engine: engine.start(), reference: { genomes: [], scores: [] }, tried: [] };
  return { setup, method, engine, baseline, state };
}

export function* evolveProcedure<G>(run: EvolveRun<G>): Procedure {
  yield* findFinalists(run);
  yield* confirmFinalists(run);
}

/** Sets `state.final`. */
export function* findFinalists<G>(run: EvolveRun<G>): Procedure {
  yield* breed(run);
  const raced = yield* raceBest(run);
  const finalists = yield* challengeBaseline(run, raced);
  run.state.final = finalOf(run, finalists);
}

function* breed<G>(run: EvolveRun<G>): Procedure {
  const { setup, engine, state, onStep } = run;
  for (let batch; (batch = engine.ask(state.engine));) {
    const outcomes = yield jobOf(setup, batch, setup.settings);
    noteTried(setup, state.tried, engine.tell(state.engine, batch, outcomes));
    onStep?.();
    if (setup.mode === 'duel') yield* playReference(run, batch);
  }
  // Asking may have ended the last generation.
  onStep?.();
}

/** A duel's ratings hold only within one generation, so each champion also meets the same few opponents. */
function* playReference<G>({ setup, state }: EvolveRun<G>, last: Batch<G>): Procedure {
  const { reference, engine } = state;
  if (engine.steps === 1) reference.genomes = last.genomes.slice(0, REFERENCE_OPPONENTS);
  const batch = {
    key: keyOf(setup, 'gauge'),
    generation: engine.history.length - 1,
    genomes: [engine.members[0].genome, ...reference.genomes],
    trials: referenceTrials(setup, reference.genomes.length),
    gauntlet: true,
  };
  if (engine.ledger.spent + costOf(setup, batch) > setup.plan.search) return;
  const [champion] = yield* play(setup, engine.ledger, batch, setup.settings);
  reference.scores.push(momentsOf(champion.tally, { column: 1 }));
}

/** On the same seeds, rivals share their luck wherever a game lets them. */
function* playRivals<G>({ setup, state }: EvolveRun<G>, key: number, ask: Ask<G>): Procedure<Member<G>[]> {
  const { ledger, history } = state.engine;
  const batch = { key, generation: history.length - 1, paired: true, ...ask };
  const outcomes = yield jobOf(setup, batch, setup.settings);
  const rivals = membersOf(setup, ask.genomes, tallyBatch(setup, ledger, batch, outcomes));
  noteTried(setup, state.tried, rivals);
  return rivals;
}

/** Gives the finalists, best first. Those that the method is already sure of need no race. */
function* raceBest<G>(run: EvolveRun<G>): Procedure<Member<G>[]> {
  const { setup, method, baseline, state } = run;
  const [{ plan, settings, algorithm }, { ledger, opener, method: own }] = [setup, state.engine];
  requireMetrics(ledger, true);
  const winners = (settings.keep ?? 1) - (method.chosen?.(own).length ?? 0);
  const isRaced = winners > 0 && algorithm.finalists === 'best';
  const trials = isRaced ? Math.floor(Math.min(plan.race, plan.search - ledger.spent) / setup.cases.length) : 0;
  const ranked = rankedBySearch(setup, state.engine);
  const size = trials > 0 ? Math.max(2 * winners, Math.min(FIELD.most, Math.floor(trials / FIELD.trials))) : 0;
  const field = distinct(setup.kind, [...(winners > 1 ? different(setup.kind, ranked, size) : []), ...ranked], size);
  // The baseline joins the field however the search ranked it, unless it has a round of its own to come.
  const isShipped = ({ genome }: Member<G>): boolean => sameJson(genome, baseline);
  if (baseline !== undefined && !plan.challenge && field.length > 0 && !field.some(isShipped))
    field.push(ranked.find(isShipped) ?? opener!);

  let round = 0;
  const raced = yield* race(field, { winners, trials }, function* (some, each) {
    const ask = { genomes: some.map(({ genome }) => genome), trials: each };
    const rivals = yield* playRivals(run, subkey(keyOf(setup, 'race'), round++), ask);
    return bestFirst(some.map((member, i) => pooled(setup, member, rivals[i])));
  });
  return finalistsOf(run, [...raced, ...ranked.filter((member) => !field.includes(member))]);
}

function rankedBySearch<G>({ mode, deterministic }: Setup<G>, { members, hall, peak }: EngineState<G>): Member<G>[] {
  const all = mode === 'problem' ? [...(deterministic ? [peak!.member] : []), ...members, ...hall] : members;
  return all.toSorted((a, b) => Math.sign(b.score / 2 - a.score / 2));
}

function finalistsOf<G>({ setup, method, state: { engine } }: EvolveRun<G>, ranked: Member<G>[]): Member<G>[] {
  const { kind, plan, settings, algorithm } = setup;
  const chosen = method.chosen?.(engine.method) ?? [];
  const finalists =
    algorithm.finalists === 'front'
      ? distinct(kind, chosen, plan.finalists)
      : different(kind, ranked, settings.keep ?? 1, chosen);
  if (finalists.length > 0) return finalists;
  if (ranked.some(({ tally }) => isUnsound(setup, tally))) throw tooManyFailures(engine.ledger, setup.deterministic);
  const metrics = setup.aims.map((aim) => `"${aim.metric}"`).join(' and ');
  throw new PlayError(`No genome could be judged: none had a value for ${metrics}.`);
}

/** The search's own figures flatter its winner, so only these trials count. A tie goes to what the game ships. */
function* challengeBaseline<G>(run: EvolveRun<G>, finalists: Member<G>[]): Procedure<Member<G>[]> {
  const { setup, baseline } = run;
  const others = finalists.filter(({ genome }) => !sameJson(genome, baseline));
  if (!setup.plan.challenge || others[0] !== finalists[0]) return finalists;
  const ask = { genomes: [finalists[0].genome, baseline!], trials: setup.plan.challenge };
  const [winner, shipped] = yield* playRivals(run, keyOf(setup, 'challenge'), ask);
  // These trials are too few to place a genome within its bands, so a better objective yields only to a clear miss.
  const isBetter =
    objectiveIn(setup.aims, winner.tally) > objectiveIn(setup.aims, shipped.tally) &&
    widthsOutside(setup, winner.tally, 2) === 0;
  return shipped.score >= winner.score && !isBetter ? [shipped, ...others].slice(0, finalists.length) : finalists;
}

function finalOf<G>({ setup, baseline, state }: EvolveRun<G>, finalists: Member<G>[]): RunState<G>['final'] {
  const [{ mode, plan, deterministic }, { members, opener }] = [setup, state.engine];
  const others = mode === 'problem' ? [] : members.filter((member) => !finalists.includes(member));
  const room =
    mode === 'wave' && baseline !== undefined ? members.length - 1 : mode === 'duel' ? plan.population : Infinity;
  const all = [...finalists, ...others].slice(0, Math.max(room, finalists.length));
  if (baseline !== undefined) all.push(opener!);
  return {
    genomes: all.map((member) => member.genome),
    finalists: finalists.length,
    tallies: deterministic ? all.map((member) => member.tally) : [],
    from: state.engine.ledger.spent,
  };
}

/** The baseline takes part only in the first trials, since it is only there to compare. */
function* confirmFinalists<G>({ setup, state }: EvolveRun<G>): Procedure {
  const [{ mode, plan, settings, cases }, { ledger, history }, { genomes, finalists, tallies }] = [
    setup,
    state.engine,
    state.final!,
  ];
  const { baseline: shared = plan.confirm } = plan;
  const common = { key: keyOf(setup, 'confirm'), generation: history.length - 1, paired: mode === 'problem' };
  yield* confirm(setup, ledger, { ...common, genomes, trials: cases.map(() => shared) }, settings, tallies);
  const rest = { genomes: genomes.slice(0, finalists), first: shared, trials: cases.map(() => plan.confirm - shared) };
  yield* confirm(setup, ledger, { ...common, ...rest }, settings, tallies);
}
