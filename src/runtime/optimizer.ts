// `optimizer`: the search engine for a game's own loop, in which the game plays the trials.
import { isPlainObject, messageOf, quote, requireKnown } from '../input/messages.ts';
import { textKey } from '../numeric/keys.ts';
import { judge } from '../problem/admit.ts';
import { isBand } from '../problem/aims.ts';
import type { Goal } from '../problem/goal.ts';
import {
  MODE,
  SPACE_FIELDS,
  type NoParams,
  type Problem,
  type Space,
  type Spec,
  type Wanted,
} from '../problem/problem.ts';
import { requireUncalibrated, resolveProblem } from '../problem/resolved-problem.ts';
import { settingsIn, type Settings } from '../problem/settings.ts';
import { createEngine, type EngineState } from '../search/engine.ts';
import { published, type Generation } from '../search/generation.ts';
import type { Algorithm } from '../search/method.ts';
import { gaAlgorithm, type GaState } from '../search/methods/ga.ts';
import { randomAlgorithm } from '../search/methods/random.ts';
import type { Setup } from '../search/setup.ts';
import type { Batch } from '../trials/batch.ts';
import { requireMetrics, tallyBatch } from '../trials/ledger.ts';
import { addFailure, noOutcomes, type Outcomes } from '../trials/outcomes.ts';
import { addOutcome } from '../trials/read-outcome.ts';
import { openSnapshot, takenWithAnother, takeSnapshot } from './snapshot.ts';

/** A search whose trials your game plays. */
export interface Optimizer<G, M> {
  /** The genomes to play next: a whole generation. */
  ask(): readonly G[];
  /** What each of them did, in their order. */
  tell(outcomes: readonly M[]): void;
  readonly history: readonly Generation<G>[];
  /** JSON for a save game; pass it as `resume`. */
  snapshot(): unknown;
}

type Options<P> = Settings & { params?: Partial<P>; resume?: unknown };

interface Session<G> {
  engine: EngineState<G>;
  /** Asked for, and not yet told. */
  pending?: Batch<G>;
}

/** Not the whole table of algorithms, whose other methods would double the size of a game's download. */
const OWN_LOOP_ALGORITHMS: Partial<Record<string, Algorithm>> = {
  auto: gaAlgorithm,
  ga: gaAlgorithm,
  random: randomAlgorithm,
};

function setupFor<G>(given: Spec<G>, settings: Settings, params?: object): Setup<G> & { algorithm: Algorithm } {
  if (!given?.[MODE]) requireKnown('optimizer', 'field', given, [...SPACE_FIELDS, 'goal']);
  requireUncalibrated('optimizer', given as Spec<unknown>);
  const resolved = resolveProblem(given, params);
  if (resolved.roster)
    throw new Error('optimizer takes one outcome for each genome, so it cannot take matchups. Use patch or evolve.');
  if (resolved.aims.some((aim) => aim.case !== undefined || aim.isHunted)) {
    throw new Error('optimizer takes one outcome for each genome, so its goals cannot be perCase.');
  }
  if (resolved.forEveryKey.length > 0)
    throw new Error('optimizer must know the keys of a record beforehand. Name them, as in each({ sword: goal }).');
  const { algorithm: name = 'auto' } = settings;
  const algorithm = OWN_LOOP_ALGORITHMS[name];
  if (!algorithm) throw new Error(`optimizer takes the algorithm 'auto', 'ga' or 'random', not '${name}'.`);
  const population = settings.population ?? (resolved.mode === 'wave' ? 10 : 20);
  return {
    ...resolved,
    mode: resolved.mode === 'problem' ? 'problem' : 'wave',
    cases: [undefined],
    caseNames: [],
    algorithm,
    // The game decides when to stop.
    settings: { ...settings, budget: undefined, patience: undefined, stopWhenMet: false },
    plan: {
      population,
      generations: Infinity,
      search: Infinity,
      race: 0,
      trials: 1,
      confirm: 0,
      finalists: 1,
      playsAll: true,
    },
  };
}

const isRandom = <G>({ algorithm }: Setup<G>): boolean => algorithm === randomAlgorithm;

/** What a snapshot must agree with. A band may move, since a game may change its difficulty between sessions. */
const hashesOf = <G>(setup: Setup<G>): Record<string, number> => ({
  genome: textKey(setup.kind.shape),
  goal: textKey(setup.aims.map((aim) => `${aim.metric} ${aim.of}`).join()),
  'kind of goal': textKey(setup.aims.map((aim) => (isBand(aim) ? 'band' : aim.kind)).join()),
  uniqueBy: textKey(setup.kind.uniqueness ?? ''),
  algorithm: textKey(isRandom(setup) ? 'random' : 'ga'),
});

/** Saved genomes that the present rules forbid are dropped, so that none is ever served. */
function resume<G>(setup: Setup<G>, snapshot: unknown): Session<G> {
  const session = openSnapshot<Session<G>>(
    'optimizer',
    snapshot,
    hashesOf(setup),
    (state) => isPlainObject(state.engine) && Array.isArray(state.engine.history),
  );
  const { engine, pending } = session;
  // Random search keeps no state, and an older snapshot does not name its algorithm.
  const population = engine.method as GaState<G> | null;
  if (!population && !isRandom(setup)) throw takenWithAnother('optimizer', 'algorithm');
  const isAllowed = (genome: G): boolean => judge(setup, genome, undefined, true).refusal === undefined;
  engine.members = engine.members.filter(({ genome }) => isAllowed(genome));
  if (engine.peak && !isAllowed(engine.peak.member.genome)) engine.peak = undefined;
  if (population) population.members = population.members.filter(({ genome }) => isAllowed(genome));
  return pending?.genomes.every(isAllowed) ? session : { engine };
}

/** Evolves genomes that the caller plays: `ask` for a generation, then `tell` how each did. */
export function optimizer<G, P, M>(problem: Problem<G, P, M>, options?: Options<NoInfer<P>>): Optimizer<G, M>;
// Without this one, TypeScript reads a bare goal as a goal for the metric `kind`.
export function optimizer<G, P = NoParams>(
  space: Space<G, P> & { goal: Wanted },
  options?: Options<NoInfer<P>>,
): Optimizer<G, number | boolean>;
export function optimizer<G, K extends string = never, P = NoParams>(
  space: Space<G, P> & { goal?: Goal | Record<K, Wanted> },
  options?: Options<NoInfer<P>>,
): Optimizer<G, [K] extends [never] ? number | boolean : Record<K, number | boolean>>;
export function optimizer<G>(given: object, options: Options<object> = {}): Optimizer<G, unknown> {
  const setup = setupFor(given as Spec<G>, settingsIn('optimizer', options, ['params', 'resume']), options.params);
  const engine = createEngine(setup, setup.algorithm.make(setup));
  const resolved = hashesOf(setup);
  const session: Session<G> = options.resume === undefined ? { engine: engine.start() } : resume(setup, options.resume);
  const history = session.engine.history.map(published);
  // A game that was saved in the middle of a wave may ask for that wave again.
  let mayAsk = true;

  function read(outcomes: readonly unknown[], batch: Batch<G>): Outcomes {
    if (!Array.isArray(outcomes) || outcomes.length !== batch.genomes.length) {
      const got = Array.isArray(outcomes) ? outcomes.length : quote(outcomes, 80);
      throw new Error(
        `tell needs ${batch.genomes.length} outcomes, one for each genome that ask gave, but got ${got}.`,
      );
    }
    const columns = noOutcomes(outcomes.length);
    for (let i = 0; i < outcomes.length; i++) {
      try {
        addOutcome(columns, i, outcomes[i], setup);
      } catch (error) {
        const message = `tell: outcome ${i} is wrong: ${messageOf(error)}.`;
        if (setup.settings.onError !== 'skip') throw new Error(message, { cause: error });
        addFailure(columns, i, message);
      }
    }
    // On a copy of the ledger, so that a refused tell changes nothing and can be made again.
    const ledger = {
      ...session.engine.ledger,
      metrics: session.engine.ledger.metrics.map((metric) => ({ ...metric })),
    };
    tallyBatch(setup, ledger, batch, columns);
    requireMetrics(ledger, false);
    return columns;
  }

  return {
    history,
    ask() {
      if (!mayAsk) throw new Error('ask was called twice in a row. Call tell with the outcomes of the last ask first.');
      session.pending ??= engine.ask(session.engine);
      if (!session.pending) throw new Error('This optimizer has reached the limit of 1,000,000 generations.');
      mayAsk = false;
      return Object.freeze([...session.pending.genomes]);
    },
    tell(outcomes) {
      const batch = session.pending;
      if (!batch) throw new Error('tell was called with nothing asked. Call ask first, and tell once for each ask.');
      engine.tell(session.engine, batch, read(outcomes, batch));
      // These serve intervals, which an optimizer does not give, and would only swell its snapshot.
      for (const metric of session.engine.ledger.metrics) delete metric.outliers;
      history.push(published(session.engine.history.at(-1)!));
      session.pending = undefined;
      mayAsk = true;
    },
    snapshot: () => takeSnapshot('optimizer', resolved, session),
  };
}
