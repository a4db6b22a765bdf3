// The output of `sweep`: its ranking, charts and table.
import { goalTitle } from '../../calls/report.ts';
import type { SweepReport } from '../../calls/sweep/report.ts';
import { count } from '../../input/messages.ts';
import { detailsOf, MOST_UNFOLDED, settingsNote, type Body, type CallView } from '../call-view.ts';
import { counted, withInterval } from '../figures.ts';
import { isShare, metCell } from '../goals.ts';
import { sentence, type Block } from '../view.ts';
import { achievedCharts, convergenceCharts, heatMaps, isDistance, MOST_PANELS } from './charts.ts';
import { pointName, standingText, sweepSentences, sweepTable, yardstickOf } from './words.ts';

function sweepBody(report: SweepReport): Body {
  const { points, axes, seeds, result } = report;
  const all = axes.reduce((product, { values }) => product * values.length, 1);
  const unswept = <T extends object>(values: T, prefix: string): T =>
    Object.fromEntries(Object.entries(values).filter(([key]) => !axes.some(({ name }) => name === prefix + key))) as T;
  const [maps, curves] = [heatMaps(report), convergenceCharts(report)];
  const notes = (...texts: (string | false)[]): Block[] =>
    texts.flatMap((text) => (text ? sentence(text, 'note') : []));
  const answer: Block[] = [
    { type: 'charts', charts: [...achievedCharts(report), ...maps] },
    ...notes(maps.length > 0 && 'Lighter is better. * marks the best for its params, and ≈ those that may be as good.'),
  ];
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
  if (!result)
    return {
      status: `${count(points.length)} of ${counted(all, 'point')}`,
      tone: 'none',
      blocks: points.length > 0 ? [...answer, ...convergence] : [],
    };
  const isFolded = curves.length > MOST_UNFOLDED;
  return {
    status: `${counted(all, 'point')} × ${counted(seeds, 'seed')}, ${counted(result.trials, 'trial')}`,
    tone: 'none',
    blocks: [
      ...sweepSentences(report),
      ...answer,
      sweepTable(report),
      ...(isFolded ? [] : convergence),
      detailsOf(isFolded ? 'How the searches went' : 'Settings', [
        ...(isFolded ? convergence : []),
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
    const bests = points.filter(({ isBest }) => isBest).map((point) => pointName(report, point));
    return {
      seeds,
      best: bests.join('; ') || undefined,
      'runs met': hasBands ? metCell(points.flatMap(({ runs }) => runs)).text : undefined,
      points: Object.fromEntries(figures),
    };
  },
};
