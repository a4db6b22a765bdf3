// `matchups`: a problem made from a stat sheet, with a case for each pair of units.
import type { Gene } from '../../genome/kind.ts';
import { count, isPlainObject, quote, requireKnown } from '../../input/messages.ts';
import { subkey } from '../../numeric/keys.ts';
import { MODE, type NoParams, type Problem, type Spec, type Trial } from '../problem.ts';
import type { MatchupGoals } from './roster-aims.ts';
import { pairsAmong, ROSTER, type Roster } from './roster.ts';
import { tunedStats, type Stats, type Unit } from './tuned-stats.ts';

interface MatchupsSpec<U, K extends keyof U, P> {
  units: readonly U[];
  /** The stats that may change: one gene for all units, or one from each unit's shipped value. Without it, only
   *  `measure` and `check` apply. */
  tune?: {
    [S in K]: Gene<NoInfer<U>[S]> | ((shipped: NonNullable<NoInfer<U>[S]>, unit: NoInfer<U>) => Gene<NoInfer<U>[S]>);
  };
  /** 'Knight', or 'Knight.hp'. */
  lock?: readonly string[];
  params?: P;
  constraints?: Record<string, (units: Readonly<Record<string, NoInfer<U>>>, params: NoInfer<P>) => boolean>;
  /** The score of `a`: true or 1, 0.5, false or 0. It may depend on these two units alone. */
  match(
    a: NoInfer<U>,
    b: NoInfer<U>,
    trial: Trial<NoInfer<P>, undefined>,
  ): number | boolean | Promise<number | boolean>;
  goal?: MatchupGoals | ((params: NoInfer<P>) => MatchupGoals);
  /** As for `problem`. */
  repeatable?: boolean;
}

declare const pairing: unique symbol;

/** Marks the outcomes of `matchups`, so that its candidates have a `metagame`. No value has the mark. */
export interface Matchup {
  won: number;
  readonly [pairing]?: true;
}

export type IsMatchup<M> = typeof pairing extends keyof M ? true : false;

/** The most whose pairs stay within the limit of cases. */
const MOST_UNITS = 141;
/** Tells the draw of who plays first from the others that are made of a trial's seed. */
const FIRST_TURN = 0x7475726e;

function unitsIn(units: unknown): Unit[] {
  if (!Array.isArray(units) || units.length < 2 || units.length > MOST_UNITS) {
    const given = units instanceof Promise ? 'a promise. Put await before readTable' : quote(units, 80);
    throw new Error(`matchups: units must be a list of 2 to ${count(MOST_UNITS)} units, but is ${given}.`);
  }
  return units.map((unit: unknown, i) => {
    if (!isPlainObject(unit) || typeof unit.name !== 'string' || unit.name.trim() === '')
      throw new Error(`matchups: units[${i}] must be a plain object with a name, but is ${quote(unit, 80)}.`);
    if (units.findIndex((other) => other?.name === unit.name) < i)
      throw new Error(`matchups: two units are named ${quote(unit.name)}. Rename one.`);
    return Object.freeze({ ...unit }) as Unit;
  });
}

function casesOf({ names, pairs }: Roster): Record<string, readonly [number, number]> {
  const cases = new Map<string, readonly [number, number]>();
  for (const pair of pairs) {
    const name = `${names[pair[0]]} v ${names[pair[1]]}`;
    if (cases.has(name))
      throw new Error(
        `matchups: two pairs would both be named ${quote(name)}. Rename a unit that has " v " in its name.`,
      );
    cases.set(name, pair);
  }
  return Object.fromEntries(cases);
}

function outcomeOf(score: unknown, isSwapped: boolean): Matchup {
  if (typeof score !== 'boolean' && !(typeof score === 'number' && score >= 0 && score <= 1))
    throw new Error(`it gave ${quote(score, 80)}, not the first unit's score: true or 1, 0.5, false or 0`);
  return { won: isSwapped ? 1 - Number(score) : Number(score) };
}

/**
 * Units that meet each other. The genome holds each unit's tuned stats by its name, so it fits `saveTable`'s `changes`;
 * the sheet is the baseline. Each pair is a case, named 'A v B' in the order of `units`, whose metric `won` is A's
 * score. The trial's seed alone decides who plays first, evenly. Locked and blank stats stay as shipped.
 */
export function matchups<U extends { name: string }, K extends keyof U = never, P = NoParams>(
  spec: MatchupsSpec<U, K, P>,
): Problem<Record<string, Pick<U, K>>, P, Matchup> & { baseline: Record<string, Pick<U, K>> } {
  requireKnown('matchups', 'field', spec, [
    'units',
    'tune',
    'lock',
    'params',
    'constraints',
    'match',
    'goal',
    'repeatable',
  ]);
  const { match, params, goal, constraints, repeatable } = spec as unknown as MatchupsSpec<Unit, string, object>;
  if (typeof match !== 'function') throw new Error(`matchups: match must be a function, but is ${quote(match)}.`);
  const units = unitsIn(spec.units);
  const { genome, baseline, traits, isTuned } = tunedStats(units, spec.tune, spec.lock);
  const roster: Roster = { names: units.map(({ name }) => name), pairs: pairsAmong(units.length), traits, isTuned };

  // A genome plays many trials, so each of its units is put together once.
  const made = units.map(() => new WeakMap<object, Unit>());
  function unitOf(stats: Stats, at: number): Unit {
    const own = stats[units[at].name];
    if (!made[at].has(own)) made[at].set(own, Object.freeze({ ...units[at], ...own }));
    return made[at].get(own)!;
  }
  const whole = (stats: Stats): Record<string, Unit> =>
    Object.fromEntries(units.map(({ name }, at) => [name, unitOf(stats, at)]));
  const onStats = (rule: unknown): unknown =>
    typeof rule === 'function' ? (stats: Stats, own: object): unknown => rule(whole(stats), own) : rule;

  const fitness: Spec<Stats>['fitness'] = (stats, { rng, seed, params: own, case: pair, replay }) => {
    const [a, b] = pair as readonly [number, number];
    const isSwapped = subkey(seed, FIRST_TURN) >= 0x80000000;
    const trial = { rng, seed, params: own, case: undefined, replay };
    const score = match(unitOf(stats, isSwapped ? b : a), unitOf(stats, isSwapped ? a : b), trial);
    return typeof (score as Promise<unknown> | undefined)?.then === 'function'
      ? (score as Promise<unknown>).then((late) => outcomeOf(late, isSwapped))
      : outcomeOf(score, isSwapped);
  };
  const rules = isPlainObject(constraints)
    ? Object.fromEntries(Object.entries(constraints).map(([name, rule]) => [name, onStats(rule)]))
    : constraints;
  const cases = casesOf(roster);
  const fields = { genome, baseline, params, constraints: rules, cases, fitness, goal, repeatable };
  return Object.freeze({
    ...fields,
    [MODE]: 'problem',
    [ROSTER]: { ...roster, genome, cases, fitness, match },
  }) as never;
}
