// What was predicted for each design while it was left out, against what players did.
import type { Fitted } from '../../calls/calibrate/report.ts';
import { count } from '../../input/messages.ts';
import { brief } from '../candidates.ts';
import { amount, withInterval } from '../figures.ts';
import { drawable, estimated, layered, part, quantity, series } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';

const [PREDICTED, BARE] = ['Predicted, and its 95% range', 'The bot alone'];

/** A bot that counts other things than players do, as moves for minutes, would squeeze the rest into a line. */
export function isBareComparable({ rows, points }: Fitted): boolean {
  const seen = rows.map(({ observed }) => observed);
  const [least, most] = [Math.min(...seen), Math.max(...seen)];
  return points.every(({ bare }) => !(bare < least - 2 * (most - least) || bare > most + 2 * (most - least)));
}

export function predictionChart(fitted: Fitted, isShare: boolean): Chart {
  const { metric, points } = fitted;
  const hasBare = isBareComparable(fitted);
  const seen = fitted.rows.map(({ observed }) => observed);
  const rows: Row[] = fitted.rows.flatMap(({ genome, players, observed }, i) => {
    const { bare, mean, low, high } = points[i];
    const tip = [
      brief(genome).slice(0, 200),
      `Players: ${amount(observed, isShare, 3)} in ${count(players)} games`,
      `Predicted without them: ${withInterval(points[i], isShare)}`,
      `${BARE}: ${amount(bare, isShare, 3)}`,
    ].join('\n');
    const row = { design: brief(genome), players, observed, tip };
    return [
      { ...row, part: 'predicted', value: mean, low, high },
      { ...row, part: 'bare', value: bare },
    ];
  });
  rows.push(...[Math.min(...seen), Math.max(...seen)].map((end) => ({ part: 'equal', observed: end, value: end })));
  const color = series(PREDICTED, ...(hasBare ? [BARE] : []));
  const [x, y] = [
    quantity('observed', 'What players did', isShare, { padding: 10, nice: false }),
    (field: string): object => quantity(field, 'Predicted', isShare),
  ];
  const spec = layered(260, [
    part(
      'equal',
      { type: 'line', strokeDash: [3, 3], strokeWidth: 1, color: 'gray' },
      { x, y: y('value'), tooltip: null },
    ),
    ...(hasBare
      ? [
          part(
            'bare',
            { type: 'point', shape: 'diamond', size: 40, opacity: 0.8 },
            { x, y: y('value'), color: color(BARE) },
          ),
        ]
      : []),
    part(
      'predicted',
      { type: 'rule', opacity: 0.6 },
      { x, y: y('low'), y2: { field: 'high' }, color: color(PREDICTED) },
    ),
    part(
      'predicted',
      { type: 'point', filled: true, size: 40, opacity: 1 },
      { x, y: y('value'), color: color(PREDICTED) },
    ),
  ]);
  const columns: Column[] = [
    ['Design', 'design'],
    ['Their games', 'players', 'predicted'],
    ['What players did', 'observed', 'predicted'],
    ...estimated('Predicted', 'predicted'),
    [BARE, 'value', 'bare'],
  ];
  return { title: `${metric}: each design, predicted from the others`, spec, columns, rows: drawable(rows) };
}
