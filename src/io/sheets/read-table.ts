// `readTable`: a sheet's rows as typed objects.
import { host } from '../../host/current-host.ts';
import { isPlainObject, quote, requireKnown } from '../../input/messages.ts';
import { requirePath } from '../read-input.ts';
import { cellReader, type Sort } from './cells.ts';
import { adviceOn, remarksOn, requirePlainRows } from './odd-rows.ts';
import { openSheet, SHEET_OPTIONS, sheetOptions } from './open-sheet.ts';
import { placeOf, type SheetOptions } from './sheet.ts';
import { requireNoTotals, withoutTotals } from './totals.ts';

type Column = `${'string' | 'number' | 'boolean'}${'' | '?'}`;
type Cell<T> = T extends `${infer U}?`
  ? Cell<U> | null
  : T extends 'number'
    ? number
    : T extends 'boolean'
      ? boolean
      : string;

/**
 * Reads the named columns of a CSV, TSV or XLSX sheet, or of the objects in a JSON or YAML file, where 'stats.hp' is a
 * field within another. A blank is null in a '?' column, and an error naming the cell in any other.
 */
export async function readTable<const T extends Record<string, Column>>(
  path: string,
  columns: T,
  options: SheetOptions = {},
): Promise<{ [K in keyof T]: Cell<T[K]> }[]> {
  requirePath('readTable: the path', path);
  requireKnown('readTable', 'option', options, SHEET_OPTIONS);
  if (!isPlainObject(columns) || Object.keys(columns).length === 0) {
    throw new Error(`readTable needs the columns to read, such as { hp: 'number' }, but got ${quote(columns, 80)}.`);
  }
  const wanted = Object.entries(columns).map(([name, type]) => {
    const [, sort, optional] = /^(string|number|boolean)(\??)$/.exec(String(type)) ?? [];
    if (!sort)
      throw new Error(
        `readTable: the column "${name}" must be 'string', 'number' or 'boolean', with or without '?', but is ${quote(type, 80)}.`,
      );
    return { name, sort: sort as Sort, optional };
  });
  const opened = await openSheet(path, Object.keys(columns), sheetOptions(path, options));
  const { body, remarks } = withoutTotals(opened);
  const sheet = { ...opened, body };
  const read = cellReader(
    sheet,
    sheet.header.columns.filter((_, i) => wanted[i].sort === 'string'),
  );
  const values = sheet.body.map((row) =>
    wanted.map(({ sort, optional }, i) => {
      const column = sheet.header.columns[i];
      const value = read(row, column, sort);
      if (value !== null || optional) return value;
      throw new Error(
        `${placeOf(sheet, row, column)} is blank. Fill it in, or read the column as '${sort}?'.${adviceOn(sheet, row)}`,
      );
    }),
  );
  const numbers = wanted.flatMap(({ sort }, i) =>
    sort === 'number' ? [values.map((row) => row[i] as number | null)] : [],
  );
  requirePlainRows(sheet);
  if (remarks.length === 0) requireNoTotals(sheet, numbers);
  for (const remark of remarks.concat(numbers.length > 0 || body.length === 0 ? remarksOn(sheet) : []))
    host().warn(remark);
  return values.map(
    (row) => Object.fromEntries(wanted.map(({ name }, i) => [name, row[i]])) as { [K in keyof T]: Cell<T[K]> },
  );
}
