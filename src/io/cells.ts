// A sheet's cell as a string, a number or a boolean.
import { quote } from '../genome/messages.ts';
import { markOf, readNumber, type Mark } from './numerals.ts';
import { address, isBlank, type Sheet } from './sheet.ts';

export type Sort = 'string' | 'number' | 'boolean';

const TRUTHS = new Map([
  ...['true', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

/** A spreadsheet would run text that starts so as a formula. An apostrophe in front keeps it text. */
export const guardText = (text: string): string => (/^'*[-=+@\t\r]/.test(text) ? `'${text}` : text);
const unguardText = (text: string): string => (/^'+[-=+@\t\r]/.test(text) ? text.slice(1) : text);

export const placeOf = ({ name, rows, header }: Sheet, row: number, column: number): string =>
  `${name}, cell ${address(row, column)} (row ${row + 1}, column ${quote(String(rows[header.row][column]).trim(), 80)})`;

/** Gives a function that reads cells. A blank is null. */
export function cellReader(
  sheet: Sheet,
): (row: number, column: number, sort: Sort) => string | number | boolean | null {
  const { rows, header, separator } = sheet;
  const marks = new Map<number, Mark | undefined>();

  /** For a number such as 1,250: the column decides, then the sheet, and then a comma between fields. */
  function markFor(column: number): Mark | undefined {
    if (!marks.has(column)) {
      const body = rows.slice(header.row + 1);
      const mark = markOf(body.map((cells) => cells[column])) ?? markOf(body.flat());
      marks.set(column, mark === 'both' ? undefined : mark);
    }
    return marks.get(column);
  }

  function numberOf(text: string, column: number): number | string {
    const [point, comma] = [readNumber(text, '.'), readNumber(text, ',')];
    if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? 'is not a number';
    const mark = markFor(column) ?? (separator === ',' && !text.includes(',') ? '.' : undefined);
    if (mark) return mark === '.' ? point : comma;
    return `may be ${point} or ${comma}. Write it without a thousands separator, or with one more decimal place`;
  }

  return (row, column, sort) => {
    const cell = rows[row][column];
    if (isBlank(cell)) return null;
    const refuse = (why: string): never => {
      throw new Error(
        `${placeOf(sheet, row, column)}: ${quote(cell instanceof Date ? cell.toJSON() : cell, 80)} ${why}.`,
      );
    };
    if (cell instanceof Date)
      return sort === 'string' ? cell.toISOString().replace('T00:00:00.000Z', '') : refuse(`is a date, not a ${sort}`);
    const text = String(cell).trim();
    if (sort === 'string') return separator ? unguardText(text) : text;
    if (sort === 'boolean') return TRUTHS.get(text.toLowerCase()) ?? refuse('is not true or false, yes or no, 1 or 0');
    const value = typeof cell === 'number' ? cell : numberOf(text, column);
    return typeof value === 'number' ? value : refuse(value);
  };
}
