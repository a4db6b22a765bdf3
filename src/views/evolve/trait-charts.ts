// How a trait is spread over the population. `generation` is where the slider stands.
import type { Trait } from '../../calls/evolve/report.ts';
import { traitTitle } from '../../calls/report.ts';
import { shortened } from '../../input/shorten.ts';
import { amount, plain } from '../figures.ts';
import { drawable, ends, generations, layered, part, quantity, series } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';

type Of<K> = Extract<Trait, { kind: K }>;
type Drawing = Omit<Chart, 'title'> & { now: string };

const HEIGHT = 110;

/** A report's figures are rounded already. */
const exact = (value: number): string => plain(value, 15);

const marker = part('marker', { type: 'rule', strokeDash: [3, 3] }, { x: generations });
const markerRow = (generation: number): Row => ({ part: 'marker', generation, tip: `Generation ${generation}` });

function numberChart({ name, spreads, generations: all }: Of<'number'>, frame: number): Drawing {
  const color = series('Median', 'Middle half', 'Least and most');
  const y = (field: string): object => quantity(field, null);
  const rows = spreads.map(([least, low, median, high, most], i) => {
    const tip = `Generation ${all[i]}\nMedian: ${exact(median)}\nMiddle half: ${exact(low)} to ${exact(high)}\nAll: ${exact(least)} to ${exact(most)}`;
    return { part: 'generation', generation: all[i], least, low, median, high, most, tip };
  });
  const spec = layered(HEIGHT, [
    ...['least', 'most'].map((end) =>
      part(
        'generation',
        { type: 'line', strokeWidth: 0.7, opacity: 0.7 },
        { x: generations, y: y(end), color: color('Least and most'), tooltip: null },
      ),
    ),
    part(
      'generation',
      { type: 'area', opacity: 0.45 },
      { x: generations, y: y('low'), y2: { field: 'high' }, color: color('Middle half'), tooltip: null },
    ),
    part(
      'generation',
      { type: 'line', point: { size: 14 } },
      { x: generations, y: y('median'), color: color('Median') },
    ),
    marker,
  ]);
  const columns: Column[] = [
    ['Generation', 'generation'],
    [`${name}: median`, 'median', 'generation'],
    ...ends('Middle half', 'generation'),
    ['Least', 'least', 'generation'],
    ['Most', 'most', 'generation'],
  ];
  return { spec, columns, rows: [...rows, markerRow(all[frame])], now: `median ${exact(spreads[frame][2])}` };
}

function choiceChart({ name, labels, shares, generations: all }: Of<'choice'>, frame: number): Drawing {
  const entries = shortened(labels, 24);
  const rows = shares.flatMap((parts, i) => {
    let below = 0;
    // Each bar reaches halfway to its neighbours.
    const [from, to] = [(all[i] + (all[i - 1] ?? all[i] - 1)) / 2, (all[i] + (all[i + 1] ?? all[i] + 1)) / 2];
    return parts.map((share, l) => {
      const tip = `Generation ${all[i]}\n${labels[l]}: ${amount(share, true)}`;
      return {
        part: 'share',
        generation: from,
        to,
        at: all[i],
        choice: labels[l],
        entry: entries[l],
        share,
        low: below,
        high: (below += share),
        tip,
      };
    });
  });
  const color = {
    field: 'entry',
    type: 'nominal',
    scale: { domain: entries },
    legend: {
      title: null,
      columns: Math.min(3, Math.floor(26 / Math.max(...entries.map(({ length }) => length)))) || 1,
      labelLimit: 0,
    },
  };
  const y = quantity('low', 'Share', true, { domain: [0, 1] });
  const spec = layered(HEIGHT, [
    part(
      'share',
      { type: 'rect', clip: true },
      {
        x: { ...generations, scale: { nice: false, zero: false } },
        x2: { field: 'to' },
        y,
        y2: { field: 'high' },
        color,
      },
    ),
    marker,
  ]);
  const most = Math.max(...shares[frame]);
  return {
    spec,
    columns: [
      ['Generation', 'at'],
      [name, 'choice'],
      ['Share', 'share', 'share'],
    ],
    rows: [...rows, markerRow(all[frame])],
    now: `${amount(most, true, 2)} ${labels[shares[frame].indexOf(most)]}`,
  };
}

function curveChart({ name, from, to, bands, generations: all }: Of<'curve'>, frame: number): Drawing {
  const color = series('Median', 'Middle half', 'Median at first');
  const [lows, medians, highs] = bands[frame];
  const rows = medians.map((median, i) => {
    const input = from + ((to - from) * i) / (medians.length - 1);
    const tip = `At ${plain(input)}: ${exact(median)}`;
    return { part: 'height', input, low: lows[i], median, high: highs[i], first: bands[0][1][i], tip };
  });
  const [x, y] = [quantity('input', 'Input'), (field: string): object => quantity(field, null)];
  const spec = layered(HEIGHT, [
    part(
      'height',
      { type: 'area', opacity: 0.45 },
      { x, y: y('low'), y2: { field: 'high' }, color: color('Middle half'), tooltip: null },
    ),
    part(
      'height',
      { type: 'line', strokeDash: [4, 3] },
      { x, y: y('first'), color: color('Median at first'), tooltip: null },
    ),
    part('height', { type: 'line', point: { size: 14 } }, { x, y: y('median'), color: color('Median') }),
  ]);
  const columns: Column[] = [
    ['Input', 'input'],
    [`${name}: median in generation ${all[frame]}`, 'median', 'height'],
    ...ends('Middle half', 'height'),
    ['Median at first', 'first', 'height'],
  ];
  return { spec, columns, rows, now: '' };
}

/** As a reader gets them: by their titles, and those that seem to matter most first. */
export function orderedTraits(traits: readonly Trait[]): Trait[] {
  const lists = new Set(traits.map(({ name }) => /^(.*)\[\]/s.exec(name)?.[1]));
  function titleOf(name: string): string {
    const list = /^(?:(.*)\.)?length$/s.exec(name);
    return list && lists.has(list[1] ?? '')
      ? `number of items${list[1] ? ` in ${traitTitle(list[1])}` : ''}`
      : traitTitle(name);
  }
  return traits
    .map((trait) => ({ ...trait, name: titleOf(trait.name) }))
    .sort((a, b) => (b.influence ?? 0) - (a.influence ?? 0));
}

export function traitChart(trait: Trait, generation = Infinity): Chart {
  const frame = Math.max(
    0,
    trait.generations.findLastIndex((one) => one <= generation),
  );
  const { spec, columns, rows, now } =
    trait.kind === 'number'
      ? numberChart(trait, frame)
      : trait.kind === 'choice'
        ? choiceChart(trait, frame)
        : curveChart(trait, frame);
  return { title: now ? `${trait.name}: ${now}` : trait.name, spec, columns, rows: drawable(rows) };
}
