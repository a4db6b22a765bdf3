// Opens a sheet's file with the reader that its ending calls for.
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { host } from '../../host/current-host.ts';
import { causeOf } from '../../host/files.ts';
import { quote } from '../../input/messages.ts';
import { openCsv } from './csv.ts';
import { MOST_BYTES, type Sheet } from './sheet.ts';

export const isWorkbook = (path: string): boolean => /^\.xls[xm]$/i.test(extname(path));

export function requirePath(where: string, path: unknown): asserts path is string {
  if (typeof path !== 'string' || path === '')
    throw new Error(`${where} must be a file's path, but is ${quote(path, 80)}.`);
}

function bytesOf(path: string): Buffer {
  const full = host().use(path);
  try {
    const stats = statSync(full);
    if (!stats.isFile()) throw new Error('it is no ordinary file');
    if (stats.size > MOST_BYTES) throw new Error('it is larger than the limit of 100 MB');
    return readFileSync(full);
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

/** Finds the header that has these columns. */
export async function openSheet(path: string, columns: readonly string[], sheet?: string): Promise<Sheet> {
  if (/^\.(xls|xlsb|ods|numbers)$/i.test(extname(path)))
    throw new Error(`Cannot read ${path}: save it as .xlsx or .csv.`);
  if (sheet !== undefined && typeof sheet !== 'string')
    throw new Error(`sheet must be a sheet's name, but is ${quote(sheet, 80)}.`);
  if (sheet !== undefined && !isWorkbook(path))
    throw new Error(`${path} is no workbook, so it has no sheet "${sheet}". Leave sheet out.`);
  const bytes = bytesOf(path);
  return isWorkbook(path)
    ? (await import('./xlsx.ts')).openWorkbook(path, bytes, columns, sheet)
    : openCsv(path, bytes, columns);
}
