// Draws setups on their battlefields, as a Vega-Lite spec for `show`.
import { COLUMNS, isSea, ROWS, type Setup } from './setup.ts';
import { bases, unitTypes } from './units.ts';

const TILE = 30;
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
  const tiles = Array.from({ length: ROWS * COLUMNS }, (_, i) => ({ row: i % ROWS, column: Math.floor(i / ROWS) }));
  const ground = {
    data: { values: tiles.map((tile) => ({ ...tile, sea: isSea(tile.row), own: tile.column < COLUMNS / 2 })) },
    mark: { type: 'square', size: (TILE - 2) * (TILE - 2) },
    encoding: {
      x,
      y,
      fill: { condition: { test: 'datum.sea', value: '#56b4e9' }, value: 'gray' },
      opacity: { condition: { test: 'datum.own', value: 0.3 }, value: 0.12 },
    },
  };
  const markers = {
    mark: { type: 'point', filled: true, size: 260, opacity: 1 },
    encoding: {
      x,
      y,
      color: { field: 'base', title: 'Base', scale: { domain: bases } },
      shape: {
        field: 'strategy',
        title: 'Strategy',
        scale: { domain: ['default', 'ambush', 'guard'], range: ['circle', 'triangle', 'square'] },
      },
      tooltip: ['type', 'amount', 'strategy'].map((field) => ({ field })),
    },
  };
  const labels = { mark: { type: 'text', dy: 15, fontSize: 9 }, encoding: { x, y, text: { field: 'label' } } };

  return {
    columns: 2,
    concat: Object.entries(setups).map(([title, setup]) => ({
      title,
      width: COLUMNS * TILE,
      height: ROWS * TILE,
      data: {
        values: setup.map((unit) => ({
          ...unit,
          base: unitTypes[unit.type].base,
          label: `${unit.amount} ${unit.type.replace('supreme ', '★')}`,
        })),
      },
      layer: [ground, markers, labels],
    })),
  };
}
