// Reads CSV and TSV.
import Papa from 'papaparse';
import { dataRows, findHeader, firstRows, isComment, likeliestHeader, oriented } from '../layout.ts';
import { adviceOn } from '../odd-rows.ts';
import { HEADER_ROWS, isBlank, MOST_ROWS, tooManyRows, type Sheet, type SheetOptions } from '../sheet.ts';
import { editCsv, spansOf } from './edit.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** So many characters show a file's separator and line ends. */
const SAMPLE = 1_000_000;

interface Parsed {
  rows: string[][];
  /** The rows as Papa gives them, whose lengths tell where each field lies. */
  fields: string[][];
  /** The offset of each row. */
  starts: number[];
  /** The first row with a quote that is out of place. */
  broken?: number;
}

/** The `\r` of a CRLF stays in the last field and is trimmed with it, so that line ends may be mixed. */
function newlineOf(text: string): '\n' | '\r' {
  // A Macintosh export ends its rows with `\r`, and may still have `\n` within a cell.
  const unquoted = text.slice(0, SAMPLE).replace(/"[^"]*("|$)/g, '');
  return unquoted.includes('\r') && !unquoted.includes('\n') ? '\r' : '\n';
}

/** Papa takes the quotes of `orc, "big"` for text, because of the space. */
function unpadded(text: string, start: number, fields: string[], separator: string): string[] | undefined {
  if (!fields.some((field) => field.startsWith(' ') && field.includes('"'))) return fields;
  const spans = spansOf(text, start, fields, separator);
  const isPadded = (field: string, i: number): boolean => text[spans[i][0]] === ' ' && /^ +"/.test(field);
  if (fields.some((field, i) => isPadded(field, i) && field.split('"').length % 2 === 0)) return undefined;
  return fields.map((field, i) =>
    isPadded(field, i) ? (/^ +"(.*)"\s*$/.exec(field)?.[1].replaceAll('""', '"') ?? field) : field,
  );
}

function parse(text: string, delimiter: string, most: number, comment?: string): Parsed {
  const parsed: Parsed = { rows: [], fields: [], starts: [0] };
  Papa.parse<string[]>(text, {
    delimiter,
    newline: newlineOf(text),
    step({ data, errors, meta }, parser) {
      const cells = unpadded(text, parsed.starts.at(-1)!, data, delimiter);
      if (errors.length > 0 || !(cells || isComment(data, comment))) parsed.broken ??= parsed.rows.length;
      parsed.rows.push(cells ?? data);
      parsed.fields.push(data);
      parsed.starts.push(meta.cursor);
      if (parsed.rows.length >= most) parser.abort();
    },
  });
  return parsed;
}

/** The one that gives the best header. Of equals, one that splits no row further than the header. */
function separatorOf(text: string, names: readonly string[], options: SheetOptions): string {
  const tried = SEPARATORS.map((separator) => {
    const { rows } = parse(text.slice(0, SAMPLE), separator, options.transposed ? MOST_ROWS : HEADER_ROWS);
    const { row, found, width } = likeliestHeader(firstRows(rows, options), names, options.comment);
    const top = options.transposed ? 0 : row;
    return {
      separator,
      found,
      width: options.transposed ? Math.max(0, ...rows.slice(0, HEADER_ROWS).map(({ length }) => length)) : width,
      overflows: Number(rows.slice(top).some((cells) => cells.length > rows[top].length)),
    };
  });
  return tried.sort((a, b) => b.found - a.found || b.width - a.width || a.overflows - b.overflows)[0].separator;
}

/**
 * A row with a field too many has a separator inside a value, such as 1,5, and all that follows is in the wrong column.
 */
function requireAligned(sheet: Sheet, grid: readonly string[][]): void {
  const { name, header, separator, options } = sheet;
  const [first, ...body] = options.transposed
    ? header.columns.toSorted((a, b) => a - b)
    : [grid[header.top].length > grid[header.row].length ? header.top : header.row, ...sheet.body];
  const width = grid[first].length;
  const isEven = body.every((row) => grid[row].length === grid[body[0]].length);
  const named = grid[first].findLastIndex((cell) => !isBlank(cell)) + 1;
  const row = body.find((at) => grid[at].length > width && !(isEven && grid[at].slice(named).every(isBlank)));
  if (row === undefined) return;
  const [model, advice] = options.transposed ? [`row ${first + 1}`, ''] : ['the header', adviceOn(sheet, row)];
  throw new Error(
    `${name}, row ${row + 1} has ${grid[row].length} fields, but ${model} has ${width}. Put quotes around a value that holds ${JSON.stringify(separator)}.${advice}`,
  );
}

interface Csv extends Sheet {
  /** Where a field of the file lies in the text, with its quotes. */
  spanOf(row: number, column: number): [number, number];
}

export function openCsv(name: string, text: string, names: readonly string[], options: SheetOptions): Csv {
  for (let [lines, at] = [0, 0]; (at = text.indexOf('\n', at) + 1) > 0;)
    if (++lines > MOST_ROWS + 1) throw tooManyRows(name);
  const separator = separatorOf(text, names, options);
  const { rows: grid, fields, starts, broken } = parse(text, separator, MOST_ROWS + 3, options.comment);
  if (grid.length > MOST_ROWS + 2) throw tooManyRows(name);
  if (broken !== undefined)
    throw new Error(
      `${name}, row ${broken + 1} has a quote that is never closed, has a space before it, or has text after it.`,
    );
  const rows = oriented(name, grid, options);
  const header = findHeader(name, rows, names, options);
  const sheet: Csv = {
    name,
    rows,
    header,
    body: dataRows(rows, header, options),
    options,
    separator,
    spanOf: (row, column) => spansOf(text, starts[row], fields[row].slice(0, column + 1), separator)[column],
    edited: (edits) => editCsv(sheet, { text, fields, starts, separator }, edits),
  };
  requireAligned(sheet, grid);
  return sheet;
}
