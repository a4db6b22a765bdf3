// The notebook's own charts, as Vega-Lite specs for `show`.

interface Interval {
  mean: number;
  low: number;
  high: number;
}

const share = (field: string, title: string): object => ({
  field,
  type: 'quantitative',
  title,
  scale: { zero: false },
  axis: { format: '.1~%' },
});

const wanted = (channel: 'x' | 'y', title: string, [low, high]: [number, number]): object => ({
  data: { values: [{}] },
  transform: Object.entries({ low, high }).map(([as, edge]) => ({ calculate: String(edge), as })),
  mark: { type: 'rect', color: 'gray', opacity: 0.25 },
  encoding: { [channel]: share('low', title), [`${channel}2`]: { field: 'high' } },
});

/** A win ratio with its interval for each row, on the line of its group, over the band that is wanted. */
export function winRatios(rows: (Interval & { group: string })[], band: [number, number]): object {
  const title = 'Won by the player';
  const y = { field: 'group', type: 'nominal', title: null, sort: null };
  const placed = { y, yOffset: { field: 'place', type: 'ordinal' } };
  return {
    width: 560,
    height: 180,
    data: { values: rows },
    transform: [{ window: [{ op: 'row_number', as: 'place' }], groupby: ['group'] }],
    layer: [
      wanted('x', title, band),
      { mark: 'rule', encoding: { ...placed, x: share('low', title), x2: { field: 'high' } } },
      { mark: { type: 'point', filled: true, opacity: 1 }, encoding: { ...placed, x: share('mean', title) } },
    ],
  };
}

/** A line with its interval for each series. */
export function lines(
  rows: (Interval & { series: string; x: number })[],
  titles: { x: string; y: string },
  band?: [number, number],
): object {
  const x = { field: 'x', type: 'quantitative', title: titles.x, axis: { format: 'd' } };
  const color = { field: 'series', type: 'nominal', title: null, sort: null, legend: { symbolOpacity: 1 } };
  return {
    width: 560,
    height: 240,
    data: { values: rows },
    layer: [
      ...(band ? [wanted('y', titles.y, band)] : []),
      {
        mark: { type: 'area', opacity: 0.15 },
        encoding: { x, y: share('low', titles.y), y2: { field: 'high' }, color },
      },
      { mark: 'line', encoding: { x, y: share('mean', titles.y), color } },
    ],
  };
}
