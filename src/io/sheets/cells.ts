// A sheet's cell as a string, a number or a boolean.
import { quote } from '../../input/messages.ts';
import { mayBeOctal, type Mark } from '../../input/numerals.ts';
import { markOf, markOfColumns, readNumber } from './numerals.ts';
import { adviceOn } from './odd-rows.ts';
import { FAILURE, isBlank, NESTED, placeOf, UNCOMPUTED, type Sheet } from './sheet.ts';

export type Sort = 'string' | 'number' | 'boolean';

const TRUTH_WORDS = [
  ['false', 'true'],
  ['no', 'yes'],
  ['n', 'y'],
  ['0', '1'],
];
const TRUTHS = new Map(TRUTH_WORDS.flatMap((pair) => pair.map((word, i) => [word, i === 1] as const)));

/** In the words and letter case of `like`, since the game's own importer may know no others. */
export function spellBoolean(value: boolean, like: string): string {
  const model = like.trim();
  const word = (TRUTH_WORDS.find((pair) => pair.includes(model.toLowerCase())) ?? TRUTH_WORDS[0])[Number(value)];
  if (/^[A-Z]+$/.test(model)) return word.toUpperCase();
  return /^[A-Z]/.test(model) ? word[0].toUpperCase() + word.slice(1) : word;
}

/** A spreadsheet would run text that starts so as a formula. An apostrophe in front keeps it text. */
export const guardText = (text: string): string => (/^'*[-=+@\t\r]/.test(text) ? `'${text}` : text);
const unguardText = (text: string): string => (/^'+[-=+@\t\r]/.test(text) ? text.slice(1) : text);

/** Gives a function that reads cells. A blank is null. `texts` are the columns that are known to hold no numbers. */
export function cellReader(
  sheet: Sheet,
  texts: readonly number[],
): (row: number, column: number, sort: Sort) => string | number | boolean | null {
  const { rows, separator } = sheet;
  const body = sheet.body.map((row) => rows[row]);
  const marks = new Map<number, Mark | 'both' | undefined>();
  let others: { mark: Mark | 'both' | undefined } | undefined;

  /** For a number such as 1,250: its column decides, or else the other columns of numbers. */
  function markFor(column: number): Mark | 'both' | undefined {
    if (!marks.has(column)) marks.set(column, markOf(body.map((cells) => cells[column])));
    return marks.get(column) ?? (others ??= { mark: markOfColumns(body, texts) }).mark;
  }

  function numberOf(text: string, column: number): number | string {
    const [point, comma] = [readNumber(text, '.'), readNumber(text, ',')];
    if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? 'is not a number';
    const mark = markFor(column) ?? (separator === ',' && !text.includes(',') ? '.' : undefined);
    if (mark === '.' || mark === ',') return mark === '.' ? point : comma;
    return `may be ${point} or ${comma}. Write it without a thousands separator, or with one more decimal place`;
  }

  return (row, column, sort) => {
    const cell = rows[row][column];
    if (isBlank(cell)) return null;
    if (cell === UNCOMPUTED) {
      throw new Error(
        `${placeOf(sheet, row, column)} holds a formula with no current result. Open the file in a spreadsheet and save it.`,
      );
    }
    if (cell === NESTED) throw new Error(`${placeOf(sheet, row, column)} holds a list or an object, not a ${sort}.`);
    const refuse = (why: string): never => {
      throw new Error(
        `${placeOf(sheet, row, column)}: ${quote(cell instanceof Date ? cell.toJSON() : cell, 80)} ${why}.${adviceOn(sheet, row)}`,
      );
    };
    if (cell instanceof Date)
      return sort === 'string' ? cell.toISOString().replace('T00:00:00.000Z', '') : refuse(`is a date, not a ${sort}`);
    // Git may change a file's line ends, also those within a cell, and results must not change with them.
    const numeral = typeof cell === 'number' ? sheet.numeralAt?.(row, column) : undefined;
    const text = (numeral ?? String(cell)).trim().replace(/\r\n?/g, '\n');
    if (FAILURE.test(text)) refuse('is the error of a formula');
    if (sort === 'string') return separator ? unguardText(text) : text;
    if (sort === 'boolean') return TRUTHS.get(text.toLowerCase()) ?? refuse('is not true or false, yes or no, 1 or 0');
    if (numeral && mayBeOctal(numeral)) refuse(`is written ${numeral}, which some readers take for octal`);
    const value = Number.isFinite(cell) ? (cell as number) : numberOf(text, column);
    return typeof value === 'number' ? value : refuse(value);
  };
}
