// A sheet of any format, and how messages name its rows and cells.
import { count, quote } from '../../input/messages.ts';

/** A workbook's formula whose result is missing or out of date. */
export const UNCOMPUTED = Symbol.for('ga-run.uncomputed');
/** A list or an object, where a JSON or YAML file should have one value. */
export const NESTED = Symbol.for('ga-run.nested');

/** A CSV's cells are all text. */
export type Value = string | number | boolean | Date | null | typeof UNCOMPUTED | typeof NESTED;

export interface Edit {
  row: number;
  column: number;
  value: string | number | boolean | null;
}

export interface SheetOptions {
  /** A workbook's tab, or the name of a list in a JSON or YAML file. Needed only where several have the columns. */
  sheet?: string;
  /** Rows under the header to pass over, such as a row of types. */
  skip?: number;
  /** Rows, or items' keys, that start with this are passed over. */
  comment?: string;
  /** The headings run down the first column. */
  transposed?: boolean;
}

export interface Header {
  /** Where the headings take several rows, the first and the last of them. */
  top: number;
  row: number;
  /** The place of each column that was asked for, and its heading. */
  columns: number[];
  headings: string[];
}

/** Rows and columns are those of the table, so in a transposed sheet a row is one of the file's columns. */
export interface Sheet {
  /** How messages name it. */
  name: string;
  rows: Value[][];
  header: Header;
  /** The rows that hold data. */
  body: number[];
  options: SheetOptions;
  /** Only in a CSV. */
  separator?: string;
  /** Only in JSON and YAML: the line on which a row starts. */
  lineOf?(row: number): number;
  /** Only in YAML, where 1.10 may be a name: how a number is spelt. */
  numeralAt?(row: number, column: number): string;
  /** The file with these cells changed. */
  edited(edits: readonly Edit[], warn: (remark: string) => void): Promise<Uint8Array> | string;
}

export const MOST_ROWS = 1_000_000;
export const MOST_BYTES = 100_000_000;
/** Blank ones count, since rows are filled up to the widest. */
export const MOST_CELLS = 50_000_000;
/** The header is one of the first so many rows. */
export const HEADER_ROWS = 100;

/** What a failed formula leaves, in a workbook and in its export. */
export const FAILURE = /^#(N\/A|NAME\?|(DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR)!)$/;

export const tooManyRows = (name: string): Error =>
  new Error(`${name} has more than the limit of ${count(MOST_ROWS)} rows.`);

export const isBlank = (value: Value | undefined): boolean =>
  value === null || value === undefined || (typeof value === 'string' && value.trim() === '');

export const textOf = (value: Value | undefined): string => String(value ?? '').trim();

const letters = (column: number): string =>
  column < 0 ? '' : letters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

/** As a spreadsheet names a cell, such as B7. */
export const address = (row: number, column: number): string => `${letters(column)}${row + 1}`;

/** Takes a cell from its place in the table to that in the file, or back. */
export const turned = <T extends { row: number; column: number }>(cell: T, { transposed }: SheetOptions): T =>
  transposed ? { ...cell, row: cell.column, column: cell.row } : cell;

export const addressIn = ({ transposed }: SheetOptions, row: number, column: number): string =>
  transposed ? address(column, row) : address(row, column);

/** Such as "row 7", "column G" or "item 6". */
export const rowName = (sheet: Pick<Sheet, 'options' | 'lineOf'>, row: number): string =>
  sheet.lineOf ? `item ${row}` : sheet.options.transposed ? `column ${letters(row)}` : `row ${row + 1}`;

export function placeOf(sheet: Sheet, row: number, column: number): string {
  const { name, header, options } = sheet;
  const heading = quote(header.headings[header.columns.indexOf(column)] ?? textOf(sheet.rows[header.row][column]), 80);
  if (sheet.lineOf) return `${name}, ${heading} of ${rowName(sheet, row)} (from line ${sheet.lineOf(row)})`;
  const across = options.transposed ? 'row' : 'column';
  return `${name}, cell ${addressIn(options, row, column)} (${rowName(sheet, row)}, ${across} ${heading})`;
}
