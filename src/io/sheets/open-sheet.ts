// Opens a sheet's file with the reader that its ending calls for.
import { extname } from 'node:path';
import { quote, requireWhole } from '../../input/messages.ts';
import { formatOf } from '../formats/formats.ts';
import { MOST_TREE_BYTES, refuseConflict } from '../formats/tree.ts';
import { readInput } from '../read-input.ts';
import { openCsv } from './csv/read.ts';
import { MOST_BYTES, MOST_ROWS, type Sheet, type SheetOptions } from './sheet.ts';

export const SHEET_OPTIONS = ['sheet', 'skip', 'comment', 'transposed'];

export const isWorkbook = (path: string): boolean => /^\.xls[xm]$/i.test(extname(path));

/** JSON and YAML hold objects, and every other text is a grid. OpenXcom's rulesets are YAML. */
const objectsFormat = (path: string): 'json' | 'yaml' | undefined =>
  (['json', 'yaml'] as const).find((format) => format === formatOf(path.replace(/\.rul$/i, '.yaml')));

/** Gives the byte-order mark apart from the text. */
function decode(path: string, bytes: Uint8Array): string[] {
  try {
    return /^(\uFEFF*)([^]*)$/.exec(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes))!.slice(1);
  } catch {
    throw new Error(
      `${path} is not UTF-8 text. Save it as ${objectsFormat(path) ? 'UTF-8' : '"CSV UTF-8", or as .xlsx'}.`,
    );
  }
}

/** A checked copy of those among the options that say how to read the file at `path`. */
export function sheetOptions(path: string, { sheet, skip, comment, transposed }: SheetOptions): SheetOptions {
  if (sheet !== undefined && typeof sheet !== 'string')
    throw new Error(`sheet must be a sheet's name, but is ${quote(sheet, 80)}.`);
  if (sheet !== undefined && !isWorkbook(path) && !objectsFormat(path))
    throw new Error(`${path} is no workbook, so it has no sheet "${sheet}". Leave sheet out.`);
  if (skip !== undefined) requireWhole('skip', skip, 0, MOST_ROWS);
  if (comment !== undefined && (typeof comment !== 'string' || comment.trim() === ''))
    throw new Error(`comment must be what a comment starts with, such as '#', but is ${quote(comment, 80)}.`);
  if (transposed !== undefined && typeof transposed !== 'boolean')
    throw new Error(`transposed must be true or false, but is ${quote(transposed, 80)}.`);
  return { sheet, skip, comment: comment?.trimStart(), transposed };
}

/** Finds the header that has these columns. */
export async function openSheet(path: string, columns: readonly string[], options: SheetOptions): Promise<Sheet> {
  if (/^\.(xls|xlsb|ods|numbers)$/i.test(extname(path)))
    throw new Error(`Cannot read ${path}: save it as .xlsx or .csv.`);
  const format = objectsFormat(path);
  const bytes = readInput(path, format ? MOST_TREE_BYTES : MOST_BYTES);
  if (isWorkbook(path)) return (await import('./xlsx/read.ts')).openWorkbook(path, bytes, columns, options);
  const [byteOrderMark, text] = decode(path, bytes);
  refuseConflict(path, text);
  const sheet = format
    ? await (await import('./objects.ts')).openObjects(path, text, format, columns, options)
    : openCsv(path, text, columns, options);
  return { ...sheet, edited: (...given) => byteOrderMark + (sheet.edited(...given) as string) };
}
