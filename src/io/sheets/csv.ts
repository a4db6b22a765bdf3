// Reads CSV and TSV.
import Papa from 'papaparse';
import { editCsv, spansOf } from './csv-edit.ts';
import {
  dataRows,
  findHeader,
  HEADER_ROWS,
  isBlank,
  likeliestHeader,
  MOST_ROWS,
  tooManyRows,
  type Sheet,
} from './sheet.ts';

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

function parse(text: string, delimiter: string, most: number): Parsed {
  const parsed: Parsed = { rows: [], fields: [], starts: [0] };
  Papa.parse<string[]>(text, {
    delimiter,
    newline: newlineOf(text),
    step({ data, errors, meta }, parser) {
      const cells = unpadded(text, parsed.starts.at(-1)!, data, delimiter);
      if (errors.length > 0 || !cells) parsed.broken ??= parsed.rows.length;
      parsed.rows.push(cells ?? data);
      parsed.fields.push(data);
      parsed.starts.push(meta.cursor);
      if (parsed.rows.length >= most) parser.abort();
    },
  });
  return parsed;
}

/** The one that gives the best header. Of equals, one that splits no row further than the header. */
function separatorOf(text: string, names: readonly string[]): string {
  const tried = SEPARATORS.map((separator) => {
    const { rows } = parse(text.slice(0, SAMPLE), separator, HEADER_ROWS);
    const { row, found, width } = likeliestHeader(rows, names);
    return {
      separator,
      found,
      width,
      overflows: Number(rows.slice(row).some((cells) => cells.length > rows[row].length)),
    };
  });
  return tried.sort((a, b) => b.found - a.found || b.width - a.width || a.overflows - b.overflows)[0].separator;
}

/**
 * A row with a field too many has a separator inside a value, such as 1,5, and all that follows is in the wrong column.
 */
function requireAligned(sheet: Sheet): void {
  const { name, rows, header, separator } = sheet;
  const width = rows[header.row].length;
  const body = dataRows(sheet);
  const isEven = body.every((row) => rows[row].length === rows[body[0]].length);
  const named = rows[header.row].findLastIndex((cell) => !isBlank(cell)) + 1;
  const row = body.find((at) => rows[at].length > width && !(isEven && rows[at].slice(named).every(isBlank)));
  if (row === undefined) return;
  throw new Error(
    `${name}, row ${row + 1} has ${rows[row].length} fields, but the header has ${width}. Put quotes around a value that holds ${JSON.stringify(separator)}.`,
  );
}

function textOf(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it as "CSV UTF-8", or as .xlsx.`);
  }
}

export function openCsv(name: string, bytes: Uint8Array, names: readonly string[]): Sheet {
  const [, byteOrderMark, text] = /^(\uFEFF*)([^]*)$/.exec(textOf(name, bytes))!;
  const conflict = /^<{7} /m.exec(text);
  if (conflict)
    throw new Error(`${name} has a git conflict marker on line ${text.slice(0, conflict.index).split('\n').length}.`);
  for (let [lines, at] = [0, 0]; (at = text.indexOf('\n', at) + 1) > 0;)
    if (++lines > MOST_ROWS + 1) throw tooManyRows(name);
  const separator = separatorOf(text, names);
  const { rows, fields, starts, broken } = parse(text, separator, MOST_ROWS + 3);
  if (rows.length > MOST_ROWS + 2) throw tooManyRows(name);
  if (broken !== undefined)
    throw new Error(
      `${name}, row ${broken + 1} has a quote that is never closed, has a space before it, or has text after it.`,
    );
  const header = findHeader(name, rows, names);
  const sheet: Sheet = {
    name,
    rows,
    header,
    separator,
    edited: (edits) => byteOrderMark + editCsv({ text, rows, fields, starts, header, separator }, edits),
  };
  requireAligned(sheet);
  return sheet;
}
