// The parts that our Vega-Lite specs share. Users' text goes only into data and into the titles of axes and legends:
// a field's name or title would become part of an expression.
import type { TopLevelSpec } from 'vega-lite';
import type { Column, Row } from './view.ts';

export type Layer = { mark: object | string; encoding: object; transform?: object[] };

export const layered = (height: number, layer: Layer[]): TopLevelSpec =>
  ({ height, data: { name: 'rows' }, layer }) as TopLevelSpec;

/** A layer that draws the rows of one part. Each row's `tip` is its tooltip. */
export const part = (name: string, mark: object, encoding: object): Layer => ({
  transform: [{ filter: { field: 'part', equal: name } }],
  mark,
  encoding: { tooltip: { field: 'tip' }, ...encoding },
});

export const quantity = (field: string, title: string | null, isShare = false, scale: object = {}): object => ({
  field,
  type: 'quantitative',
  scale: { zero: false, ...scale },
  axis: { title, tickCount: 5, format: isShare ? '.12~p' : ',.12~g' },
});

export const generations = {
  field: 'generation',
  type: 'quantitative',
  scale: { nice: false },
  axis: { title: 'Generation', tickMinStep: 1, tickCount: 6, format: 'd' },
};

export const category = (field: string, title: string | null, domain: readonly string[], axis = {}): object => ({
  field,
  type: 'nominal',
  scale: { domain },
  axis: { title, labelLimit: 160, ...axis },
});

/** Gives the colour of each of a chart's series, with one legend for all. 'Wanted' always gets the fourth, which is green. */
export function series(...names: string[]): (datum: string) => object {
  const others = names.filter((name) => name !== 'Wanted');
  const domain = others.length < names.length ? [...others, ' ', '  '].slice(0, 3).concat('Wanted') : names;
  return (datum) => ({ datum, type: 'nominal', scale: { domain }, legend: { title: null, values: names } });
}

/** The columns of a part's `low` and `high`. */
export const ends = (name: string, part: string): Column[] => [
  [`${name}, from`, 'low', part],
  [`${name}, to`, 'high', part],
];

/** The columns of a part's `value` and its interval. */
export const estimated = (name: string, part: string): Column[] => [[name, 'value', part], ...ends(name, part)];

/** JSON and Vega have no infinite numbers. */
export const drawable = (rows: Row[]): Row[] =>
  rows.map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([key, value]) => [key, typeof value === 'number' && !isFinite(value) ? null : value]),
    ),
  );

/** Gives each band the `from` and `to` of its shading. An open end reaches as far as anything else in the chart. */
export function withShading(rows: Row[]): Row[] {
  const drawn = rows.flatMap(({ low, high, value }) => [low, high, value]).filter(Number.isFinite) as number[];
  const [least, most] = [
    drawn.reduce((a, b) => Math.min(a, b), Infinity),
    drawn.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  return rows.map((row) =>
    row.part === 'band'
      ? { ...row, from: Math.max(Number(row.low), least), to: Math.min(Number(row.high), most) }
      : row,
  );
}

/** At most about `most` of the items, evenly spaced, with the last. */
export function thinned<T>(items: readonly T[], most: number): T[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, i) => i % stride === 0 || i === items.length - 1);
}
