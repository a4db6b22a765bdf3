// Changes fields of a CSV or TSV. An edit replaces one field's characters and keeps all others.
import Papa from 'papaparse';
import { unmistakable, type Mark } from '../../../input/numerals.ts';
import { guardText, spellBoolean } from '../cells.ts';
import { markOf, markOfColumns, spellNumber } from '../numerals.ts';
import { isBlank, textOf, turned, type Edit, type Sheet, type Value } from '../sheet.ts';
import { spliced } from '../text.ts';

/** The file, whichever way its table runs. */
interface Csv {
  text: string;
  /** Its rows, with the padding around quotes left in. */
  fields: string[][];
  /** The offset of each row. */
  starts: number[];
  separator: string;
}

interface Style {
  mark: Mark;
  /** No numeral in it can be misread. */
  isPlain: boolean;
  /** Its first cell that is not blank. */
  first: Value;
}

/** Gives a function that says how a column spells its values. `texts` are the columns that hold no numbers. */
export function stylesOf(sheet: Sheet, texts: readonly number[]): (column: number) => Style {
  const { rows, separator } = sheet;
  const body = sheet.body.map((row) => rows[row]);
  const [shown, usual] = [markOfColumns(body, texts), separator === ';' ? ',' : '.'] as const;
  const styles = new Map<number, Style>();
  function styleOf(column: number): Style {
    const cells = body.map((row) => row[column]);
    const mark = [markOf(cells), shown].find((one): one is Mark => one === '.' || one === ',') ?? usual;
    const isPlain = separator === ',' && mark === '.' && (shown ?? '.') === '.';
    return { mark, isPlain, first: cells.find((cell) => !isBlank(cell)) ?? '' };
  }
  return (column) => styles.get(column) ?? styles.set(column, styleOf(column)).get(column)!;
}

/** Gives a function that spells a value as its column does. */
function speller(sheet: Sheet): (edit: Edit) => string {
  const [{ rows }, styleOf] = [sheet, stylesOf(sheet, [sheet.header.columns[0]])];
  return ({ row, column, value }) => {
    if (value === null || typeof value === 'string') return guardText(value ?? '');
    const { mark, isPlain, first } = styleOf(column);
    const like = textOf(isBlank(rows[row][column]) ? first : rows[row][column]);
    if (typeof value === 'boolean') return spellBoolean(value, like);
    const spelled = spellNumber(value, mark, like);
    return isPlain ? spelled : unmistakable(spelled);
  };
}

/** Where each of a row's fields lies in the text. */
export function spansOf(text: string, start: number, fields: readonly string[], separator: string): [number, number][] {
  let at = start;
  return fields.map((field, i) => {
    const from = at;
    const isQuoted = text[from] === '"';
    const to = from + (isQuoted ? field.replaceAll('"', '""').length + 2 : field.replace(/\r$/, '').length);
    at = i + 1 < fields.length ? text.indexOf(separator, to) + 1 : to;
    return [from, to];
  });
}

export function editCsv(sheet: Sheet, { text, fields, starts, separator }: Csv, edits: readonly Edit[]): string {
  const spell = speller(sheet);
  let padded = { row: -1, to: 0 };
  let last = { row: -1, spans: [] as [number, number][] };
  const splices = edits
    .map((edit) => turned({ ...edit, value: spell(edit) }, sheet.options))
    .sort((a, b) => a.row - b.row || a.column - b.column)
    .map(({ row, column, value }) => {
      // In a transposed sheet, one long row has very many edits.
      if (row !== last.row) last = { row, spans: spansOf(text, starts[row], fields[row], separator) };
      const { spans } = last;
      // A short row is filled up with empty fields.
      const [start, end] = spans[column] ?? [spans.at(-1)![1], spans.at(-1)![1]];
      const padding = Math.max(0, column - (padded.row === row ? padded.to : spans.length - 1));
      if (padding > 0) padded = { row, to: column };
      const field = Papa.unparse([[value]], { delimiter: separator, quotes: end > start && text[start] === '"' });
      return { start, end, text: separator.repeat(padding) + field };
    });
  return spliced(text, splices);
}
