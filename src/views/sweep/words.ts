// A sweep's points and their ranking, in words and as a table.
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import { brief } from '../candidates.ts';
import { count, counted, withInterval } from '../figures.ts';
import { goalName, isShare } from '../goals.ts';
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
  if (kind === 'goal') return { name: goalName(goal), isShare: isShare(report, goal) };
  if (kind === 'error') return { name: `error in ${goalName(goal)}`, isShare: isShare(report, goal) };
  return { name: kind === 'miss' ? 'miss, in band widths' : 'score', isShare: false };
}

export function standingText(report: SweepReport, { standing }: SweepPoint): string {
  const isDistance = ['error', 'miss'].includes(report.yardstick.kind) && Number.isFinite(standing.low);
  return withInterval(
    isDistance ? { ...standing, low: Math.max(0, standing.low) } : standing,
    yardstickOf(report).isShare,
  );
}

export function sweepSentences(report: SweepReport): Sentence[] {
  const { points, axes, seeds } = report;
  const params = [...axes.keys()].filter((i) => isParam(axes[i].name));
  const runs = points.flatMap((point) => point.runs);
  const met = runs.filter(({ verdict }) => verdict === 'met').length;
  const verdict = (['missed', 'unsure', 'met'] as const).find((one) => runs.some((run) => run.verdict === one));
  const bests = points.filter(({ isBest }) => isBest);
  const rankings = bests.slice(0, MOST_SENTENCES).map((best) => {
    const task = pointName(report, best, params);
    const tied = points.filter((point) => point.tied && pointName(report, point, params) === task).length;
    const doubt =
      seeds < 2
        ? 'One seed cannot tell points apart.'
        : tied > 0
          ? `The seeds cannot tell it from ${counted(tied, 'other point')}.`
          : 'The seeds tell it from every other point.';
    return sentence(
      `Best is ${pointName(report, best)}: ${yardstickOf(report).name} is ${standingText(report, best)}. ${doubt}`,
    );
  });
  return [
    ...(verdict ? [sentence(`${count(met)} of ${counted(runs.length, 'run')} met every goal`, verdict)] : []),
    ...(bests.length > MOST_SENTENCES ? [] : rankings),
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
    const met = point.runs.filter(({ verdict }) => verdict === 'met').length;
    const rank = point.isBest ? 0 : point.tied ? 1 : 2;
    return [
      ...point.at.map((value) => (typeof value === 'number' ? { text: brief(value), value } : brief(value))),
      { text: standingText(report, point), value: point.standing.mean },
      ...(isRanked ? [{ text: ['best', 'cannot tell from best', 'worse'][rank], value: rank }] : []),
      ...(hasBands ? [{ text: `${met} of ${point.runs.length}`, value: met }] : []),
      ...metrics.map((name) => {
        const estimate = Object.hasOwn(point.metrics, name) && point.metrics[name];
        return estimate ? { text: withInterval(estimate, shares.includes(name)), value: estimate.mean } : '';
      }),
    ];
  };
  return {
    type: 'table',
    title: seeds > 1 ? `The winners of ${seeds} seeds: means with 95% intervals` : 'The winners, from one seed each',
    columns: [
      ...axes.map(({ name }) => axisName(name)),
      `${ranking} (${yardstick.better} is better)`,
      ...(isRanked ? ['Rank'] : []),
      ...(hasBands ? ['Met'] : []),
      ...metrics,
    ],
    rows: points.map(rowOf),
    sortable: true,
    calls: points.map((point) => callOf(report, point)),
  };
}
