// Which settings of a sweep did best over all values of its params, and which did clearly worse. Every point is run
// with the same seeds, so a seed is one independent repeat of the whole grid, and settings are compared seed by seed
// (the paired t-test), with the level shared among the comparisons (Bonferroni).
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { student } from '../../numeric/intervals.ts';
import { ascending, mean, quantile, square, sum } from '../../numeric/math.ts';
import { wilcoxon } from '../../numeric/significance.ts';

const ALPHA = 0.05;
const FEWEST_RANKED = 10;

export const isParam = (name: string): boolean => name.startsWith('params.');

/** Points that are taken together, such as all with one population. */
export interface Group {
  points: SweepPoint[];
  runs: SweepPoint['runs'];
  /** By seed, over its points: the mean of the sweep's criterion, and the share of runs that met their goals. */
  standings: number[];
  mets: number[];
  standing: Omit<Estimate, 'trials'>;
}

export type Rank = 'best' | 'may be as good' | 'worse' | 'never met';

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

function intervalOf(all: readonly number[], alpha: number): Group['standing'] {
  const values = all.filter(Number.isFinite);
  const centre = values.every((value) => value === values[0]) ? (values[0] ?? NaN) : mean(values);
  const sd = Math.sqrt(sum(values.map((value) => square(value - centre))) / (values.length - 1));
  const [low, high] = student(centre, sd, values.length, alpha);
  return { mean: centre, low, high };
}

function groupOf(points: SweepPoint[]): Group {
  const bySeed = (read: (run: SweepPoint['runs'][0]) => number): number[] =>
    points[0].runs.map((_, seed) => mean(points.map(({ runs }) => read(runs[seed]))));
  const [standings, mets] = [bySeed(({ standing }) => standing), bySeed(({ verdict }) => Number(verdict === 'met'))];
  return { points, runs: points.flatMap(({ runs }) => runs), standings, mets, standing: intervalOf(standings, ALPHA) };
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
    const gains = [
      best.standings.map((standing, seed) => sign * (standing - group.standings[seed])),
      best.mets.map((met, seed) => met - group.mets[seed]),
    ];
    // Shares of a few runs can be the same for every seed by chance, so equal gains count only as a sign test has them.
    const isSure = (gain: number[], isCount: boolean): boolean =>
      intervalOf(gain, ALPHA / comparisons).low > 0 &&
      !(isCount && gain.every((one) => one === gain[0]) && 2 ** -gain.length > ALPHA / comparisons);
    // One run that got stuck swamps a mean, so with enough seeds their ranks count too (Wilcoxon 1945).
    const own = gains[0].filter(Number.isFinite);
    const isMostly =
      own.length >= FEWEST_RANKED &&
      quantile(ascending(own), 0.5) > 0 &&
      wilcoxon(
        own,
        own.map(() => 0),
      ).p <
        ALPHA / comparisons;
    return isMostly || gains.some((gain, i) => isSure(gain, i === 1));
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
  const rivals = all.length - 1;
  const choices = all.map((group): Ranking['choices'][0] => {
    if (group === best) return { ...group, rank: 'best' };
    if (metCount(group) === 0 && metCount(best) > 0) return { ...group, rank: 'never met' };
    const comparisons = rivals * (1 + bestAlone.length);
    const isBehind =
      isWorse(group, best, comparisons) ||
      alone(group).some((one, task) => bestAlone[task] && isWorse(one, bestAlone[task], comparisons));
    return { ...group, rank: isBehind ? 'worse' : 'may be as good' };
  });

  // A setting tells if changing it alone spoils the best choice, or if one of its values is worse over all the others.
  const telling = settings.filter((axis) => {
    const others = settings.filter((other) => other !== axis);
    const isBeside = ({ points: [point] }: Group): boolean => keyOf(point, others) === keyOf(best.points[0], others);
    const values = groupsOf(counted, [axis]);
    const own = values.find(({ points: [point] }) => keyOf(point, [axis]) === keyOf(best.points[0], [axis]))!;
    return (
      choices.some((choice) => isBeside(choice) && (choice.rank === 'worse' || choice.rank === 'never met')) ||
      values.some((value) => value !== own && isWorse(value, own, settings.length * (values.length - 1)))
    );
  });

  const exceptions = bestAlone.flatMap((usual, task) => {
    const [own] = bestFirst(reached[task].points.map((point) => groupOf([point])));
    const isAhead = metCount(usual) === 0 && 2 * metCount(own) > own.runs.length;
    return isAhead || isWorse(usual, own, rivals * reached.length) ? own.points : [];
  });
  return { settings, params, tasks, unmet, choices, telling, exceptions };
}
