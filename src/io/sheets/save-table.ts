// `saveTable`: a copy of a sheet with some cells changed.
import { extname } from 'node:path';
import { host } from '../../host/current-host.ts';
import { frozenCopy } from '../../input/json.ts';
import { isPlainObject, quote, requireKnown, suggest } from '../../input/messages.ts';
import { cellReader, type Sort } from './cells.ts';
import { isWorkbook, openSheet, requirePath } from './open-sheet.ts';
import { dataRows, type Edit, type Sheet } from './sheet.ts';

type Changes = Record<string, Record<string, string | number | boolean | null>>;

/** `names` are the header's columns: the key, and then those that change. */
function editsOf(sheet: Sheet, names: readonly string[], changes: Changes): Edit[] {
  const read = cellReader(sheet, [sheet.header.columns[0]]);
  const rowsByKey = new Map<unknown, number[]>();
  for (const row of dataRows(sheet)) {
    const key = read(row, sheet.header.columns[0], 'string');
    rowsByKey.set(key, [...(rowsByKey.get(key) ?? []).slice(0, 1), row]);
  }
  // A cell that has the value already keeps its spelling.
  function holds({ row, column, value }: Edit): boolean {
    try {
      const wanted = value === '' ? null : value;
      return read(row, column, wanted === null ? 'string' : (typeof wanted as Sort)) === wanted;
    } catch {
      return false;
    }
  }
  const edits = Object.entries(changes).flatMap(([key, cells]) => {
    const [row, twin] = rowsByKey.get(key) ?? [];
    if (row === undefined)
      throw new Error(
        `${sheet.name} has no row whose ${names[0]} is "${key}". ${suggest(key, [...rowsByKey.keys()].map(String))}`,
      );
    if (twin !== undefined)
      throw new Error(`${sheet.name} has "${key}" in rows ${row + 1} and ${twin + 1}. The key must name one row.`);
    const own = Object.entries(cells).map(([name, value]) => ({
      row,
      column: sheet.header.columns[names.indexOf(name)],
      value,
    }));
    if (new Set(own.map(({ column }) => column)).size < own.length)
      throw new Error(`saveTable: the changes of "${key}" name one column twice.`);
    return own;
  });
  return edits.filter((edit) => !holds(edit));
}

/**
 * Copies the sheet `from` to `path` with only the given cells changed. Like `save`, refuses a path that the notebook
 * reads.
 */
export async function saveTable(
  path: string,
  options: { from: string; key: string; changes: Changes; sheet?: string },
): Promise<void> {
  requirePath('saveTable: the path', path);
  requireKnown('saveTable', 'option', options, ['from', 'key', 'changes', 'sheet']);
  const { from, key, sheet: tab } = options;
  requirePath('saveTable: from', from);
  if (extname(path).toLowerCase() !== extname(from).toLowerCase())
    throw new Error(`saveTable keeps a sheet's format, so ${path} must end as ${from} does.`);
  if (typeof key !== 'string') throw new Error(`saveTable: key must be a column's name, but is ${quote(key, 80)}.`);
  const changes = frozenCopy(options.changes, 'saveTable: changes');
  const isRow = (cells: unknown): boolean =>
    isPlainObject(cells) && Object.values(cells).every((cell) => cell === null || typeof cell !== 'object');
  if (!isPlainObject(changes) || !Object.values(changes).every(isRow)) {
    throw new Error(
      `saveTable: changes must hold values by row and column, such as { Orc: { hp: 90 } }, but is ${quote(changes, 120)}.`,
    );
  }
  const names = [...new Set([key, ...Object.values(changes).flatMap(Object.keys)])];
  host().use(from);
  await host().write(path, {
    async make() {
      const sheet = await openSheet(from, names, tab);
      return sheet.edited(editsOf(sheet, names, changes));
    },
    isAlike: async (made, found) => isWorkbook(path) && (await import('./xlsx.ts')).hasSameValues(path, made, found),
  });
}
