// Which settings of a sweep did best over all values of its params, and which did clearly worse. Choices are
// compared seed by seed, with the level shared among the comparisons (Bonferroni).
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { intervalOf, isAboveZero, isMostlyWon, meansBySeed } from './gains.ts';

const ALPHA = 0.05;
/** Choices are compared, and so are each setting's values. */
const FAMILIES = 2;
/** So many met runs against none are more than luck. */
const FEWEST_MET = 5;

type Run = SweepPoint['runs'][0];

export const isParam = (name: string): boolean => name.startsWith('params.');

/** Points that are taken together, such as all with one population. */
export interface Group {
  points: SweepPoint[];
  runs: SweepPoint['runs'];
  /** The sweep's criterion, over its points and then over the seeds. */
  standing: Omit<Estimate, 'trials'>;
}

export type Rank = 'best' | 'may be as good' | 'worse' | 'seldom met' | 'never met';

export interface Ranking {
  /** The axes that vary. */
  settings: number[];
  params: number[];
  /** One for each value of the params, and those among them for which no run met its goals. */
  tasks: Group[];
  unmet: Group[];
  /** One for each combination of settings, over the tasks that were met, or over all if none was. The best is first. */
  choices: (Group & { rank: Rank })[];
  /** The settings that are shown to make a difference. */
  telling: number[];
  /** Tasks for which other settings are clearly better than the best. */
  exceptions: SweepPoint[];
}

function groupOf(points: SweepPoint[]): Group {
  const standings = meansBySeed(points.map(({ runs }) => runs.map(({ standing }) => standing)));
  return { points, runs: points.flatMap(({ runs }) => runs), standing: intervalOf(standings, ALPHA) };
}

export const keyOf = ({ at }: SweepPoint, axes: readonly number[]): string =>
  JSON.stringify(axes.map((axis) => at[axis]));

/** The points that agree on these axes. */
function groupsOf(points: readonly SweepPoint[], axes: readonly number[]): Group[] {
  const groups = new Map<string, SweepPoint[]>();
  for (const point of points) {
    const key = keyOf(point, axes);
    if (groups.has(key)) groups.get(key)!.push(point);
    else groups.set(key, [point]);
  }
  return [...groups.values()].map(groupOf);
}

/** The best is picked after the fact, so any two might have been compared. */
const pairsOf = (count: number): number => (count * (count - 1)) / 2;

const metCount = ({ runs }: Group): number => runs.filter(({ verdict }) => verdict === 'met').length;

export function rankingOf({ axes, points, yardstick }: SweepReport): Ranking {
  const varying = [...axes.keys()].filter((axis) => axes[axis].values.length > 1);
  const [settings, params] = [false, true].map((wanted) =>
    varying.filter((axis) => isParam(axes[axis].name) === wanted),
  );
  const sign = yardstick.better === 'higher' ? 1 : -1;
  const meritOf = ({ standing }: Group): number => (Number.isNaN(standing.mean) ? -Infinity : sign * standing.mean);
  const bestFirst = (groups: Group[]): Group[] =>
    groups.sort((a, b) => metCount(b) / b.runs.length - metCount(a) / a.runs.length || meritOf(b) - meritOf(a) || 0);
  /** By its criterion, or by how often it met its goals. */
  function isWorse(group: Group, best: Group, comparisons: number): boolean {
    if (group.points.length !== best.points.length) return false;
    const gainsIn = (read: (run: Run) => number): number[][] =>
      best.points.map(({ runs }, p) => runs.map((run, seed) => read(run) - read(group.points[p].runs[seed])));
    const level = ALPHA / FAMILIES / comparisons;
    return (
      isAboveZero(
        gainsIn(({ standing }) => sign * standing),
        level,
      ) ||
      isMostlyWon(
        gainsIn(({ verdict }) => Number(verdict === 'met')),
        level,
      )
    );
  }

  const tasks = groupsOf(points, params);
  const unmet = tasks.filter((task) => metCount(task) === 0 && task.runs.some(({ verdict }) => verdict !== 'none'));
  const reached = unmet.length < tasks.length ? tasks.filter((task) => !unmet.includes(task)) : tasks;
  const counted = reached.flatMap((task) => task.points);
  const all = bestFirst(groupsOf(counted, settings));
  const [best] = all;
  // Luck in one task can hide a difference in another, so with several each is also looked at alone.
  const alone = (group: Group): Group[] => (reached.length > 1 ? group.points.map((point) => groupOf([point])) : []);
  const bestAlone = alone(best);
  const pairs = pairsOf(all.length);
  const choices = all.map((group): Ranking['choices'][0] => {
    if (group === best) return { ...group, rank: 'best' };
    if (metCount(group) === 0 && metCount(best) > 0) return { ...group, rank: 'never met' };
    const comparisons = pairs * (1 + bestAlone.length);
    const isBehind =
      isWorse(group, best, comparisons) ||
      alone(group).some((one, task) => bestAlone[task] && isWorse(one, bestAlone[task], comparisons));
    return {
      ...group,
      rank: isBehind ? 'worse' : 2 * metCount(group) < metCount(best) ? 'seldom met' : 'may be as good',
    };
  });

  // A setting tells if changing it alone spoils the best choice, or if one of its values is worse over all the others.
  const telling = settings.filter((axis) => {
    const others = settings.filter((other) => other !== axis);
    const isBeside = ({ points: [point] }: Group): boolean => keyOf(point, others) === keyOf(best.points[0], others);
    const values = groupsOf(counted, [axis]);
    const own = values.find(({ points: [point] }) => keyOf(point, [axis]) === keyOf(best.points[0], [axis]))!;
    return (
      choices.some(
        (choice) =>
          isBeside(choice) &&
          (choice.rank === 'worse' || (choice.rank === 'never met' && metCount(best) >= FEWEST_MET)),
      ) || values.some((value) => value !== own && isWorse(value, own, settings.length * pairsOf(values.length)))
    );
  });

  const exceptions = bestAlone.flatMap((usual, task) => {
    const [own] = bestFirst(reached[task].points.map((point) => groupOf([point])));
    const isAhead = metCount(usual) === 0 && metCount(own) >= FEWEST_MET;
    return isAhead || isWorse(usual, own, pairs * reached.length) ? own.points : [];
  });
  return { settings, params, tasks, unmet, choices, telling, exceptions };
}
