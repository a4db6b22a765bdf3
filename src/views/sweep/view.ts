// The output of `sweep`: its ranking, charts and table.
import type { SweepReport } from '../../calls/sweep/report.ts';
import { settingsNote, type Body, type CallView } from '../call-view.ts';
import { count, counted } from '../figures.ts';
import { sentence, type Block } from '../view.ts';
import { achievedCharts, convergenceCharts, heatMaps, MOST_PANELS } from './charts.ts';
import { pointName, standingText, sweepSentences, sweepTable, yardstickOf } from './words.ts';

function sweepBody(report: SweepReport): Body {
  const { points, axes, seeds, result } = report;
  const all = axes.reduce((product, { values }) => product * values.length, 1);
  const unswept = <T extends object>(values: T, prefix: string): T =>
    Object.fromEntries(Object.entries(values).filter(([key]) => !axes.some(({ name }) => name === prefix + key))) as T;
  const [maps, curves] = [heatMaps(report), convergenceCharts(report)];
  const charts: Block[] = [
    { type: 'charts', charts: [...achievedCharts(report), ...maps] },
    ...(maps.length > 0
      ? [sentence('Lighter is better. * is the best for its params, and the seeds cannot tell ≈ from it.', 'note')]
      : []),
    { type: 'charts', charts: curves },
    ...(report.goals.some(({ band }) => band)
      ? [sentence('A score below zero is how far the search thought it was from its aims, in band widths.', 'note')]
      : []),
    ...(curves.length === MOST_PANELS ? [sentence(`At most ${MOST_PANELS} panels of a sort are drawn.`, 'note')] : []),
  ];
  if (!result) return { status: `${count(points.length)} of ${counted(all, 'point')}`, tone: 'none', blocks: charts };
  return {
    status: `${counted(all, 'point')} × ${counted(seeds, 'seed')}, ${counted(result.trials, 'trial')}`,
    tone: 'none',
    blocks: [
      ...sweepSentences(report),
      ...charts,
      sweepTable(report),
      settingsNote(
        { settings: unswept(report.settings, ''), params: unswept(report.params, 'params.') },
        `Digest: ${result.digest}.`,
      ),
    ],
  };
}

export const sweepView: CallView<SweepReport> = {
  body: sweepBody,
  facts(report) {
    const { name } = yardstickOf(report);
    const points = report.points.map((point) => [pointName(report, point), `${name} ${standingText(report, point)}`]);
    return { seeds: report.seeds, points: Object.fromEntries(points) };
  },
};
