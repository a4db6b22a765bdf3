import type { Estimate } from 'ga-run';

type Row = Estimate & { wave: number };

/** A Vega-Lite chart of means by wave with their intervals: a panel for each value of one field, a line for another's. */
export function byWave<R extends Row>(rows: R[], options: { panels: keyof R; lines: keyof R; title: string }): object {
  const y = { type: 'quantitative', title: options.title, scale: { zero: false } };
  const panels = new Set(rows.map((row) => row[options.panels])).size;
  return {
    data: { values: rows },
    facet: { column: { field: options.panels, sort: null, title: null } },
    spec: {
      width: 640 / panels,
      height: 200,
      encoding: {
        x: { field: 'wave', type: 'quantitative', title: 'Wave', scale: { zero: false }, axis: { tickMinStep: 1 } },
        color: { field: options.lines, sort: null, title: null, legend: { symbolOpacity: 1 } },
      },
      layer: [
        { mark: { type: 'errorband', opacity: 0.2 }, encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } } },
        { mark: { type: 'line', tooltip: true }, encoding: { y: { ...y, field: 'mean' } } },
      ],
    },
  };
}
