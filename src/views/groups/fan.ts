// A list by step: a genome's figures as a line, its single games as a fan about that, the wanted band and the baseline.
import type { Spread } from '../../estimates/spreads.ts';
import { drawable, ends, estimated, layered, part, quantity, series, withShading } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import type { Point } from './points.ts';

export interface Series {
  name: string;
  points: Point[];
}

export const MISSES = 'Misses';

const steps = {
  field: 'step',
  type: 'quantitative',
  scale: { nice: false, padding: 6 },
  axis: { title: 'Step', tickMinStep: 1, tickCount: 8, format: 'd' },
};

export function fanChart(title: string, own: Series, baseline?: Series, spread?: Spread): Chart {
  const rowsOf = (name: string, { name: whose, points }: Series): Row[] =>
    points.map(({ key, value, low, high, games, text }) => ({
      part: name,
      step: Number(key),
      value,
      low,
      high,
      games,
      tip: `${whose}\n${text}`,
    }));
  const misses = own.points.filter(({ verdict }) => verdict === 'missed');
  const rows: Row[] = [
    ...own.points.flatMap(({ key, band }) =>
      band ? { part: 'band', step: Number(key), low: band.ends[0], high: band.ends[1] } : [],
    ),
    ...(spread?.steps ?? []).flatMap(([step, least, low, high, most]) => [
      { part: 'most', step, low: least, high: most },
      { part: 'half', step, low, high },
    ]),
    ...(baseline ? rowsOf('baseline', baseline) : []),
    ...rowsOf('figure', own),
    ...rowsOf('miss', { ...own, points: misses }),
  ].sort((a, b) => Number(a.step) - Number(b.step));
  const isWanted = own.points.some(({ band }) => band);
  const color = series(
    own.name,
    ...(baseline ? [baseline.name] : []),
    ...(misses.length > 0 ? [MISSES] : []),
    ...(isWanted ? ['Wanted'] : []),
  );
  const y = (field: string): object =>
    quantity(
      field,
      null,
      own.points.every(({ isShare }) => isShare),
    );
  const area = (name: string, from: string, to: string, opacity: number, whose: string): ReturnType<typeof part> =>
    part(
      name,
      { type: 'area', opacity },
      { x: steps, y: y(from), y2: { field: to }, color: color(whose), tooltip: null },
    );
  const at = (field: string, whose: string): object => ({ x: steps, y: y(field), color: color(whose) });
  const unseen = { type: 'point', size: 120, fill: 'transparent', stroke: null };
  const spec = layered(220, [
    area('most', 'low', 'high', 0.12, own.name),
    area('half', 'low', 'high', 0.2, own.name),
    ...(isWanted
      ? [
          area('band', 'from', 'to', 0.25, 'Wanted'),
          ...['low', 'high'].map((edge) =>
            part('band', { type: 'line', strokeWidth: 1 }, { ...at(edge, 'Wanted'), tooltip: null }),
          ),
        ]
      : []),
    ...(baseline
      ? [
          part('baseline', { type: 'line', strokeWidth: 2, strokeDash: [5, 3] }, at('value', baseline.name)),
          part('baseline', unseen, { x: steps, y: y('value') }),
        ]
      : []),
    part('figure', { type: 'line', strokeWidth: 2 }, at('value', own.name)),
    ...(misses.length > 0
      ? [part('miss', { type: 'point', filled: true, size: 40, opacity: 1 }, at('value', MISSES))]
      : []),
    part('figure', unseen, { x: steps, y: y('value') }),
  ]);
  const columns: Column[] = [
    ['Step', 'step'],
    ...estimated(own.name, 'figure'),
    [`${own.name}, games`, 'games', 'figure'],
    ...ends('Half of its games', 'half'),
    ...ends('8 in 10 of its games', 'most'),
    ...(baseline
      ? [...estimated(baseline.name, 'baseline'), [`${baseline.name}, games`, 'games', 'baseline'] as Column]
      : []),
    ...ends('Wanted', 'band'),
  ];
  return { title, spec, columns, rows: drawable(withShading(rows)), wide: true };
}
