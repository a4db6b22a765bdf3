// Goals: what is wanted of a metric over many trials.
import { isPlainObject, quote, requireKnown, requireNumber } from '../input/messages.ts';

/** What is wanted of a metric. `target`, `between`, `maximize` and the like make one. */
export interface Goal {
  readonly kind: 'maximize' | 'minimize' | 'target' | 'between' | 'perCase';
}

/** What a goal is about: a metric's mean, its standard deviation, or a percentile such as 'p90'. */
export type Statistic = 'mean' | 'sd' | `p${number}`;

/** The options of every goal. */
export interface GoalOptions {
  /** How much this goal counts beside others of its sort. Default 1. */
  weight?: number;
  /** Default 'mean'. */
  of?: Statistic;
}

export interface SimpleGoal extends Goal {
  kind: Exclude<Goal['kind'], 'perCase'>;
  of: Statistic;
  weight: number;
  /** Where it is met; everywhere, for maximize and minimize. */
  low: number;
  high: number;
}

export interface CaseGoal extends Goal {
  kind: 'perCase';
  goals: SimpleGoal | Record<string, SimpleGoal>;
}

const KINDS: readonly unknown[] = ['maximize', 'minimize', 'target', 'between', 'perCase'];

export const isGoal = (value: unknown): value is SimpleGoal | CaseGoal =>
  isPlainObject(value) && KINDS.includes(value.kind) && ('weight' in value || 'goals' in value);

/** The share of trials that lie below a percentile such as 'p90'. */
export const shareBelow = (of: Statistic): number => Number(of.slice(1)) / 100;

/** `where` is the function that the user called. */
function simple(
  where: SimpleGoal['kind'] | 'atLeast' | 'atMost',
  options: GoalOptions,
  low = -Infinity,
  high = Infinity,
): SimpleGoal {
  const kind = where === 'atLeast' || where === 'atMost' ? 'between' : where;
  requireKnown(where, 'option', options, kind === 'target' ? ['within', 'weight', 'of'] : ['weight', 'of']);
  const { weight = 1, of = 'mean' } = options;
  requireNumber(`${where}: weight`, weight);
  if (weight <= 0) throw new Error(`${where}: weight must be above 0, but is ${weight}.`);
  const isPercentile = /^p\d+(\.\d+)?$/.test(of) && shareBelow(of) > 0 && shareBelow(of) < 1;
  if (of !== 'mean' && of !== 'sd' && !isPercentile) {
    throw new Error(`${where}: of must be 'mean', 'sd' or a percentile between 'p0' and 'p100', but is ${quote(of)}.`);
  }
  return Object.freeze({ kind, of, weight, low, high });
}

/** As high as can be. */
export const maximize = (options: GoalOptions = {}): Goal => simple('maximize', options);

/** As low as can be. */
export const minimize = (options: GoalOptions = {}): Goal => simple('minimize', options);

/** As close to `value` as can be; met within `within` of it. */
export function target(value: number, options: GoalOptions & { within: number }): Goal {
  requireNumber('target: the value', value);
  requireNumber('target: within, as in target(0.35, { within: 0.03 }),', options?.within);
  if (options.within < 0) throw new Error(`target: within must not be negative, but is ${options.within}.`);
  // 0.35 - 0.03 is 0.31999999999999995, which is not the edge that the designer means.
  const edge = (sum: number): number => Number(sum.toPrecision(15));
  return simple('target', options, edge(value - options.within), edge(value + options.within));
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

/** A goal for each named case, or one that every case must meet on its own. */
export function perCase(goals: Goal | Record<string, Goal>): Goal {
  const all = isGoal(goals) || !isPlainObject(goals) ? [goals] : Object.values(goals);
  if (all.length === 0 || !all.every((goal) => isGoal(goal) && goal.kind !== 'perCase')) {
    throw new Error(`perCase needs a goal, or an object with a goal for each case, but got ${quote(goals)}.`);
  }
  return Object.freeze({ kind: 'perCase', goals: Object.freeze({ ...goals }) });
}
