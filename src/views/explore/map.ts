// A bank's map: a square for each niche, with how many designs it holds.
import type { TopLevelSpec } from 'vega-lite';
import type { ExploreReport, NicheReport } from '../../calls/explore/report.ts';
import { count } from '../../input/messages.ts';
import { bandText } from '../goals.ts';
import { category, part } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';

/** Black figures can be read on each, in any theme, and colour-blind readers can tell them apart. */
const STATES = {
  Full: '#4a9bd4',
  'Partly full': '#a9cfe8',
  Confirming: '#f6e3a0',
  Empty: '#f4f4f4',
  'Looks out of reach': '#b8b8b8',
};

/** Past so many squares in a row, they are too small for words, and then for figures. */
const [MOST_WORDED, MOST_FIGURED] = [8, 24];

const WORDS = { Confirming: 'confirming', Empty: 'none', 'Looks out of reach': 'out of reach' };
const SIGNS = { Confirming: '…', Empty: '0', 'Looks out of reach': '✗' };

export function stateOf(
  { settings }: ExploreReport,
  { members, pending, shortfall }: NicheReport,
): keyof typeof STATES {
  if (members.length > 0) return members.length >= settings.each ? 'Full' : 'Partly full';
  return pending ? 'Confirming' : shortfall === 'far' ? 'Looks out of reach' : 'Empty';
}

/** By axis, the name of each bin. A count may lie right on an edge, so its name says which bin then holds it. */
const binNames = (report: ExploreReport): string[][] =>
  report.across.map(({ metric, edges }) =>
    edges.slice(1).map((high, i) => {
      const name = bandText(report, { metric, of: 'mean', band: [edges[i], high] });
      return report.shares.includes(metric) || i === edges.length - 2
        ? name
        : name.replace(/ to |at most /, (word) => (word === ' to ' ? ' to under ' : 'under '));
    }),
  );

/** By niche, the name of its bin on each axis. */
export const binsByNiche = (report: ExploreReport): string[][] =>
  binNames(report).reduce<string[][]>(
    (all, names) => all.flatMap((chosen) => names.map((name) => [...chosen, name])),
    [[]],
  );

export const nicheName = ({ across }: ExploreReport, bins: readonly string[]): string =>
  across.map(({ metric }, axis) => `${metric} ${bins[axis]}`).join(', ');

/** The first metric runs across and the second up. With a third, there is a map for each of its bins. */
export function mapCharts(report: ExploreReport): Chart[] {
  const { across, niches, settings } = report;
  const [columnNames, rowNames = [''], maps = [undefined]] = binNames(report);
  const isWorded = columnNames.length <= MOST_WORDED;
  const squares = binsByNiche(report).map((bins, at) => {
    const [state, held] = [stateOf(report, niches[at]), niches[at].members.length];
    const tip = `${nicheName(report, bins)}\n${count(held)} of ${count(settings.each)}: ${state.toLowerCase()}`;
    const filled = isWorded
      ? `${held === settings.each ? '✓ ' : ''}${count(held)} of ${count(settings.each)}`
      : count(held);
    const label = held > 0 ? filled : (isWorded ? WORDS : SIGNS)[state as keyof typeof WORDS];
    const row: Row = { part: 'niche', pick: String(at), column: bins[0], row: bins[1] ?? '', held, label, state, tip };
    return { map: bins[2], row };
  });
  const bare = { ticks: false, domain: false, labelPadding: 6 };
  const place = {
    x: category('column', across[0].metric, columnNames, { ...bare, labelAngle: columnNames.length > 5 ? -30 : 0 }),
    y: category('row', across[1]?.metric ?? null, rowNames.toReversed(), bare),
  };
  const shown = Object.entries(STATES).filter(
    ([name]) => name !== (report.result ? 'Confirming' : 'Looks out of reach'),
  );
  const scale = { domain: shown.map(([name]) => name), range: shown.map(([, colour]) => colour) };
  const color = {
    field: 'state',
    type: 'nominal',
    scale,
    legend: isWorded ? null : { title: null, symbolType: 'square' },
  };
  const layer = [
    part('niche', { type: 'rect', stroke: '#555555', strokeWidth: 1, cursor: 'pointer' }, { ...place, color }),
    ...(columnNames.length <= MOST_FIGURED
      ? [part('niche', { type: 'text', color: '#111111', cursor: 'pointer' }, { ...place, text: { field: 'label' } })]
      : []),
    part('chosen', { type: 'rect', filled: false, stroke: '#e69f00', strokeWidth: 3 }, place),
  ];
  const spec = {
    height: rowNames.length * (rowNames.length > 10 ? 18 : 36),
    data: { name: 'rows' },
    layer,
  } as TopLevelSpec;
  const columns: Column[] = [
    ...across.slice(0, 2).map(({ metric }, axis): Column => [metric, axis ? 'row' : 'column']),
    [`Designs, of ${count(settings.each)}`, 'held', 'niche'],
    ['State', 'state', 'niche'],
  ];
  return maps.map((map) => ({
    title:
      map === undefined
        ? `Designs found in each niche, of ${count(settings.each)} wanted`
        : `Designs with ${across[2].metric} ${map}`,
    spec,
    columns,
    rows: squares.filter((square) => square.map === map).map(({ row }) => row),
    wide: columnNames.length > 3,
  }));
}
