// A sweep's points and their ranking, in words and as a table.
import { goalTitle } from '../../calls/report.ts';
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { count } from '../../input/messages.ts';
import { brief, noteOn } from '../candidates.ts';
import { counted, withinShare, withInterval } from '../figures.ts';
import { isShare, metCell, metSentences } from '../goals.ts';
import { sentence, type Sentence, type Table, type TableCell } from '../view.ts';

const MOST_SENTENCES = 4;

export const isParam = (name: string): boolean => name.startsWith('params.');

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
  { standing: { mean, low, high } }: SweepPoint,
): Omit<Estimate, 'trials'> {
  const isDistance = ['error', 'miss'].includes(report.yardstick.kind) && Number.isFinite(low);
  return withinShare({ mean, low: isDistance ? Math.max(0, low) : low, high }, yardstickOf(report).isShare);
}

export const standingText = (report: SweepReport, point: SweepPoint): string =>
  withInterval(standingOf(report, point), yardstickOf(report).isShare);

export function sweepSentences(report: SweepReport): Sentence[] {
  const { points, axes, seeds } = report;
  const params = [...axes.keys()].filter((i) => isParam(axes[i].name));
  const runs = points.flatMap((point) => point.runs);
  const bests = points.filter(({ isBest }) => isBest);
  const rankings = bests.slice(0, MOST_SENTENCES).map((best) => {
    const task = pointName(report, best, params);
    const tied = points.filter((point) => point.tied && pointName(report, point, params) === task).length;
    const doubt =
      seeds < 2
        ? 'With one seed, that may be luck.'
        : tied > 0
          ? `It would take more seeds to tell it from ${counted(tied, 'other point')}.`
          : 'It is clearly ahead of the others.';
    return sentence(
      `Best is ${pointName(report, best)}: ${yardstickOf(report).name} is ${standingText(report, best)}. ${doubt}`,
    );
  });
  return [
    ...metSentences(runs, 'run'),
    ...(bests.length > MOST_SENTENCES
      ? [sentence(`The table marks the best point for each of ${count(bests.length)} values of the params.`)]
      : rankings),
  ];
}

function callOf({ axes, settings, params, yardstick }: SweepReport, { at, runs }: SweepPoint): object {
  const sign = yardstick.better === 'higher' ? 1 : -1;
  const { seed } = runs.reduce((a, b) => (sign * b.standing > sign * a.standing ? b : a));
  const own = (wanted: boolean): object =>
    Object.fromEntries(axes.flatMap(({ name }, i) => (isParam(name) === wanted ? [[axisName(name), at[i]]] : [])));
  const all = { ...params, ...own(true) };
  return { ...settings, ...own(false), seed, ...(Object.keys(all).length > 0 && { params: all }) };
}

export function sweepTable(report: SweepReport): Table {
  const { axes, points, seeds, yardstick, shares } = report;
  const ranking = yardstickOf(report).name;
  const metrics = [...new Set(points.flatMap((point) => Object.keys(point.metrics)))].filter(
    (name) => name !== ranking,
  );
  const hasBands = report.goals.some(({ band }) => band);
  const isRanked = points.some(({ isBest }) => isBest);
  const rowOf = (point: SweepPoint): TableCell[] => {
    const rank = point.isBest ? 0 : point.tied ? 1 : 2;
    return [
      ...point.at.map((value) => (typeof value === 'number' ? { text: brief(value), value } : brief(value))),
      ...(hasBands ? [metCell(point.runs)] : []),
      { text: standingText(report, point), value: point.standing.mean },
      ...(isRanked ? [{ text: ['best', 'cannot tell from best', 'worse'][rank], value: rank }] : []),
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
      ...(isRanked ? ['Rank'] : []),
      ...metrics,
    ],
    rows,
    sortable: true,
    calls: points.map((point) => callOf(report, point)),
  };
}
