// `problem`, `duel` and `wave`: the three sorts of problem, as users write them.
import type { Gene } from '../genome/kind.ts';
import { quote, requireKnown } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';
import type { Goal } from './goal.ts';
import type { MatchupGoals } from './roster/roster-aims.ts';
import { ROSTER, type Roster } from './roster/roster.ts';

/** What one trial measured. A boolean counts as 0 or 1; a bare value is the metric `fitness`.
 *  An undefined field is left out of that metric; a list or a record counts where `follows`, `each` or `track` names it.
 *  All else is a note, seen only in `samples` and `replay`. */
export type Outcome = number | boolean | object;

type Value = number | boolean | null | undefined;

/** The steps of a list of numbers, or the keys of a record's numbers. */
type KeysOf<V> =
  V extends ArrayLike<infer Item>
    ? Item extends Value
      ? number
      : never
    : V extends ReadonlyMap<unknown, Value>
      ? string
      : V extends object
        ? { [K in keyof V]-?: V[K] extends Value ? K : never }[keyof V] & (string | number)
        : never;

/** The names of the numbers and booleans in an outcome, and paths such as 'gold.3' for those of its lists and records. */
export type MetricName<M> = M extends object
  ? {
      [K in keyof M]-?: NonNullable<M[K]> extends number | boolean ? K : `${K & string}.${KeysOf<NonNullable<M[K]>>}`;
    }[keyof M] &
      string
  : 'fitness';

/** The names of its lists and records of numbers. */
type GroupName<M> = M extends object
  ? { [K in keyof M]-?: [KeysOf<NonNullable<M[K]>>] extends [never] ? never : K }[keyof M] & string
  : never;

export type Wanted = Goal | readonly Goal[];

// The first branch is what TypeScript sees before it has read an unannotated `fitness`.
/** A goal or a list of goals for each metric, by its name; or for a bare outcome, the goals themselves. */
export type Goals<M> = Outcome extends M
  ? Wanted | Record<string, Wanted>
  : [M] extends [number | boolean]
    ? Wanted
    : { [K in MetricName<M> | GroupName<M>]?: Wanted };

/** The params of a problem that declares none. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export type NoParams = {};

/** What the game is told about the one trial that it is to play. */
export interface Trial<P, C> {
  /** The same stream as `createRng(seed)`. */
  rng: Rng;
  /** An unsigned 32-bit seed for simulators that bring their own generator. */
  seed: number;
  params: P;
  case: C;
  /** True under `replay`: the time to log, or to open a window. */
  replay: boolean;
}

/** What may vary and what must hold: the fields that `problem`, `duel` and `wave` share. */
export interface Space<G, P> {
  /** What may vary. */
  genome: Gene<G> | ((params: P) => Gene<G>);
  /** Defaults of the values that a run, a sweep or `--set` may change. */
  params?: P;
  /** True is met. A genome that breaks one, after `repair`, is never tried. A soft limit is a `between` goal. */
  constraints?: Record<string, (genome: NoInfer<G>, params: NoInfer<P>) => boolean>;
  /** Mends each new genome before the constraints see it. */
  repair?: (genome: NoInfer<G>, context: { rng: Rng; params: NoInfer<P> }) => NoInfer<G>;
  /** Members of the first generation. */
  start?:
    readonly NoInfer<G>[] | ((context: { rng: Rng; params: NoInfer<P>; population: number }) => readonly NoInfer<G>[]);
  /** Makes the next generation, of any size, from this one (best first), in place of the built-in GA step. */
  breed?: (
    ranked: readonly { genome: NoInfer<G>; score: number }[],
    context: { rng: Rng; params: NoInfer<P>; population: number },
  ) => readonly NoInfer<G>[];
  /** What the game ships today. It competes in the search, and is shown beside the winner with the changed traits
   *  first. It must meet the constraints; its numbers and choices are valid even where their genes lack them. */
  baseline?: NoInfer<G>;
  /** False for a game that does not follow the trial's seed. Its outcomes are then committed beside the record, and a
   *  rerun, a clone and `verify` work from them. Default true, and a game that does not repeat is then an error. */
  repeatable?: boolean;
}

declare const outcome: unique symbol;
declare const caseInput: unique symbol;

/** Keeps the fields it was given, so `optimizer` takes it and `problem({ ...other, fitness })` varies it. */
export interface Problem<G, P, M, C = unknown> extends Space<G, P> {
  readonly [outcome]: M;
  readonly [caseInput]?: C;
}

/** A problem, or a copy with another goal: `{ ...boss, goal }`. */
export type ProblemWithGoal<G, P, M, C = unknown> = Problem<G, P, M, C> & { goal?: Goals<NoInfer<M>> | MatchupGoals };

export type Mode = 'problem' | 'duel' | 'wave';

// A registered symbol, so that problems made by `ga-run/runtime` and by `ga-run` are one sort.
export const MODE = Symbol.for('ga-run.mode');

export const CALIBRATED = Symbol.for('ga-run.calibrated');

/** Any of the three, as the engine sees it. */
export interface Spec<G> extends Space<G, object> {
  [MODE]?: Mode;
  /** With the fields that `matchups` made of it. */
  [ROSTER]?: Roster & Record<(typeof ROSTER_FIELDS)[number] | 'match', unknown>;
  /** Set by `calibrate`. It turns the bot's resolved problem into the players'. */
  [CALIBRATED]?: <Resolved>(bot: Resolved) => Resolved;
  cases?: readonly unknown[] | Record<string, unknown> | Gene<unknown>;
  goal?: unknown;
  track?: readonly string[];
  deterministic?: boolean;
  elo?: { k: number; initial?: number };
  fitness?(genome: G, trial: Trial<object, unknown>): unknown;
  match?(a: G, b: G, trial: Trial<object, unknown>): unknown;
  play?(genomes: readonly G[], trial: Trial<object, unknown> & { generation: number }): unknown;
  /** Words a trial's error, where the library wrote the problem and its genome would mean nothing to the user. */
  failure?(why: string, genome: G, seed: number): string;
}

const ROSTER_FIELDS = ['genome', 'cases', 'fitness'] as const;

export const SPACE_FIELDS = ['genome', 'params', 'constraints', 'repair', 'start', 'breed', 'baseline', 'repeatable'];

/** Each sort's own fields; the first is the function that plays a trial. */
export const OWN_FIELDS: Record<Mode, readonly string[]> = {
  problem: ['fitness', 'cases', 'goal', 'track', 'deterministic'],
  duel: ['match', 'elo'],
  wave: ['play', 'goal', 'track'],
};

function define<G, P, M, C>(mode: Mode, spec: Space<G, P>): Problem<G, P, M, C> {
  const known = [...SPACE_FIELDS, ...OWN_FIELDS[mode]];
  const copiedFrom = (spec as Spec<G> | undefined)?.[MODE];
  requireKnown(mode, 'field', spec, copiedFrom ? [...known, ...OWN_FIELDS[copiedFrom]] : known);
  const fields = Object.fromEntries(Object.entries(spec).filter(([name]) => known.includes(name)));
  const [player] = OWN_FIELDS[mode];
  if (typeof fields[player] !== 'function') {
    throw new Error(`${mode}: ${player} must be a function, but is ${quote(fields[player])}.`);
  }
  const { [ROSTER]: roster, [CALIBRATED]: calibrated } = spec as Spec<G>;
  const changed = roster && ROSTER_FIELDS.find((name) => fields[name] !== roster[name]);
  if (changed)
    throw new Error(`${mode}: a copy of matchups must keep its ${changed}. Call matchups again to change that.`);
  return Object.freeze(
    Object.assign(
      {},
      fields,
      { [MODE]: mode },
      roster && { [ROSTER]: roster },
      calibrated && { [CALIBRATED]: calibrated },
    ),
  ) as unknown as Problem<G, P, M, C>;
}

/** What may vary, how to play one game, and what you want. Each genome is tried on its own. */
export function problem<G, M extends Outcome, P = NoParams, C = undefined>(
  spec: Space<G, P> & {
    /**
     * Opponents, skill groups or maps. Trials are spread evenly over them. An array's cases are named '0', '1', ...
     *
     * A gene stands for more cases than can be listed: builds, decks, strategies. A plain goal is then about a random
     * one, and `perCase(goal)` about every one: the run hunts for those that break it. Such a case is named by its JSON.
     */
    cases?: readonly C[] | Record<string, C> | Gene<C>;
    /** Plays one game and says what happened. */
    fitness(genome: NoInfer<G>, trial: Trial<NoInfer<P>, NoInfer<C>>): M | Promise<M>;
    /** Default: maximize a bare value. */
    goal?: Goals<NoInfer<M>> | ((params: NoInfer<P>) => Goals<NoInfer<M>>);
    /** Lists and records of the outcome to measure and chart, though no goal names them. */
    track?: readonly string[];
    /** Set it when two trials of one genome and case cannot differ: each is then tried once. */
    deterministic?: boolean;
  },
): Problem<G, P, M, C> {
  return define('problem', spec);
}

/** Genomes play each other in a round robin; the metrics are `rating` (on the Elo scale, maximized) and `won`.
 *  Ratings start anew each generation; `trials` is the matches per unordered pair. */
export function duel<G, P = NoParams>(
  spec: Space<G, P> & {
    /** The score of `a`: 1, 0.5 or 0. */
    match(a: NoInfer<G>, b: NoInfer<G>, trial: Trial<NoInfer<P>, undefined>): number | Promise<number>;
    /**
     * Classic Elo updates, in a seeded order. Without it, ratings are a Bradley-Terry fit around 1000, which no order
     * affects.
     */
    elo?: { k: number; initial?: number };
  },
): Problem<G, P, { rating: number; won: number }> {
  return define('duel', spec);
}

/** A whole generation is tried together, as one wave of enemies is. */
export function wave<G, M extends Outcome, P = NoParams>(
  spec: Space<G, P> & {
    /** Plays one wave, and gives an outcome for each genome, in their order. */
    play(
      genomes: readonly NoInfer<G>[],
      trial: Trial<NoInfer<P>, undefined> & { generation: number },
    ): readonly M[] | Promise<readonly M[]>;
    goal?: Goals<NoInfer<M>> | ((params: NoInfer<P>) => Goals<NoInfer<M>>);
    track?: readonly string[];
  },
): Problem<G, P, M> {
  return define('wave', spec);
}
