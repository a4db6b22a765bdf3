// Changes fields of a CSV or TSV. An edit replaces one field's characters and keeps all others.
import Papa from 'papaparse';
import { guardText, spellBoolean } from '../cells.ts';
import { markOf, markOfColumns, spellNumber, unmistakable, type Mark } from '../numerals.ts';
import { isBlank, textOf, turned, type Edit, type Sheet } from '../sheet.ts';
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

/** Gives a function that spells a value as its column does. */
function speller(sheet: Sheet): (edit: Edit) => string {
  const { rows, header, separator } = sheet;
  const body = sheet.body.map((row) => rows[row]);
  const shown = markOfColumns(body, [header.columns[0]]);
  const usual = separator === ';' ? ',' : '.';
  const styles = new Map(
    header.columns.map((column) => {
      const cells = body.map((row) => row[column]);
      const mark = [markOf(cells), shown].find((one): one is Mark => one === '.' || one === ',') ?? usual;
      return [column, { mark, first: cells.find((cell) => !isBlank(cell)) ?? '' }] as const;
    }),
  );
  const isPlain = separator === ',' && (shown ?? '.') === '.';
  return ({ row, column, value }) => {
    if (value === null || typeof value === 'string') return guardText(value ?? '');
    const { mark, first } = styles.get(column)!;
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
