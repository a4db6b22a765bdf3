// The output of `sweep`: its answer, charts and table.
import { fieldOf } from '../../calls/goal-groups.ts';
import { goalTitle } from '../../calls/report.ts';
import type { SweepReport } from '../../calls/sweep/report.ts';
import { count } from '../../input/messages.ts';
import { detailsOf, MOST_UNFOLDED, settingsNote, type Body, type CallView } from '../call-view.ts';
import { bracketsNote } from '../candidates.ts';
import { amount, counted, withInterval } from '../figures.ts';
import { isShare, metCell } from '../goals.ts';
import { sentence, type Block } from '../view.ts';
import { sweepSentences } from './answer.ts';
import { achievedCharts, comparisonCharts, convergenceCharts, isDistance, MOST_PANELS } from './charts.ts';
import { rankingOf } from './ranking.ts';
import { pointName, standingText, sweepTable, yardstickOf } from './words.ts';

/** Of a list or a record, only the step or key that fewest trials report. */
const leastReported = (report: SweepReport): [string, number][] =>
  Object.entries(report.reported ?? {}).filter(([metric, share], i, all) => {
    const field = fieldOf(report, metric);
    return (
      field === undefined ||
      !all.some(([other, own], at) => fieldOf(report, other) === field && (own < share || (own === share && at > i)))
    );
  });

function sweepBody(report: SweepReport): Body {
  const { points, axes, seeds, result } = report;
  const all = axes.reduce((product, { values }) => product * values.length, 1);
  const unswept = <T extends object>(values: T, prefix: string): T =>
    Object.fromEntries(Object.entries(values).filter(([key]) => !axes.some(({ name }) => name === prefix + key))) as T;
  const status = `${count(points.length)} of ${counted(all, 'point')}`;
  if (points.length === 0) return { status, tone: 'none', blocks: [] };
  const ranking = rankingOf(report);
  const [achieved, curves] = [achievedCharts(report), convergenceCharts(report)];
  // While points are missing, settings would be compared over different params.
  const isComparable = result || ranking.settings.length === 0 || ranking.params.length === 0;
  const isWanted = isComparable && (ranking.settings.length > 0 || ranking.params.length > 1 || achieved.length === 0);
  const compared = isWanted ? comparisonCharts(report, ranking) : { charts: [] };
  const charts = [...compared.charts, ...achieved];
  const notes = (...texts: (string | false)[]): Block[] =>
    texts.flatMap((text) => (text ? sentence(text, 'note') : []));
  const shown: Block[] = [
    { type: 'charts', charts: charts.slice(0, 2 * MOST_UNFOLDED) },
    ...notes(compared.note ?? false),
  ];
  const more: Block[] =
    charts.length > 2 * MOST_UNFOLDED ? [{ type: 'charts', charts: charts.slice(2 * MOST_UNFOLDED) }] : [];
  const convergence: Block[] = [
    { type: 'charts', charts: curves },
    ...notes(
      isDistance(report)
        ? 'Distance is how far the search thought it was from the goals. 0 is on target, and 1 is roughly the width of a wanted range.'
        : report.goals.some(({ band }) => band) &&
            'A score below zero means that the search thought a goal was not met yet.',
      !isDistance(report) &&
        !report.deterministic &&
        'These estimates include luck, so a curve drops when a lucky genome is measured again.',
      curves.length === MOST_PANELS && `At most ${MOST_PANELS} charts of a sort are drawn. The table has every point.`,
    ),
  ];
  if (!result) return { status, tone: 'none', blocks: [...shown, ...convergence] };
  const opening = sweepSentences(report, ranking);
  return {
    status: `${counted(all, 'point')} × ${counted(seeds, 'seed')}, ${counted(result.trials, 'trial')}`,
    tone: 'none',
    blocks: [
      ...opening,
      ...leastReported(report).map(([metric, share]) =>
        sentence(
          `Only about ${amount(share, true, 2)} of the trials report ${metric}, and its figures are about those alone.`,
        ),
      ),
      ...bracketsNote(opening),
      ...shown,
      ...(charts.length > 0 ? [] : convergence),
      detailsOf('Every point, and how the searches went', [
        sweepTable(report, ranking),
        ...more,
        ...(charts.length > 0 ? convergence : []),
        settingsNote(
          { ...report, settings: unswept(report.settings, ''), params: unswept(report.params, 'params.') },
          `Digest: ${result.digest}.`,
        ),
      ]),
    ],
  };
}

export const sweepView: CallView<SweepReport> = {
  body: sweepBody,
  facts(report) {
    const { points, goals, seeds } = report;
    const hasBands = goals.some(({ band }) => band);
    const figures = points.map((point) => {
      const achieved = goals.map((goal, g) => [
        goalTitle(goal),
        withInterval(point.achieved[g], isShare(report, goal)),
      ]);
      const standing = { [yardstickOf(report).name]: standingText(report, point) };
      const met = hasBands && { 'runs met': metCell(point.runs).text };
      return [pointName(report, point), { ...met, ...standing, ...Object.fromEntries(achieved) }];
    });
    const { settings, choices } = rankingOf(report);
    return {
      seeds,
      best: pointName(report, choices[0].points[0], settings) || undefined,
      'runs met': hasBands ? metCell(points.flatMap(({ runs }) => runs)).text : undefined,
      points: Object.fromEntries(figures),
    };
  },
};
