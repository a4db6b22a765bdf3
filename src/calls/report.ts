// The part of a report that every call has: its goals, cases and warnings. A report is data only; src/views draws it.
import { subjectOf, type Subject } from '../estimates/subject.ts';
import { count } from '../input/messages.ts';
import type { SimpleGoal, Statistic } from '../problem/goal.ts';
import { ANY_KEY, withKeys } from '../problem/keys.ts';
import type { Mode } from '../problem/problem.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Budgets } from '../problem/settings.ts';
import type { Metric } from '../trials/ledger.ts';

export interface GoalInfo extends Subject {
  metric: string;
  kind: SimpleGoal['kind'];
  of: Statistic;
  weight: number;
  /** Bands and targets only. */
  band?: [number, number];
  /** Where `cases` is a gene: it is about every case, and a candidate's row is that of the worst found. */
  isHunted?: true;
  /** For a calibrated problem. */
  whose?: 'players' | 'bot';
}

/** What every report says of its problem. */
export interface About {
  mode: Mode;
  deterministic: boolean;
  params: object;
  goals: GoalInfo[];
  cases: string[];
  /** For `matchups`. */
  units?: string[];
  /** Where a hunt gave the verdict: its trials, and the fresh ones among them for each of the worst cases. */
  hunt?: { trials: number; each: number };
  /** The metrics that are shares of trials. */
  shares: string[];
  /** The fields of the outcome whose steps or keys are metrics. */
  lists?: string[];
  records?: string[];
  /** For a calibrated problem: the metrics that are estimates for players, and how many designs people played. */
  players?: { metrics: string[]; designs: number };
  warnings: string[];
  /** Set for a game that does not follow its seed. */
  repeatable?: false;
  /** Where a budget is a time. `settings` has the count. */
  budgets?: Budgets;
  /** How often a simulator crashed and was started again. Another run may differ in this, and in `remarks`. */
  restarts?: number;
  /** In a record: what the run warned of besides, such as a row that a sheet's reader left out. */
  remarks?: string[];
}

export const restartsWarning = (restarts: number): string =>
  `The game crashed and was restarted ${restarts === 1 ? 'once' : `${count(restarts)} times`}. Each time, it was asked again.`;

const ORDINALS = new Map([
  ['one', 'st'],
  ['two', 'nd'],
  ['few', 'rd'],
]);

export function statisticName(of: Statistic): string {
  if (of === 'mean' || of === 'sd') return of === 'sd' ? 'the standard deviation' : 'the mean';
  const rank = of === 'median' ? 50 : Number(of.slice(1));
  const ending = ORDINALS.get(new Intl.PluralRules('en-US', { type: 'ordinal' }).select(rank)) ?? 'th';
  return rank === 50 ? 'the median' : `the ${rank}${ending} percentile`;
}

/** A goal's name in a message, such as "the median of seconds (Expert)" or "Pikeman against Knight". */
export function goalTitle(
  goal: Pick<GoalInfo, 'metric' | 'of' | 'case' | 'unit' | 'against' | 'isHunted' | 'whose'>,
): string {
  const { metric, of, isHunted, case: within = isHunted && 'worst case', unit, against } = goal;
  if (unit !== undefined) return against === undefined ? `${unit} overall` : `${unit} against ${against}`;
  const mark = goal.whose ? { players: ' (estimated for players)', bot: ' (bot only)' }[goal.whose] : '';
  const name = metric.endsWith(ANY_KEY) ? `${metric.slice(0, -ANY_KEY.length)} at its worst key` : metric;
  return `${of === 'mean' ? '' : `${statisticName(of)} of `}${name}${within === undefined ? '' : ` (${within})`}${mark}`;
}

export const whoseOf = (
  { players }: { players?: { metrics: readonly string[] } },
  metric: string,
): Pick<GoalInfo, 'whose'> => (players ? { whose: players.metrics.includes(metric) ? 'players' : 'bot' } : {});

/** A metric's name, which for a calibrated problem says whose figure it is. */
export const metricTitle = (about: About, metric: string): string =>
  goalTitle({ metric, of: 'mean', ...whoseOf(about, metric) });

const SEATS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth'];

/** Seat 0 is "the first seat". */
export const seatName = (seat: number): string => `the ${SEATS[seat]} seat`;

/** A trait's path for a reader: "[].damage" is "damage of each item", and "[0]" is "item 1". */
export function traitTitle(path: string): string {
  const [, list, field] = /^(.*)\[\](?:\.|: )?(.*)$/s.exec(path) ?? [];
  if (list !== undefined) return `${field && `${field} of `}each item${list && ` in ${traitTitle(list)}`}`;
  return path.replace(/^\[(\d+)\](\.?)/, (_, at: string, dot: string) => `item ${Number(at) + 1}${dot && ': '}`);
}

/** Such as "at least 3" or "3 to 5". `text` spells an edge. */
export function bandWords([low, high]: readonly number[], text: (edge: number) => string = String): string {
  if (high === Infinity) return `at least ${text(low)}`;
  return low === -Infinity ? `at most ${text(high)}` : `${text(low)} to ${text(high)}`;
}

export function goalsOf<G>(resolved: ResolvedProblem<G>): GoalInfo[] {
  return resolved.aims.map(({ metric, kind, of, weight, low, high, isHunted, ...subject }) => ({
    metric,
    ...subjectOf(resolved, subject),
    kind,
    of,
    weight,
    ...((kind === 'target' || kind === 'between') && { band: [low, high] as [number, number] }),
    ...(isHunted && { isHunted }),
    ...whoseOf(resolved, metric),
  }));
}

export const sharesOf = (metrics: readonly Metric[]): string[] =>
  metrics.filter(({ named, numeric }) => named && !numeric).map(({ name }) => name);

/** Before any trial, a field is known only by its goal. */
export function fieldsOf<G>({ parts }: ResolvedProblem<G>): Pick<About, 'lists' | 'records'> {
  const [lists, records] = [true, false].map((isList) =>
    [...parts].flatMap(([field, { wantedBy }]) => (wantedBy && (wantedBy === 'follows') === isList ? field : [])),
  );
  return { ...(lists.length > 0 && { lists }), ...(records.length > 0 && { records }) };
}

export function aboutOf<G>(resolved: ResolvedProblem<G>, metrics: readonly Metric[], warnings: string[]): About {
  const { mode, deterministic, params, caseNames, roster, isRepeatable, players } = resolved;
  const units = roster && { units: [...roster.names] };
  const fields = (isList: boolean): string[] => [
    ...new Set(metrics.flatMap(({ part }) => (part && (part.sort === 'list') === isList ? part.field : []))),
  ];
  const [lists, records] = [fields(true), fields(false)];
  return {
    mode,
    deterministic,
    params,
    goals: goalsOf(withKeys(resolved, metrics)),
    cases: [...caseNames],
    ...units,
    shares: sharesOf(metrics),
    ...(lists.length > 0 && { lists }),
    ...(records.length > 0 && { records }),
    ...(players && { players: { metrics: [...players.metrics], designs: players.designs } }),
    warnings,
    ...(!isRepeatable && { repeatable: false }),
  };
}

/** A search's report follows no more traits than this. */
export const MOST_TRAITS = 1000;

/** Charts need no more digits than this, and records stay small. From 10,000 on, every digit before the point is kept. */
export function rounded(value: number, digits = 4): number {
  const whole = Math.round(value);
  return String(Math.abs(whole)).length > Math.max(4, digits) ? whole : Number(value.toPrecision(digits));
}

/** Such as "+12%". Empty where a ratio would say nothing. */
export function ratioText({ was, now }: { was: unknown; now: unknown }): string {
  if (typeof was !== 'number' || typeof now !== 'number' || was <= 0) return '';
  const change = 100 * (now / was - 1);
  return `${change > 0 ? '+' : ''}${Math.abs(change) < 10 ? rounded(change, 2) : Math.round(change)}%`;
}
