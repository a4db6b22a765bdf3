// A sheet of any format, and how its header is found.
import { count, suggest } from '../../input/messages.ts';

/** A workbook's formula whose result is missing or out of date. */
export const UNCOMPUTED = Symbol.for('ga-run.uncomputed');

/** A CSV's cells are all text. */
export type Value = string | number | boolean | Date | null | typeof UNCOMPUTED;

export interface Edit {
  row: number;
  column: number;
  value: string | number | boolean | null;
}

export interface Header {
  row: number;
  /** The place of each column that was asked for. */
  columns: number[];
}

export interface Sheet {
  /** How messages name it. */
  name: string;
  rows: Value[][];
  header: Header;
  /** Absent in a workbook. */
  separator?: string;
  /** The file with these cells changed. */
  edited(edits: readonly Edit[]): Uint8Array | string;
}

export const MOST_ROWS = 1_000_000;
export const MOST_BYTES = 100_000_000;
/** The header is one of the first so many rows. */
export const HEADER_ROWS = 100;

export const tooManyRows = (name: string): Error =>
  new Error(`${name} has more than the limit of ${count(MOST_ROWS)} rows.`);

export const isBlank = (value: Value | undefined): boolean =>
  value === null || value === undefined || (typeof value === 'string' && value.trim() === '');

const letters = (column: number): string =>
  column < 0 ? '' : letters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

/** As a spreadsheet names a cell, such as B7. */
export const address = (row: number, column: number): string => `${letters(column)}${row + 1}`;

/** Letter case, spaces, underscores and the apostrophe that guards text do not count. */
const keyOf = (heading: Value): string =>
  String(heading ?? '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/^'+|[\s_]+/g, '');

const filled = (row: readonly Value[]): number => row.filter((cell) => !isBlank(cell)).length;

/** The row that looks most like the header, and how much: the first with most of the names, but not a lone title. */
export function likeliestHeader(
  rows: readonly Value[][],
  names: readonly string[],
): { row: number; found: number; width: number } {
  const keys = names.map(keyOf);
  let best = { row: 0, found: -1, width: 0 };
  rows.slice(0, HEADER_ROWS).forEach((cells, row) => {
    const present = new Set(cells.map(keyOf));
    const [found, width] = [keys.filter((key) => present.has(key)).length, filled(cells)];
    if (found > best.found || (found === best.found && best.width < 2 && width > best.width))
      best = { row, found, width };
  });
  return best;
}

export function findHeader(name: string, rows: readonly Value[][], names: readonly string[]): Header {
  const { row, width } = likeliestHeader(rows, names);
  if (width === 0) throw new Error(`${name} is empty: its first ${HEADER_ROWS} rows hold no header.`);
  const headings = rows[row].map((cell) => String(cell ?? '').trim());
  const columns = names.map((wanted) => {
    const alike = [...headings.keys()].filter((i) => keyOf(headings[i]) === keyOf(wanted));
    const exact = alike.filter((i) => headings[i] === wanted);
    const [column, twin] = exact.length > 0 ? exact : alike;
    if (column === undefined)
      throw new Error(
        `${name} has no column "${wanted}" in row ${row + 1}. ${suggest(wanted, headings.filter(Boolean))}`,
      );
    if (twin !== undefined)
      throw new Error(
        `${name} has two columns "${wanted}", at ${address(row, column)} and ${address(row, twin)}. Rename one.`,
      );
    return column;
  });
  return { row, columns };
}

/** The rows under the header, but for empty ones and copies of the header. */
export function dataRows({ rows, header }: Pick<Sheet, 'rows' | 'header'>): number[] {
  const headings = rows[header.row];
  const isCopy = (cells: readonly Value[]): boolean =>
    headings.length > 1 && headings.every((heading, i) => heading === cells[i]);
  return [...rows.keys()].filter((row) => row > header.row && !rows[row].every(isBlank) && !isCopy(rows[row]));
}
