// A problem's goals, spelt out: one aim for each metric, goal and case. A step of a list or a key of a record is a metric.
import { isPlainObject, quote, suggest } from '../input/messages.ts';
import { isGoal, isSimple, maximize, type SimpleGoal } from './goal.ts';
import type { Side } from './roster/roster.ts';

export interface Aim extends SimpleGoal {
  metric: string;
  /** The metric's place in every tally. */
  column: number;
  /** The index of its case; without one, all trials count together. */
  case?: number;
  /** Where `cases` is a gene: every case must meet it, and only a hunt can tell whether one does not. */
  isHunted?: true;
  /** For a key whose band leaves out 0: a trial that lacks it may count against a verdict, so a search reads it as 0. */
  countsAbsent?: true;
  /** For a calibrated problem: the part of the band in which the data leave room for 'met', which a search aims for. */
  sure?: [low: number, high: number];
  /** For `matchups`: the unit whose score it is about, and for a pair its opponent. */
  unit?: number;
  against?: number;
  /** That unit is the second of its case. */
  flipped?: boolean;
  /** For a unit's mean over its opponents: their cases, which alone count. */
  sides?: readonly Side[];
}

/** How many of a problem's cases give the aim its trials. */
export const casesIn = (aim: Aim, cases: number): number => aim.sides?.length ?? (aim.case === undefined ? cases : 1);

export const BARE_METRIC = 'fitness';

export const isBand = (aim: SimpleGoal): boolean => aim.kind === 'target' || aim.kind === 'between';

export const soughtOf = ({ sure, low, high }: Aim): [low: number, high: number] => sure ?? [low, high];

/** Whether its metric is a step of a list, by its name. */
export const isStep = ({ metric }: Aim): boolean => /\.\d+$/.test(metric);

/** The unit in which a miss is measured. A band of no width, or with an open end, borrows one from its edge. */
export function widthOf({ low, high }: SimpleGoal): number {
  const width = high - low;
  return width > 0 && width < Infinity ? width : Math.abs(Number.isFinite(low) ? low : high) / 10 || 1;
}

/** The names of a problem's cases, unless a gene stands for them. */
type Cases = readonly string[] | 'gene';

/** An aim that has no column yet. */
export type Wish = Omit<Aim, 'column'>;

/** What is read of a list or a record of the outcome. */
export interface Parts {
  /** The steps or keys that goals name. */
  named: string[];
  /** Set where all the others are metrics too. */
  isWhole?: true;
  /** What the user wrote for it. Undefined where a goal only names a path such as 'gold.3'. */
  wantedBy?: 'each' | 'follows' | 'track';
}

export interface SpeltGoals {
  aims: Aim[];
  /** The goals for every key of a record, each under the record's name. An aim is made of one for each key that comes. */
  forEveryKey: Wish[];
  /** By the field's name. */
  parts: Map<string, Parts>;
}

/** The cases or the keys that a goal has been narrowed to so far. */
type Scope = Pick<Aim, 'case' | 'isHunted'> & { key?: string | null };

/** Where a metric's name is a path such as 'gold.3', has that part be read. `dot` is where the field's name ends. */
export function notePath(parts: Map<string, Parts>, metric: string, dot = metric.indexOf('.')): void {
  const [field, key] = [metric.slice(0, dot), metric.slice(dot + 1)];
  const { named = [], ...own } = parts.get(field) ?? {};
  if (dot > 0 && !named.includes(key)) parts.set(field, { ...own, named: [...named, key] });
}

const hasParts = (goal: unknown): boolean =>
  isGoal(goal) &&
  !isSimple(goal) &&
  (goal.kind !== 'perCase' || hasParts(goal.goals) || Object.values(goal.goals).some(hasParts));

export function aimsOf(goal: unknown, cases: Cases, track: readonly string[] = []): SpeltGoals {
  const wanted = goal ?? maximize();
  const byMetric = isGoal(wanted) || Array.isArray(wanted) ? { [BARE_METRIC]: wanted } : wanted;
  if (!isPlainObject(byMetric)) {
    throw new Error(`goal must be a goal such as maximize(), or an object of goals by metric, but is ${quote(goal)}.`);
  }
  const spelt: SpeltGoals = { aims: [], forEveryKey: [], parts: new Map() };
  const columns = new Map<string, number>();
  const partsOf = (field: string): Parts => spelt.parts.get(field) ?? spelt.parts.set(field, { named: [] }).get(field)!;

  function add(field: string, one: SimpleGoal, { key, ...scope }: Scope): void {
    if (scope.isHunted && !isBand(one))
      throw new Error(
        `The goal for "${field}" is perCase(${one.kind}()), which no case can break. Give it a band, such as perCase(atMost(0.6)), or leave out perCase to ${one.kind} it for a random case.`,
      );
    if (key === null) return void spelt.forEveryKey.push({ metric: field, ...one, ...scope });
    const metric = key === undefined ? field : `${field}.${key}`;
    if (!columns.has(metric)) columns.set(metric, columns.size);
    notePath(spelt.parts, metric, key === undefined ? undefined : field.length);
    spelt.aims.push({ metric, column: columns.get(metric)!, ...one, ...scope });
  }

  function spread(field: string, one: unknown, scope: Scope): void {
    function refuse(why: string): never {
      throw new Error(`The goal for "${field}" ${why}`);
    }
    if (!isGoal(one)) refuse(`is ${quote(one)}. Use a goal such as target(), between() or maximize().`);
    if (isSimple(one)) return add(field, one, scope);
    const { kind, goals } = one;
    if (kind !== 'perCase') {
      if (byMetric !== wanted)
        throw new Error(`${kind} is for a field of the outcome, as in goal: { gold: ${kind}(…) }.`);
      if (scope.key !== undefined)
        refuse('has a list or a record within another. Give each a field of its own in the outcome.');
      Object.assign(partsOf(field), { wantedBy: kind }, kind === 'each' && { isWhole: true });
      if (isGoal(goals)) return spread(field, goals, { ...scope, key: null });
      return Object.entries(goals).forEach(([key, own]) => spread(field, own, { ...scope, key }));
    }
    if (scope.isHunted || scope.case !== undefined) refuse('has perCase twice. Leave one out.');
    if (cases === 'gene') {
      if (isGoal(goals)) return spread(field, goals, { ...scope, isHunted: true });
      refuse(
        'names cases, but cases is a gene, whose cases have no names. Give perCase one goal for all, such as perCase(atMost(0.6)).',
      );
    }
    if (cases.length === 0) refuse('is perCase, but there are no cases.');
    if (isGoal(goals)) return cases.forEach((_, at) => spread(field, goals, { ...scope, case: at }));
    for (const [name, own] of Object.entries(goals)) {
      if (!cases.includes(name)) refuse(`names the unknown case "${name}". ${suggest(name, cases)}`);
      spread(field, own, { ...scope, case: cases.indexOf(name) });
    }
  }

  const given = Object.entries(byMetric).flatMap(([field, goals]) =>
    (goals === undefined ? [] : [goals].flat()).map((one: unknown) => ({ field, one })),
  );
  // Charts follow only the first aims, which a long list must not crowd out.
  for (const { field, one } of given.sort((a, b) => Number(hasParts(a.one)) - Number(hasParts(b.one))))
    spread(field, one, {});
  if (spelt.aims.length + spelt.forEveryKey.length === 0)
    throw new Error('goal names no goal. Give one, such as { won: target(0.35, { within: 0.03 }) }.');
  for (const field of track) Object.assign(partsOf(field), { isWhole: true }).wantedBy ??= 'track';
  return spelt;
}

/** Whether values of 0 and 1 could meet the band's aim. If not, they are a count that has yet to grow. */
export function suitsShare(aim: Aim): boolean {
  const isOpen = aim.low === -Infinity || aim.high === Infinity;
  return aim.high > 0 && aim.low < 1 && widthOf(aim) <= 1 && (isOpen || aim.low + aim.high < 2);
}

/** The end of a band that shows it to be meant for no share of trials, if it has one. */
export function edgePastShares(goal: SimpleGoal): number | undefined {
  const { low, high } = goal;
  if (!isBand(goal)) return undefined;
  // A target near 100% may reach a little past it.
  const isTargetPast = goal.kind === 'target' && (low + high > 2 + 1e-9 || low + high < -1e-9);
  if (low > 1) return low;
  return high < 0 || (high >= 2 && high < Infinity) ? high : isTargetPast ? (low < 0 ? low : high) : undefined;
}
