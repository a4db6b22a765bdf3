// A problem's goals, spelt out: one aim for each metric, goal and case.
import { isPlainObject, quote, suggest } from '../input/messages.ts';
import { isGoal, maximize, type SimpleGoal } from './goal.ts';

export interface Aim extends SimpleGoal {
  metric: string;
  /** The metric's place in every tally. */
  column: number;
  /** The index of its case; without one, all trials count together. */
  case?: number;
}

export const BARE_METRIC = 'fitness';

export const isBand = (aim: SimpleGoal): boolean => aim.kind === 'target' || aim.kind === 'between';

/** The unit in which a miss is measured. A band of no width, or with an open end, borrows one from its edge. */
export function widthOf({ low, high }: SimpleGoal): number {
  const width = high - low;
  return width > 0 && width < Infinity ? width : Math.abs(Number.isFinite(low) ? low : high) / 10 || 1;
}

export function aimsOf(goal: unknown, cases: readonly string[]): Aim[] {
  const wanted = goal ?? maximize();
  const byMetric = isGoal(wanted) || Array.isArray(wanted) ? { [BARE_METRIC]: wanted } : wanted;
  if (!isPlainObject(byMetric)) {
    throw new Error(`goal must be a goal such as maximize(), or an object of goals by metric, but is ${quote(goal)}.`);
  }
  const aims = Object.entries(byMetric)
    .map(([metric, goals]) => ({ metric, goals: goals === undefined ? [] : [goals].flat() }))
    .filter(({ goals }) => goals.length > 0)
    .flatMap(({ metric, goals }, column) =>
      goals.flatMap((one) => spread(one, metric, cases)).map((aim) => ({ metric, column, ...aim })),
    );
  if (aims.length === 0)
    throw new Error('goal names no goal. Give one, such as { won: target(0.35, { within: 0.03 }) }.');
  return aims;
}

function spread(goal: unknown, metric: string, cases: readonly string[]): (SimpleGoal & { case?: number })[] {
  if (!isGoal(goal)) {
    throw new Error(
      `The goal for "${metric}" is ${quote(goal)}. Use a goal such as target(), between() or maximize().`,
    );
  }
  if (goal.kind !== 'perCase') return [goal];
  if (cases.length === 0) throw new Error(`The goal for "${metric}" is perCase, but there are no cases.`);
  const { goals } = goal;
  if (isGoal(goals)) return cases.map((_, index) => ({ ...goals, case: index }));
  return Object.entries(goals).map(([name, one]) => {
    if (cases.includes(name)) return { ...one, case: cases.indexOf(name) };
    throw new Error(`The goal for "${metric}" names the unknown case "${name}". ${suggest(name, cases)}`);
  });
}
