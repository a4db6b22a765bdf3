// The matchup grid: how often each row beats each column.
import type { TopLevelSpec } from 'vega-lite';
import type { Estimate } from '../../estimates/estimate.ts';
import { withinShare, withInterval } from '../figures.ts';
import { ABOUT_EVEN, drawable, estimated, part } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';

/** Past so many units the squares are too small for figures, and past `MOST_NARROW` two grids do not fit side by side. */
const MOST_FIGURED = 24;
const MOST_NARROW = 8;

export interface Grid {
  title: string;
  names: readonly string[];
  /** Undefined where the two have not met. */
  scoreOf(unit: string, against: string): Omit<Estimate, 'trials'> | undefined;
  /** Whether a goal for the pair is missed. */
  isMissed?(unit: string, against: string): boolean;
}

export function gridChart({ title, names, scoreOf, isMissed }: Grid): Chart {
  const isFigured = names.length <= MOST_FIGURED;
  const rows = names.flatMap((unit) =>
    names.flatMap((against): Row[] => {
      const score = unit === against ? undefined : scoreOf(unit, against);
      if (!score || Number.isNaN(score.mean)) return [];
      const missed = isMissed?.(unit, against) ?? false;
      const tip = `${unit} beats ${against}: ${withInterval(score, true)}${missed ? '\nIts goal is missed.' : ''}`;
      const { low, high } = withinShare(score, true);
      const square = { part: 'square', unit, against, value: score.mean, low, high, tip };
      return missed ? [square, { part: 'missed', unit, against, verdict: 'missed', tip }] : [square];
    }),
  );
  const labels = {
    labelLimit: 110,
    labelFontSize: isFigured ? 11 : 9,
    labelOverlap: false,
    ticks: false,
    domain: false,
  };
  const place = (field: string, axis: object): object => ({
    field,
    type: 'nominal',
    scale: { domain: names },
    axis: { ...labels, ...axis },
  });
  const at = {
    x: place('against', {
      title: 'Against',
      orient: 'top',
      labelAngle: isFigured ? -45 : -90,
      labelAlign: 'left',
      labelBaseline: 'middle',
      labelPadding: 6,
    }),
    y: place('unit', { title: null, labelPadding: 4 }),
  };
  const color = {
    field: 'value',
    type: 'quantitative',
    scale: ABOUT_EVEN,
    legend: {
      title: 'The row wins',
      format: '.0%',
      gradientLength: 160,
      gradientThickness: 8,
      values: [0.1, 0.3, 0.5, 0.7, 0.9],
    },
  };
  const figures = {
    transform: [
      { filter: { field: 'part', equal: 'square' } },
      { calculate: 'round(100 * datum.value)', as: 'percent' },
    ],
    mark: { type: 'text', color: '#111111', fontSize: 10 },
    encoding: { ...at, text: { field: 'percent' }, tooltip: { field: 'tip' } },
  };
  const layer = [
    part('square', { type: 'rect' }, { ...at, color }),
    part('missed', { type: 'rect', filled: false, stroke: '#111111', strokeWidth: isFigured ? 1.5 : 1 }, at),
    ...(isFigured ? [figures] : []),
  ];
  const spec = { height: names.length * (isFigured ? 21 : 11), data: { name: 'rows' }, layer } as TopLevelSpec;
  const columns: Column[] = [
    ['Unit', 'unit'],
    ['Against', 'against'],
    ...estimated('Wins', 'square'),
    ['Goal', 'verdict', 'missed'],
  ];
  return { title, spec, columns, rows: drawable(rows), wide: names.length > MOST_NARROW };
}
