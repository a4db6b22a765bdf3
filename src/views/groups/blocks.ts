// The charts of an outcome's lists and records.
import type { About } from '../../calls/report.ts';
import { count } from '../../input/messages.ts';
import type { Named } from '../candidates.ts';
import { sentence, type Block } from '../view.ts';
import { barChart } from './bars.ts';
import { fanChart } from './fan.ts';
import { drawnOf, pointsOf } from './points.ts';

const MOST_CHARTS = 6;

const FAN =
  'The shading about a line shows single games: half of them lie in the darker part, and 8 in 10 in all of it.';

/** A chart for each list or record and each genome. Those with a miss come first. */
export function groupBlocks(about: About, named: readonly Named[], baseline?: Named): Block[] {
  const all = drawnOf(about).flatMap((drawn) =>
    named.flatMap(([name, candidate]) => {
      const points = pointsOf(about, candidate, drawn);
      const isMet = points.every(({ verdict }) => verdict === 'met' || verdict === 'none');
      return points.length > 0 ? { drawn, candidate, own: { name, points }, isMet } : [];
    }),
  );
  const shown =
    all.length > MOST_CHARTS ? all.toSorted((a, b) => Number(a.isMet) - Number(b.isMet)).slice(0, MOST_CHARTS) : all;
  const charts = shown.map(({ drawn, candidate, own }) => {
    const title = `${drawn.title}${named.length > 1 ? `, for ${own.name}` : ''}`;
    const before = baseline && { name: baseline[0], points: pointsOf(about, baseline[1], drawn) };
    const spread = candidate.spreads?.find(({ field, case: at }) => field === drawn.field && at === drawn.case);
    const isOfGames = drawn.of !== 'sd' && !drawn.isHunted;
    return drawn.isList ? fanChart(title, own, before, isOfGames ? spread : undefined) : barChart(title, own, before);
  });
  const notes = [
    charts.some(({ rows }) => rows.some(({ part }) => part === 'half')) && FAN,
    all.length > shown.length && `${count(all.length - shown.length)} more are not drawn.`,
  ];
  return charts.length > 0
    ? [{ type: 'charts', charts }, ...notes.flatMap((text) => (text ? sentence(text, 'note') : []))]
    : [];
}
