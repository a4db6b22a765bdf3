// A sweep's points in words, and as a table.
import { fieldOf } from '../../calls/goal-groups.ts';
import { goalTitle } from '../../calls/report.ts';
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { brief, noteOn } from '../candidates.ts';
import { withinShare, withInterval } from '../figures.ts';
import { isShare, metCell } from '../goals.ts';
import type { Table, TableCell } from '../view.ts';
import { isParam, keyOf, type Group, type Ranking } from './ranking.ts';

export const axisName = (name: string): string => name.replace(/^params\./, '');

/** Names a point by the given axes; by default, by all. */
export const pointName = ({ axes }: SweepReport, { at }: SweepPoint, which = [...axes.keys()]): string =>
  which.map((i) => `${axisName(axes[i].name)} ${brief(at[i], true)}`).join(', ');

/** What points are ranked by. */
export function yardstickOf(report: SweepReport): { name: string; isShare: boolean } {
  const { kind } = report.yardstick;
  const goal = report.goals.find(({ band }) => band) ?? report.goals[0];
  if (kind === 'goal') return { name: goalTitle(goal), isShare: isShare(report, goal) };
  if (kind === 'error') return { name: `error in ${goalTitle(goal)}`, isShare: isShare(report, goal) };
  return { name: kind === 'miss' ? 'distance from the goals' : 'score', isShare: false };
}

/** With an interval that stays within what is possible. */
export function standingOf(
  report: SweepReport,
  { standing: { mean, low, high } }: Pick<Group, 'standing'>,
): Omit<Estimate, 'trials'> {
  const isDistance = ['error', 'miss'].includes(report.yardstick.kind) && Number.isFinite(low);
  return withinShare({ mean, low: isDistance ? Math.max(0, low) : low, high }, yardstickOf(report).isShare);
}

export const standingText = (report: SweepReport, point: Pick<Group, 'standing'>): string =>
  withInterval(standingOf(report, point), yardstickOf(report).isShare);

function callOf({ axes, settings, params, yardstick }: SweepReport, { at, runs }: SweepPoint): object {
  const sign = yardstick.better === 'higher' ? 1 : -1;
  const { seed } = runs.reduce((a, b) => (sign * b.standing > sign * a.standing ? b : a));
  const own = (wanted: boolean): object =>
    Object.fromEntries(axes.flatMap(({ name }, i) => (isParam(name) === wanted ? [[axisName(name), at[i]]] : [])));
  const all = { ...params, ...own(true) };
  return { ...settings, ...own(false), seed, ...(Object.keys(all).length > 0 && { params: all }) };
}

const NEVER_MET = { text: 'never met', value: Number.MAX_SAFE_INTEGER };

export function sweepTable(report: SweepReport, { settings, choices, params }: Ranking): Table {
  const { axes, points, seeds, yardstick, shares } = report;
  const ranking = yardstickOf(report).name;
  const metrics = [...new Set(points.flatMap((point) => Object.keys(point.metrics)))].filter(
    // A list or a record has too many columns for a table.
    (name) => name !== ranking && fieldOf(report, name) === undefined,
  );
  const hasBands = report.goals.some(({ band }) => band);
  const isRanked = settings.length > 0;
  const ranks = new Map(
    choices.map(({ points: [point], rank }, value) => [keyOf(point, settings), { text: rank, value }]),
  );
  const rowOf = (point: SweepPoint): TableCell[] => {
    return [
      ...point.at.map((value) => (typeof value === 'number' ? { text: brief(value), value } : brief(value))),
      ...(hasBands ? [metCell(point.runs)] : []),
      { text: standingText(report, point), value: point.standing.mean },
      ...(isRanked
        ? [(hasBands && metCell(point.runs).value === 0 ? NEVER_MET : ranks.get(keyOf(point, settings))) ?? '']
        : []),
      ...metrics.map((name) => {
        const estimate = Object.hasOwn(point.metrics, name) && point.metrics[name];
        return estimate ? { text: withInterval(estimate, shares.includes(name)), value: estimate.mean } : '';
      }),
    ];
  };
  const rows = points.map(rowOf);
  return {
    type: 'table',
    title: seeds > 1 ? `Each point's winners, averaged over ${seeds} seeds` : "Each point's winner, from one seed",
    ...noteOn(rows),
    columns: [
      ...axes.map(({ name }) => axisName(name)),
      ...(hasBands ? ['Runs met'] : []),
      `${ranking} (${yardstick.better} is better)`,
      ...(isRanked ? [params.length > 0 ? 'These settings, over all params' : 'Rank'] : []),
      ...metrics,
    ],
    rows,
    sortable: true,
    calls: points.map((point) => callOf(report, point)),
  };
}
