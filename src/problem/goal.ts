// Goals: what is wanted of a metric over many trials.
import { count, isPlainObject, quote, requireKnown, requireNumber } from '../input/messages.ts';

/** What is wanted of a metric. `target`, `between`, `maximize` and the like make one. */
export interface Goal {
  readonly kind: 'maximize' | 'minimize' | 'target' | 'between' | 'perCase' | 'each' | 'follows';
}

/** What a goal is about: a metric's mean, its median, its standard deviation, or a percentile such as 'p90'. */
export type Statistic = 'mean' | 'median' | 'sd' | `p${number}`;

/** The options of every goal. */
export interface GoalOptions {
  /** How much this goal counts beside others of its sort. Default 1. */
  weight?: number;
  /** Default 'mean'. */
  of?: Statistic;
}

export interface SimpleGoal extends Goal {
  kind: Exclude<Goal['kind'], GroupGoal['kind']>;
  of: Statistic;
  weight: number;
  /** Where it is met; everywhere, for maximize and minimize. */
  low: number;
  high: number;
}

/** One goal for all cases, keys or steps, or a goal for each named one. */
export interface GroupGoal extends Goal {
  kind: 'perCase' | 'each' | 'follows';
  goals: AnyGoal | Record<string, AnyGoal>;
}

export type AnyGoal = SimpleGoal | GroupGoal;

const KINDS: readonly unknown[] = ['maximize', 'minimize', 'target', 'between', 'perCase', 'each', 'follows'];

export const isGoal = (value: unknown): value is AnyGoal =>
  isPlainObject(value) && KINDS.includes(value.kind) && ('weight' in value || 'goals' in value);

export const isSimple = (goal: AnyGoal): goal is SimpleGoal => 'weight' in goal;

/** Each step of a list and each key of a record counts as one. */
export const MOST_METRICS = 1000;

/** The share of trials that lie below a percentile such as 'p90'. */
export const shareBelow = (of: Statistic): number => (of === 'median' ? 0.5 : Number(of.slice(1)) / 100);

/** `where` is the function that the user called. */
function simple(
  where: SimpleGoal['kind'] | 'atLeast' | 'atMost' | 'follows',
  options: GoalOptions,
  low = -Infinity,
  high = Infinity,
): SimpleGoal {
  const kind = where === 'atLeast' || where === 'atMost' ? 'between' : where === 'follows' ? 'target' : where;
  requireKnown(where, 'option', options, kind === 'target' ? ['within', 'weight', 'of'] : ['weight', 'of']);
  const { weight = 1, of = 'mean' } = options;
  requireNumber(`${where}: weight`, weight);
  if (weight <= 0) throw new Error(`${where}: weight must be above 0, but is ${weight}.`);
  const isPercentile = /^(median|p\d+(\.\d+)?)$/.test(of) && shareBelow(of) > 0 && shareBelow(of) < 1;
  if (of !== 'mean' && of !== 'sd' && !isPercentile) {
    throw new Error(
      `${where}: of must be 'mean', 'median', 'sd' or a percentile between 'p0' and 'p100', but is ${quote(of)}.`,
    );
  }
  return Object.freeze({ kind, of, weight, low, high });
}

/** As high as can be. */
export const maximize = (options: GoalOptions = {}): Goal => simple('maximize', options);

/** As low as can be. */
export const minimize = (options: GoalOptions = {}): Goal => simple('minimize', options);

function around(where: 'target' | 'follows', value: number, within: number, options: GoalOptions): SimpleGoal {
  if (within < 0) throw new Error(`${where}: within must not be negative, but is ${within}.`);
  // 0.35 - 0.03 is 0.31999999999999995, which is not the edge that the designer means.
  const edge = (sum: number): number => Number(sum.toPrecision(15));
  return simple(where, options, edge(value - within), edge(value + within));
}

/** As close to `value` as can be; met within `within` of it. */
export function target(value: number, options: GoalOptions & { within: number }): Goal {
  requireNumber('target: the value', value);
  requireNumber('target: within, as in target(0.35, { within: 0.03 }),', options?.within);
  return around('target', value, options.within, options);
}

/** Anywhere in the band is equally good, once far enough from its edges for the confirmation to say 'met'. */
export function between(low: number, high: number, options: GoalOptions = {}): Goal {
  if (low !== -Infinity) requireNumber('between: low', low);
  if (high !== Infinity || low === -Infinity) requireNumber('between: high', high);
  if (low > high) throw new Error(`between: low (${low}) is above high (${high}).`);
  return simple('between', options, low, high);
}

/** A band with no upper end. */
export function atLeast(low: number, options: GoalOptions = {}): Goal {
  requireNumber('atLeast: the value', low);
  return simple('atLeast', options, low, Infinity);
}

/** A band with no lower end. */
export function atMost(high: number, options: GoalOptions = {}): Goal {
  requireNumber('atMost: the value', high);
  return simple('atMost', options, -Infinity, high);
}

function group(kind: GroupGoal['kind'], noun: string, goals: Goal | Record<string, Goal>): Goal {
  const all = isGoal(goals) || !isPlainObject(goals) ? [goals] : Object.values(goals);
  if (all.length === 0 || !all.every((goal) => isGoal(goal) && goal.kind !== kind))
    throw new Error(`${kind} needs a goal, or an object with a goal for each ${noun}, but got ${quote(goals)}.`);
  return Object.freeze({ kind, goals: Object.freeze({ ...goals }) });
}

/** A goal for each named case, or one that every case must meet on its own. */
export const perCase = (goals: Goal | Record<string, Goal>): Goal => group('perCase', 'case', goals);

/** For a field of the outcome that is a record of numbers: one goal for every key, or a goal for each named key. Its
 *  metrics are named by path, such as 'playRate.Fireball'. On a list, one goal holds for every step. */
export const each = (goals: Goal | Record<string, Goal>): Goal => group('each', 'key', goals);

/** For a field that is a list of numbers, such as gold by turn: a target for every step. Its metrics are named by path,
 *  from 'gold.0'. A game that ended earlier is left out of the later steps, and the result says how many were. */
export function follows(
  values: readonly number[],
  options: GoalOptions & { within: number | readonly number[] },
): Goal {
  if (!Array.isArray(values) || values.length === 0 || values.length > MOST_METRICS)
    throw new Error(`follows needs a list of 1 to ${count(MOST_METRICS)} numbers, but got ${quote(values, 80)}.`);
  const within: unknown = options?.within;
  if (Array.isArray(within) && within.length !== values.length)
    throw new Error(`follows has ${count(values.length)} values, but within has ${count(within.length)}.`);
  const targets = Array.from(values, (value: unknown, step) => {
    const own: unknown = Array.isArray(within) ? within[step] : within;
    requireNumber(`follows: values[${step}]`, value);
    requireNumber(`follows: within${Array.isArray(within) ? `[${step}]` : ', as in { within: 20 },'}`, own);
    return [step, around('follows', value, own, options)];
  });
  return group('follows', 'step', Object.fromEntries(targets));
}
