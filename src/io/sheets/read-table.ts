// `readTable`: a sheet's rows as typed objects.
import { isPlainObject, quote, requireKnown } from '../../input/messages.ts';
import { cellReader, placeOf, type Sort } from './cells.ts';
import { openSheet, requirePath } from './open-sheet.ts';
import { dataRows } from './sheet.ts';

type Column = `${'string' | 'number' | 'boolean'}${'' | '?'}`;
type Cell<T> = T extends `${infer U}?`
  ? Cell<U> | null
  : T extends 'number'
    ? number
    : T extends 'boolean'
      ? boolean
      : string;

/**
 * Reads the named columns of a CSV, TSV or XLSX sheet. A blank is null in a '?' column, and an error naming the cell in
 * any other.
 */
export async function readTable<const T extends Record<string, Column>>(
  path: string,
  columns: T,
  options: { sheet?: string } = {},
): Promise<{ [K in keyof T]: Cell<T[K]> }[]> {
  requirePath('readTable: the path', path);
  requireKnown('readTable', 'option', options, ['sheet']);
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
  const sheet = await openSheet(path, Object.keys(columns), options.sheet);
  const read = cellReader(
    sheet,
    sheet.header.columns.filter((_, i) => wanted[i].sort === 'string'),
  );
  return dataRows(sheet).map((row) => {
    const fields = wanted.map(({ name, sort, optional }, i) => {
      const column = sheet.header.columns[i];
      const value = read(row, column, sort);
      if (value === null && !optional)
        throw new Error(`${placeOf(sheet, row, column)} is blank. Fill it in, or read the column as '${sort}?'.`);
      return [name, value];
    });
    return Object.fromEntries(fields) as { [K in keyof T]: Cell<T[K]> };
  });
}
