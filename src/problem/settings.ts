// The settings of a search, and the rule that each must keep.
import { quote, requireKnown, requireNumber, requireWhole } from '../input/messages.ts';

/** How a search runs. They are plain JSON, so that a record can hold them and a sweep can vary them. */
export interface Settings {
  /** Default 1. */
  seed?: number;
  /** Default 'auto': the best mix of methods for this genome and goal. With `breed`, `population`, `generations` or any
   *  setting from `selection` on, a GA so set does its exploring. 'ga' is that GA alone, for exactly `generations` generations. */
  algorithm?: 'auto' | 'ga' | 'cma-es' | 'nsga2' | 'random';
  /** Members of each generation. By default it follows from the budget. */
  population?: number;
  /** The first one counts. By default it follows from the budget. */
  generations?: number;
  /** The most trials that the run may spend, its confirmation included. Default 20,000, or more with many cases or
   *  narrow bands. A time such as '90s', '20min' or '2h' becomes a count once, from the pace of some first trials, and
   *  the record keeps both. */
  budget?: number | `${number}${'s' | 'min' | 'h'}`;
  /** Stop after this many generations without progress. */
  patience?: number;
  /** Stop once the search believes that every band and target is met; the confirmation still decides. Default false. */
  stopWhenMet?: boolean;
  /** 'everyone' fills `Generation.members`. Default 'champions'. */
  record?: 'champions' | 'everyone';
  /** Trials per genome, per case and generation; by default the run shares them out adaptively. */
  trials?: number;
  /** How many good and mutually different finalists to confirm. Default 1. */
  keep?: number;
  /** Fresh trials for each finalist, over all cases, fixed before the run; ignored when deterministic. By default the
   *  finalists share a quarter of the budget; more where only that makes 'met' likelier than not; and a tenth where no
   *  share would. */
  confirm?: number;
  /** Seconds for one trial. By default there is no limit. */
  timeout?: number;
  /** 'skip' counts a failed trial and goes on. Default 'stop'. */
  onError?: 'stop' | 'skip';

  /** Default 'tournament'. With 'elites', parents are drawn evenly from those that `elitism` keeps. */
  selection?: 'tournament' | 'roulette' | 'rank' | 'elites';
  /** Default 3. */
  tournamentSize?: number;
  /** Kept unchanged: a count, or below 1 a share of the population, rounded to nearest, halves up. Default 2; under
   *  noise, a third. */
  elitism?: number;
  /** The chance that two parents are crossed. Default 0.8. */
  crossover?: number;
  /** The chance that a child is mutated. Default 0.8. */
  mutation?: number;
  /** The chance that each trait of a mutated child changes; at least one does, so 0 is exactly one. By default, one
   *  over the number of traits. */
  mutationSize?: number;
  /** Random newcomers in place of each generation's worst. Default 0. */
  immigrants?: number;
  /** How the first generation is completed. 'cover', the default, holds every value of every choice. */
  fill?: 'cover' | 'random';
}

/** Once a budget that is a time has become a count. */
export type CountedSettings = Omit<Settings, 'budget'> & { budget?: number };

/** Trials, by the time that they stand for. */
export type Budgets = Record<string, number>;

const SECONDS = { s: 1, min: 60, h: 3600 };
const LONGEST_HOURS = 1000;

/** NaN for what is no time. */
export function secondsOf(time: string): number {
  const [, amount, unit] = /^(\d*\.?\d+)(s|min|h)$/.exec(time) ?? [];
  return Number(amount) * SECONDS[unit as keyof typeof SECONDS];
}

export const MOST_MEMBERS = 100_000;
export const MOST_GENERATIONS = 1_000_000;
export const MOST_BUDGET = 1e12;
export const MOST_TRIALS = 10_000_000;

type Rule = (name: string, value: unknown) => void;

const whole =
  (least: number, most: number): Rule =>
  (name, value) =>
    requireWhole(name, value, least, most);

export const oneOf =
  (...options: unknown[]): Rule =>
  (name, value) => {
    if (options.includes(value)) return;
    throw new Error(
      `${name} must be one of ${options.map((option) => quote(option)).join(', ')}, but is ${quote(value)}.`,
    );
  };

const chance: Rule = (name, value) => {
  requireNumber(name, value);
  if (value < 0 || value > 1) throw new Error(`${name} is a chance, from 0 to 1, but is ${value}.`);
};

const GA_RULES = {
  selection: oneOf('tournament', 'roulette', 'rank', 'elites'),
  tournamentSize: whole(1, MOST_MEMBERS),
  elitism(name, value) {
    requireNumber(name, value);
    if (value < 0 || (value > 1 && !Number.isInteger(value))) {
      throw new Error(`${name} must be a whole number of members, or a share below 1, but is ${value}.`);
    }
  },
  crossover: chance,
  mutation: chance,
  mutationSize: chance,
  immigrants: whole(0, MOST_MEMBERS),
  fill: oneOf('cover', 'random'),
} satisfies Record<string, Rule>;

const RULES: Record<keyof Settings, Rule> = {
  seed: requireNumber,
  algorithm: oneOf('auto', 'ga', 'cma-es', 'nsga2', 'random'),
  population: whole(1, MOST_MEMBERS),
  generations: whole(1, MOST_GENERATIONS),
  budget(name, value) {
    if (typeof value !== 'string') return requireWhole(name, value, 1, MOST_BUDGET);
    if (secondsOf(value) >= 1 && secondsOf(value) <= LONGEST_HOURS * SECONDS.h) return;
    throw new Error(
      `${name} must be a number of trials, or a time from '1s' to '${LONGEST_HOURS}h' such as '90s', '20min' or '1.5h', but is ${quote(value)}.`,
    );
  },
  patience: whole(1, MOST_GENERATIONS),
  stopWhenMet: oneOf(true, false),
  record: oneOf('champions', 'everyone'),
  trials: whole(1, MOST_TRIALS),
  keep: whole(1, 100),
  confirm: whole(1, MOST_TRIALS),
  timeout(name, value) {
    requireNumber(name, value);
    if (value <= 0 || value > 1e6)
      throw new Error(`${name} must be above 0 and at most 1,000,000 seconds, but is ${value}.`);
  },
  onError: oneOf('stop', 'skip'),
  ...GA_RULES,
};

export const SETTING_NAMES = Object.keys(RULES) as (keyof Settings)[];

/** The settings among a call's options, checked and in a fixed order. `others` are the call's own options. */
export function settingsIn(
  where: string,
  options: unknown,
  others: readonly string[],
  taken: readonly string[] = SETTING_NAMES,
): Settings {
  requireKnown(where, 'setting', options, [...taken, ...others]);
  const given = SETTING_NAMES.filter((name) => (options as Settings)[name] !== undefined);
  for (const name of given) RULES[name](`${where}: ${name}`, (options as Settings)[name]);
  return Object.fromEntries(given.map((name) => [name, (options as Settings)[name]]));
}

export const setsTheGa = (settings: Settings): boolean =>
  ['population', ...Object.keys(GA_RULES)].some((name) => name in settings);

export interface After {
  /**
   * Results that earlier calls of this run returned, known by their `digest`. Their trials guide this call, and count
   * in neither its budget nor its verdicts. Goals, ranges, params and fitness may differ; other traits, cases or
   * metrics are refused, as are duels and waves.
   */
  after?: { readonly digest: string } | readonly { readonly digest: string }[];
}
