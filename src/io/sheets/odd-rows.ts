// Rows that are read as data and seem not to be: types, comments and totals. Each remark names what would help.
import { quote } from '../../input/messages.ts';
import { isComment, marginOf } from './layout.ts';
import { isBlank, placeOf, rowName, textOf, type Sheet, type Value } from './sheet.ts';

const COMMENTS = ['#', '//'];
const MOST_SKIPPED = 10;
const TYPE = /^(u?int(eger|\d*)|u?long|u?short|s?byte|float\d*|double|number|str(ing)?|text|bool(ean)?)(\?|\[\])?$/i;
const TOTAL = /^((sub|grand)[ -]?)?(totals?|sum)\s*:?$|^(gesamt|summe|totale|totaal|итого|合計|合计|总计|합계)\s*:?$/i;
const AVERAGE = /^(average|avg\.?|mean)\s*:?$/i;

const isNumeric = (cell: Value): boolean => /^[-+−]?[.,]?\d/.test(textOf(cell));

const commentOf = ({ rows, header }: Sheet, row: number): string | undefined =>
  COMMENTS.find((sign) => isComment(rows[row], sign, marginOf(rows, header)));

const asComment = (sheet: Sheet, row: number, sign: string): string =>
  `If ${rowName(sheet, row)} is a comment, add the option { comment: '${sign}' }.`;

function asHeadings(sheet: Sheet, last: number): string {
  const [from, to] = [sheet.body[0], last].map((row) => rowName(sheet, row));
  const which = from === to ? `${from} holds` : `${from} to ${to} hold`;
  return `If ${which} types or more headings, add the option { skip: ${last - sheet.header.top} }.`;
}

/** To follow an error in this row. Empty, or a sentence with a space in front. */
export function adviceOn(sheet: Sheet, row: number): string {
  if (sheet.lineOf) return '';
  const sign = commentOf(sheet, row);
  if (sign) return ` ${asComment(sheet, row, sign)}`;
  const { body, rows, header } = sheet;
  const hasNumber = (at: number): boolean => header.columns.some((column) => isNumeric(rows[at][column]));
  const wordy = body.slice(0, MOST_SKIPPED + 1).findIndex(hasNumber);
  if (body.indexOf(row) < wordy) return ` ${asHeadings(sheet, body[wordy - 1])}`;
  return row === body[0] && isTypes(sheet, row) ? ` ${asHeadings(sheet, row)}` : '';
}

function isTypes({ rows }: Sheet, row: number): boolean {
  const words = rows[row].map(textOf).filter(Boolean);
  return words.filter((word) => TYPE.test(word)).length > Math.max(1, words.length / 2);
}

function isLikeData({ rows, header, body }: Sheet, row: number): boolean {
  const sortsIn = (at: number): string[] =>
    header.columns.map((column) => (isNumeric(rows[at][column]) ? 'number' : isBlank(rows[at][column]) ? '' : 'text'));
  return sortsIn(row).includes('number') && sortsIn(row).join() === sortsIn(body[0]).join();
}

/** `numbers` has a list for each column of numbers, with an item for each row of the body. */
function totalsIn({ rows, body }: Sheet, numbers: readonly (number | null)[][]): { row: number; label: string }[] {
  const above = body.length - 1;
  /** How many columns end in the sum of the rest, divided by this, to within the rounding of a cell. */
  const columnsEndingIn = (divisor: number): number =>
    numbers.filter((column) => {
      const sum = column.slice(0, -1).reduce<number>((all, one) => all + (one ?? 0), 0) / divisor;
      return sum !== 0 && Math.abs((column[above] ?? NaN) - sum) <= (divisor > 1 ? 0.01 : 1e-9) * Math.abs(sum);
    }).length;
  return body.flatMap((row, i) => {
    const label = textOf(rows[row].find((cell) => !isBlank(cell)));
    const isBorneOut =
      i === above &&
      (AVERAGE.test(label)
        ? above > 1 && columnsEndingIn(above) > 0
        : // With few rows or columns, 10, 20 and 30 would be taken for a sum.
          above > 2 && columnsEndingIn(1) >= (above > 4 && numbers.length === 1 ? 1 : 2));
    return TOTAL.test(label) || isBorneOut ? { row, label } : [];
  });
}

/** For a sheet that was read without an error. */
export function warningsOn(sheet: Sheet, numbers: readonly (number | null)[][]): string[] {
  const { name, rows, header, body, options } = sheet;
  const warnings = totalsIn(sheet, numbers)
    .slice(0, 1)
    .map(({ row, label }) => {
      const isNamed = !sheet.lineOf && !isNumeric(label) && isComment(rows[row], label, marginOf(rows, header));
      const option = isNamed && options.comment === undefined ? `, or add the option { comment: ${quote(label)} }` : '';
      return `${name}, ${rowName(sheet, row)} looks like a row of totals, but is read like any other. If it is one, filter it out${option}.`;
    });
  if (sheet.lineOf) return warnings;
  if (body.length === 0) return [`${name} has no data after its header, which is ${rowName(sheet, header.row)}.`];
  for (const column of options.comment === undefined ? [] : header.columns) {
    const marked = body.filter((row) => isComment([rows[row][column]], options.comment));
    if (marked.length > 0 && 2 * marked.length < body.length)
      warnings.push(`${placeOf(sheet, marked[0], column)} is read as data: only a first cell makes a comment.`);
  }
  const comment = body.find((row) => commentOf(sheet, row));
  if (comment !== undefined && options.comment === undefined && !body.every((row) => commentOf(sheet, row)))
    warnings.push(
      `${name}, ${rowName(sheet, comment)} is read like any other. ${asComment(sheet, comment, commentOf(sheet, comment)!)}`,
    );
  if (isTypes(sheet, body[0]))
    warnings.push(`${name}, ${rowName(sheet, body[0])} is read like any other. ${asHeadings(sheet, body[0])}`);
  const skipped = header.top + (options.skip ?? 0);
  if (skipped > header.row && numbers.length > 0 && isLikeData(sheet, skipped))
    warnings.push(`${name}: skip passes over ${rowName(sheet, skipped)}, which looks like data. If it is, lower skip.`);
  return warnings;
}
