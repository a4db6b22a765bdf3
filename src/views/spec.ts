// The parts that our Vega-Lite specs share. Users' text goes only into data and into the titles of axes and legends:
// a field's name or title would become part of an expression.
import type { TopLevelSpec } from 'vega-lite';
import type { Chart, Column, Row } from './view.ts';

export type Layer = { mark: object | string; encoding: object; transform?: object[] };

export const layered = (height: number, layer: Layer[]): TopLevelSpec =>
  ({ height, data: { name: 'rows' }, layer }) as TopLevelSpec;

/** A layer that draws the rows of one part. Each row's `tip` is its tooltip. */
export const part = (name: string, mark: object, encoding: object): Layer => ({
  transform: [{ filter: { field: 'part', equal: name } }],
  mark,
  encoding: { tooltip: { field: 'tip' }, ...encoding },
});

/** An axis along which nothing varies has one tick, at the value itself, which may be a third. */
const labelOf = (rounded: string): string =>
  `+format(abs(datum.value), '.9e') == +format(abs(datum.value), '.12e') ? datum.label : format(datum.value, '${rounded}')`;

export const quantity = (field: string, title: string | null, isShare = false, scale: object = {}): object => ({
  field,
  type: 'quantitative',
  scale: { zero: false, ...scale },
  axis: {
    title,
    tickCount: 5,
    labelSeparation: 6,
    format: isShare ? '.12~p' : ',.12~r',
    labelExpr: labelOf(isShare ? '.3~p' : ',.4~r'),
  },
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

/**
 * Gives each band the `from` and `to` of its shading. An open end reaches as far as anything else in the chart, and
 * far enough to be seen where every figure misses the band. For that it passes neither 0 nor 1, where shares end.
 */
export function withShading(rows: Row[]): Row[] {
  const drawn = rows.flatMap(({ low, high, value }) => [low, high, value]).filter(Number.isFinite) as number[];
  const [least, most] = [
    drawn.reduce((a, b) => Math.min(a, b), Infinity),
    drawn.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  const room = (most - least) / 4;
  return rows.map((row) => {
    if (row.part !== 'band') return row;
    const [low, high] = [Number(row.low), Number(row.high)];
    const from = Math.min(least, Math.max(high - room, least >= 0 ? 0 : -Infinity));
    const to = Math.max(most, Math.min(low + room, most <= 1 ? 1 : Infinity));
    return { ...row, from: Math.max(low, from), to: Math.min(high, to) };
  });
}

/** At most about `most` of the items, evenly spaced, with the last. */
export function thinned<T>(items: readonly T[], most: number): T[] {
  const stride = Math.ceil(items.length / most);
  return items.filter((_, i) => i % stride === 0 || i === items.length - 1);
}

const MEASURED = 'Measured, and its 95% range';

export interface Intervals {
  title: string;
  /** What a line is about, such as "Genome". */
  of: string;
  isShare: boolean;
  lines: {
    name: string;
    value: number;
    low: number;
    high: number;
    tip: string;
    band?: { ends: number[]; text: string };
    /** One of `flags`. */
    flag?: string;
  }[];
  /** Up to two names for lines that stand out, each with a colour of its own. */
  flags?: string[];
  /** What the figures are to be compared with. */
  mark?: { name: string; value: number };
}

/** A line for each of several figures: a dot, its interval, and any band behind them. */
export function intervalChart({ title, of, isShare, lines, flags = [], mark }: Intervals): Chart {
  const rows = lines.flatMap(({ name, value, low, high, tip, band, flag }): Row[] => [
    ...(band ? [{ part: 'band', name, low: band.ends[0], high: band.ends[1], tip: `Wanted: ${band.text}` }] : []),
    { part: 'figure', name, value, low, high, tip, ...(flag && { flag }) },
  ]);
  if (mark) rows.push({ part: 'mark', value: mark.value, tip: mark.name });
  const names = [...new Set(lines.map(({ name }) => name))];
  const flagged = lines.some(({ flag }) => flag) ? flags : [];
  const color = series(MEASURED, ...flagged, ...(lines.some(({ band }) => band) ? ['Wanted'] : []));
  const [x, y] = [
    (field: string): object => quantity(field, null, isShare, { padding: 12, nice: false }),
    category('name', null, names, { labelLimit: 220 }),
  ];
  const figures = [undefined, ...flagged].flatMap((flag) => {
    const transform = [
      { filter: { field: 'part', equal: 'figure' } },
      { filter: flag ? { field: 'flag', equal: flag } : '!datum.flag' },
    ];
    const own = color(flag ?? MEASURED);
    return [
      part('figure', { type: 'rule', strokeWidth: 2 }, { y, x: x('low'), x2: { field: 'high' }, color: own }),
      part('figure', { type: 'point', filled: true, size: 50, opacity: 1 }, { y, x: x('value'), color: own }),
    ].map((layer) => ({ ...layer, transform }));
  });
  // Beside the legend of colours, it would be cut off in a narrow chart.
  const legend = { title: null, orient: 'top' };
  const dashes = mark && { datum: mark.name, type: 'nominal', scale: { range: [[3, 3]] }, legend };
  const spec = layered(names.length * (names.length > 12 ? 13 : 24), [
    part('band', { type: 'rect', opacity: 0.25 }, { y, x: x('from'), x2: { field: 'to' }, color: color('Wanted') }),
    ...(mark ? [part('mark', { type: 'rule' }, { x: x('value'), strokeDash: dashes })] : []),
    ...figures,
  ]);
  const columns: Column[] = [[of, 'name'], ...estimated(title, 'figure'), ...ends('Wanted', 'band')];
  if (flagged.length > 0) columns.push(['Found', 'flag', 'figure']);
  if (mark) columns.push([mark.name, 'value', 'mark']);
  return { title, spec, columns, rows: drawable(withShading(rows)) };
}

/** For win ratios: orange and blue about an even match, which colour-blind readers can tell apart. Black figures can be read on all of it. */
export const ABOUT_EVEN = {
  domain: [0.1, 0.35, 0.5, 0.65, 0.9],
  range: ['#e8833a', '#f6c9a0', '#f4f4f4', '#a9cfe8', '#4a9bd4'],
  clamp: true,
  interpolate: 'rgb',
};
