// `save`: writes a value as JSON, a table, text, a diff or a Godot curve.
import { extname } from 'node:path';
import Papa from 'papaparse';
import { host } from '../host/current-host.ts';
import { frozenCopy } from '../input/json.ts';
import { isPlainObject, quote } from '../input/messages.ts';
import { unmistakable } from '../input/numerals.ts';
import { bytesOfDiff } from './game-data/diff.ts';
import { godotCurve } from './godot-curve.ts';
import { requirePath } from './read-input.ts';
import { guardText } from './sheets/cells.ts';

function cellOf(value: unknown, delimiter: string): unknown {
  if (typeof value === 'string') return guardText(value);
  // Commas between fields tell a reader that the point is the decimal mark. Tabs do not.
  if (typeof value === 'number') return delimiter === ',' ? value : unmistakable(String(value));
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
}

const table = (delimiter: string) => (path: string, value: unknown) => {
  if (!Array.isArray(value) || !(value.every(isPlainObject) || value.every(Array.isArray))) {
    throw new Error(
      `save: ${path} needs a list of rows, such as [{ name: 'Orc', hp: 90 }], but got ${quote(value, 120)}.`,
    );
  }
  const rows = (value as object[]).map((row) => new Map(Object.entries(row)));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const grid = [
    ...(value.every(Array.isArray) ? [] : [columns]),
    ...rows.map((row) => columns.map((name) => row.get(name))),
  ];
  return `${Papa.unparse(
    grid.map((row) => row.map((cell) => cellOf(cell, delimiter))),
    { delimiter, newline: '\n' },
  )}\n`;
};

function text(path: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new Error(`save: ${path} needs some text, such as a patch's notes, but got ${quote(value, 120)}.`);
}

/** As bytes, so that its lines keep the ends of the files that it changes. */
function diff(path: string, value: unknown): Uint8Array {
  if (typeof value === 'string') return bytesOfDiff(value);
  throw new Error(`save: ${path} needs a diff, such as data.diff(run.best.genome), but got ${quote(value, 120)}.`);
}

type Writer = (path: string, value: unknown, old: () => Uint8Array | undefined) => Uint8Array | string;

const FORMATS = new Map<string, Writer>([
  ['.json', (_, value) => `${JSON.stringify(value, null, 2)}\n`],
  ['.csv', table(',')],
  ['.tsv', table('\t')],
  ['.tres', godotCurve],
  ['.md', text],
  ['.txt', text],
  ['.patch', diff],
  ['.diff', diff],
]);

/** Writes JSON, CSV, text, a .patch, or a curve as a Godot .tres, by the path's ending; once, and atomically. */
export async function save(path: string, value: unknown): Promise<void> {
  requirePath('save: the path', path);
  const format = FORMATS.get(extname(path).toLowerCase());
  if (!format) throw new Error(`save cannot write ${path}: the path must end in ${[...FORMATS.keys()].join(', ')}.`);
  const copy = frozenCopy(value, 'save: value');
  await host().write(path, { make: (old) => format(path, copy, old) });
}
