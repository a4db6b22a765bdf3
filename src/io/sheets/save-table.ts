// `saveTable`: a copy of a sheet with some cells changed.
import { extname } from 'node:path';
import { host } from '../../host/current-host.ts';
import { frozenCopy } from '../../input/json.ts';
import { isPlainObject, listed, quote, requireKnown, suggest } from '../../input/messages.ts';
import { requirePath } from '../read-input.ts';
import { cellReader, type Sort } from './cells.ts';
import { isWorkbook, openSheet, SHEET_OPTIONS, sheetOptions } from './open-sheet.ts';
import { rowName, type Edit, type Sheet, type SheetOptions } from './sheet.ts';

type Cells = Record<string, string | number | boolean | null>;

type Changes =
  | {
      /** The column that names a row. */
      key: string;
      /** New cells, by the row's name and then by column. */
      changes: Record<string, Cells>;
    }
  | {
      /** The columns that together name a row. */
      key: readonly string[];
      /** Rows, each with its keys and its new cells. */
      changes: readonly Cells[];
    };

interface Change {
  /** A value for each key column. */
  keys: Edit['value'][];
  cells: Cells;
}

const isCells = (cells: unknown): cells is Cells =>
  isPlainObject(cells) && Object.values(cells).every((cell) => cell === null || typeof cell !== 'object');

function changesByName(changes: unknown): Change[] {
  if (isPlainObject(changes) && Object.values(changes).every(isCells))
    return Object.entries(changes as Record<string, Cells>).map(([name, cells]) => ({ keys: [name], cells }));
  const advice = Array.isArray(changes) ? " For a list of rows, give key as a list too, such as ['name']." : '';
  throw new Error(
    `saveTable: changes must hold values by row and column, such as { Orc: { hp: 90 } }, but is ${quote(changes, 120)}.${advice}`,
  );
}

function changesByRow(keys: readonly string[], changes: unknown): Change[] {
  if (!Array.isArray(changes) || !changes.every(isCells))
    throw new Error(
      `saveTable: where key is a list, changes must be a list of rows, such as [{ name: 'Orc', level: 2, hp: 90 }], but is ${quote(changes, 120)}.`,
    );
  return changes.map((row, i) => {
    const missing = keys.find((key) => !Object.hasOwn(row, key));
    if (missing !== undefined) throw new Error(`saveTable: changes[${i}] lacks its key "${missing}".`);
    const cells = Object.fromEntries(Object.entries(row).filter(([name]) => !keys.includes(name)));
    return { keys: keys.map((key) => row[key]), cells };
  });
}

type Read = ReturnType<typeof cellReader>;

/** Gives a function that finds the one row with these keys. A key that is given as a number is read as one. */
function rowFinder(sheet: Sheet, read: Read, names: readonly string[]): (keys: Change['keys']) => number {
  const indexes = new Map<string, Map<string, number[]>>();
  function keyAt(row: number, i: number, sort: Sort): unknown {
    try {
      return read(row, sheet.header.columns[i], sort);
    } catch (error) {
      // Text among numbers names another row. What cannot even be read as text may hide this one.
      if (sort === 'string') throw error;
      return [keyAt(row, i, 'string')];
    }
  }
  function indexBy(sorts: readonly Sort[]): Map<string, number[]> {
    const index = new Map<string, number[]>();
    for (const row of sheet.body) {
      const id = JSON.stringify(sorts.map((sort, i) => keyAt(row, i, sort)));
      index.set(id, [...(index.get(id) ?? []).slice(0, 1), row]);
    }
    return index;
  }
  return (keys) => {
    const sorts = keys.map(sortOf);
    if (!indexes.has(sorts.join())) indexes.set(sorts.join(), indexBy(sorts));
    const [row, twin] = indexes.get(sorts.join())!.get(JSON.stringify(keys)) ?? [];
    if (row === undefined) {
      const known = [...new Set(sheet.body.map((at) => String(keyAt(at, 0, 'string'))))];
      const advice = known.includes(String(keys[0])) ? '' : ` ${suggest(String(keys[0]), known)}`;
      const whose = listed(keys.map((key, i) => `${names[i]} is ${quote(key)}`));
      throw new Error(`${sheet.name} has no row whose ${whose}.${advice}`);
    }
    if (twin === undefined) return row;
    throw new Error(
      `${sheet.name} has ${shown(keys)} in ${rowName(sheet, row).replace(' ', 's ')} and ${rowName(sheet, twin).split(' ')[1]}. The key must name one row. ` +
        `Where it takes more columns, list them, as in key: ['${names[0]}', 'level'].`,
    );
  };
}

const sortOf = (value: Edit['value']): Sort => (value === null ? 'string' : (typeof value as Sort));

const shown = (keys: Change['keys']): string => keys.map((key) => quote(key)).join(', ');

/** `names` are the header's columns: the keys, and then those that change. */
function editsOf(sheet: Sheet, names: readonly string[], changes: readonly Change[]): Edit[] {
  const texts = sheet.header.columns.filter((_, i) => typeof changes[0]?.keys[i] === 'string');
  const read = cellReader(sheet, texts);
  const rowOf = rowFinder(sheet, read, names);
  // A cell that has the value already keeps its spelling.
  function holds({ row, column, value }: Edit): boolean {
    try {
      const wanted = value === '' ? null : value;
      return read(row, column, sortOf(wanted)) === wanted;
    } catch {
      return false;
    }
  }
  const changed = new Set<number>();
  const edits = changes.flatMap(({ keys, cells }) => {
    const row = rowOf(keys);
    if (changed.has(row)) throw new Error(`saveTable: changes names the row of ${shown(keys)} twice.`);
    changed.add(row);
    const own = Object.entries(cells).map(([name, value]) => ({
      row,
      column: sheet.header.columns[names.indexOf(name)],
      value,
    }));
    if (new Set(own.map(({ column }) => column)).size < own.length)
      throw new Error(`saveTable: the changes of ${shown(keys)} name one column twice.`);
    return own;
  });
  return edits.filter((edit) => !holds(edit));
}

/**
 * Copies the sheet `from` to `path` with only the given cells changed. Like `save`, refuses a path that the notebook
 * reads.
 */
export async function saveTable(path: string, options: { from: string } & Changes & SheetOptions): Promise<void> {
  requirePath('saveTable: the path', path);
  requireKnown('saveTable', 'option', options, ['from', 'key', 'changes', ...SHEET_OPTIONS]);
  const { from, key } = options;
  requirePath('saveTable: from', from);
  if (extname(path).toLowerCase() !== extname(from).toLowerCase())
    throw new Error(`saveTable keeps a sheet's format, so ${path} must end as ${from} does.`);
  const keys = [key].flat();
  if (keys.length === 0 || keys.some((one) => typeof one !== 'string') || new Set(keys).size < keys.length)
    throw new Error(`saveTable: key must be a column's name, or a list of different ones, but is ${quote(key, 80)}.`);
  const given = frozenCopy(options.changes, 'saveTable: changes');
  const changes = typeof key === 'string' ? changesByName(given) : changesByRow(keys, given);
  const names = [...new Set([...keys, ...changes.flatMap(({ cells }) => Object.keys(cells))])];
  const layout = sheetOptions(from, options);
  host().use(from);
  await host().write(path, {
    async make() {
      const sheet = await openSheet(from, names, layout);
      return sheet.edited(editsOf(sheet, names, changes), (remark) => host().warn(`${path}, ${remark}`));
    },
    isAlike: async (made, found) =>
      isWorkbook(path) && (await import('./xlsx/read.ts')).hasSameValues(path, made, found),
  });
}
