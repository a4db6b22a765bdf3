// A record by key: sorted bars with their intervals, the wanted band and the baseline.
import { count } from '../../input/messages.ts';
import { category, drawable, ends, estimated, layered, part, quantity, series, withShading } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import { MISSES, type Series } from './fan.ts';
import type { Point } from './points.ts';

/** Past this, those that miss and those at both ends are drawn. */
const MOST_BARS = 40;

export function barChart(title: string, own: Series, baseline?: Series): Chart {
  const sorted = own.points.toSorted((a, b) => (b.value || 0) - (a.value || 0));
  const rank = (point: Point, i: number): number =>
    Math.min(i, sorted.length - 1 - i) + (point.verdict === 'missed' ? 0 : sorted.length);
  const kept = sorted
    .map((point, i) => ({ point, i }))
    .sort((a, b) => rank(a.point, a.i) - rank(b.point, b.i))
    .slice(0, MOST_BARS);
  const shown = kept.sort((a, b) => a.i - b.i).map(({ point }) => point);
  const keys = [...new Set(shown.map(({ key }) => key))];
  const rowOf = (name: string, whose: string, { key, value, low, high, games, text }: Point): Row => ({
    part: name,
    key,
    value,
    low,
    high,
    games,
    tip: `${whose}\n${text}`,
  });
  const rows: Row[] = [
    ...shown.flatMap(({ key, band }) =>
      band ? { part: 'band', key, low: band.ends[0], high: band.ends[1], tip: `Wanted: ${band.text}` } : [],
    ),
    ...shown.flatMap((point) => [
      rowOf('figure', own.name, point),
      rowOf(point.verdict === 'missed' ? 'miss' : 'bar', own.name, point),
    ]),
    ...(baseline?.points ?? [])
      .filter(({ key }) => keys.includes(key))
      .map((point) => rowOf('baseline', baseline!.name, point)),
  ];
  const [isWanted, isMissed] = ['band', 'miss'].map((name) => rows.some((row) => row.part === name));
  const color = series(
    own.name,
    ...(baseline ? [baseline.name] : []),
    ...(isMissed ? [MISSES] : []),
    ...(isWanted ? ['Wanted'] : []),
  );
  const x = (field: string): object =>
    quantity(
      field,
      null,
      own.points.every(({ isShare }) => isShare),
      { zero: true },
    );
  const y = category('key', null, keys);
  const bar = { type: 'bar', height: { band: 0.55 } };
  const spec = layered(keys.length * (keys.length > 12 ? 15 : 24), [
    ...(isWanted
      ? [
          part(
            'band',
            { type: 'rect', opacity: 0.25 },
            { y, x: x('from'), x2: { field: 'to' }, color: color('Wanted') },
          ),
        ]
      : []),
    part('bar', bar, { y, x: { ...x('value'), stack: null }, color: color(own.name) }),
    ...(isMissed ? [part('miss', bar, { y, x: { ...x('value'), stack: null }, color: color(MISSES) })] : []),
    part('figure', { type: 'rule', strokeWidth: 1.5 }, { y, x: x('low'), x2: { field: 'high' } }),
    ...(baseline
      ? [
          part(
            'baseline',
            { type: 'point', shape: 'diamond', filled: true, size: 60, opacity: 1 },
            { y, x: x('value'), color: color(baseline.name) },
          ),
        ]
      : []),
  ]);
  const columns: Column[] = [
    ['Key', 'key'],
    ...estimated(own.name, 'figure'),
    [`${own.name}, games`, 'games', 'figure'],
    ...(baseline
      ? [...estimated(baseline.name, 'baseline'), [`${baseline.name}, games`, 'games', 'baseline'] as Column]
      : []),
    ...ends('Wanted', 'band'),
  ];
  const some = shown.length < sorted.length ? `, ${MOST_BARS} of its ${count(sorted.length)} keys` : '';
  return { title: title + some, spec, columns, rows: drawable(withShading(rows)), wide: true };
}
