// Draws setups on their battlefields, as a Vega-Lite spec for `show`.
import { COLUMNS, isSea, ROWS, type Setup } from './setup.ts';
import { bases, unitTypes } from './units.ts';

const TILE = 26;
/** Light enough to carry a black letter, and safe for colour-blind readers. */
const COLOURS = ['#2cb792', '#e69f00', '#cc79a7', '#3d9fdb'];
const axis = (field: string, tiles: number, title: string, reverse = false): object => ({
  field,
  type: 'quantitative',
  scale: { domain: [-0.5, tiles - 0.5], nice: false, zero: false, reverse },
  axis: { title, grid: false, values: [...Array(tiles).keys()], format: 'd' },
});

/** One field for each setup, under its title, with the setup's own edge on the right. */
export function battlefields(setups: Record<string, Setup>): object {
  const x = axis('column', COLUMNS, 'Column', true);
  const y = axis('row', ROWS, 'Row');
  const ground = {
    data: { sequence: { start: 0, stop: ROWS * COLUMNS, as: 'tile' } },
    transform: [
      { calculate: `datum.tile % ${ROWS}`, as: 'row' },
      { calculate: `floor(datum.tile / ${ROWS})`, as: 'column' },
    ],
    mark: { type: 'square', size: (TILE - 2) * (TILE - 2) },
    encoding: {
      x,
      y,
      fill: {
        condition: { test: { field: 'row', oneOf: [...Array(ROWS).keys()].filter(isSea) }, value: '#56b4e9' },
        value: 'gray',
      },
      opacity: { condition: { test: `datum.column < ${COLUMNS / 2}`, value: 0.3 }, value: 0.12 },
    },
  };
  const markers = {
    mark: { type: 'point', filled: true, size: 330, opacity: 1 },
    encoding: {
      x,
      y,
      color: { field: 'base', title: 'Base', scale: { domain: bases, range: COLOURS } },
      shape: {
        field: 'strategy',
        title: 'Strategy',
        scale: { domain: ['default', 'ambush', 'guard'], range: ['circle', 'triangle', 'square'] },
      },
      tooltip: ['type', 'amount', 'strategy'].map((field) => ({ field })),
    },
  };
  // Names would overlap on the field, so each unit has a letter there, and a line beside it.
  const letters = {
    mark: { type: 'text', fill: 'black', fontWeight: 'bold', dy: 1 },
    encoding: { x, y, text: { field: 'letter' } },
  };
  const roster = {
    mark: { type: 'text', align: 'left', x: COLUMNS * TILE + 8, y: { expr: '16 * datum.place - 6' } },
    encoding: { text: { field: 'label' } },
  };

  return {
    title: 'Battlefields',
    columns: 2,
    config: { legend: { orient: 'top' } },
    concat: Object.entries(setups).map(([title, setup]) => ({
      title,
      width: COLUMNS * TILE,
      height: ROWS * TILE,
      data: { values: setup.map((unit) => ({ ...unit, base: unitTypes[unit.type].base })) },
      transform: [
        { window: [{ op: 'row_number', as: 'place' }] },
        { calculate: "slice('ABCDE', datum.place - 1, datum.place)", as: 'letter' },
        { calculate: "datum.letter + ': ' + datum.amount + ' ' + replace(datum.type, 'supreme ', '★')", as: 'label' },
      ],
      layer: [ground, markers, letters, roster],
    })),
  };
}
