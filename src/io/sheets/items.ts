// Finds the table in a JSON or YAML file: a list of objects, or objects by name, however deep it lies.
import { quote, suggest } from '../../input/messages.ts';
import type { Node } from '../formats/tree.ts';
import { keyOf } from './layout.ts';
import type { SheetOptions } from './sheet.ts';

export interface Table {
  /** The keys that lead to it, with an item's name in place of its index. Empty for the whole file. */
  path: string[];
  node: Node;
  items: Node[];
  /** Where an alias shares it, or something that holds it. */
  sharedAt?: number;
}

/** Where the items are keyed and have no field of such a name, it stands for their keys. */
const KEY_COLUMNS = ['name', 'id', 'key'];

const MOST_NAMED = 12;

export const isKeyColumn = ({ node }: Table, name: string): boolean =>
  !node.isList && KEY_COLUMNS.includes(keyOf(name));

const isObject = ({ children, isList }: Node): boolean => children !== undefined && !isList;

/** Each way to read a column's name in a node: as one key, or as a key, a dot and the rest. */
export function splitsOf(name: string): [key: string, rest?: string][] {
  const dots = Array.from(name.matchAll(/\./g), ({ index }) => index);
  return [[name], ...dots.map((dot): [string, string] => [name.slice(0, dot), name.slice(dot + 1)])];
}

/** The children that a key may mean: those that are spelt alike, or a list's item. */
export function childrenAt({ children = [], isList }: Node, key: string): Node[] {
  if (isList) return /^\d+$/.test(key) ? children.slice(Number(key), Number(key) + 1) : [];
  const wanted = keyOf(key);
  return children.filter(({ name }) => name === key || keyOf(name!) === wanted);
}

const has = (node: Node, name: string): boolean =>
  splitsOf(name).some(([key, rest]) => childrenAt(node, key).some((child) => rest === undefined || has(child, rest)));

/** RPG Maker's lists start with null, and a keyed file may have a version beside its items. */
const itemsOf = ({ children, isList }: Node, { comment }: SheetOptions): Node[] =>
  children!.filter((item) =>
    isList ? item.value !== null : isObject(item) && !(comment !== undefined && item.name!.startsWith(comment)),
  );

/** Every table, the outer ones first. It does not look within one of which `isLast` holds. */
function tablesIn(root: Node, options: SheetOptions, isLast: (table: Table) => boolean): Table[] {
  const [tables, seen] = [[] as Table[], new Set<Node[]>()];
  const queue: Omit<Table, 'items'>[] = [{ path: [], node: root }];
  for (const { path, node, sharedAt = node.sharedAt } of queue) {
    // An alias has the children of its anchor.
    if (!node.children || seen.has(node.children)) continue;
    seen.add(node.children);
    const table = { path, node, sharedAt, items: itemsOf(node, options) };
    const isTable = table.items.length > 0 && isObject(table.items[0]);
    if (isTable) tables.push(table);
    if (isTable && isLast(table)) continue;
    node.children.forEach((child, i) => {
      const name = child.name ?? String(child.children?.find((field) => field.name === 'name')?.value ?? i);
      if (child.children) queue.push({ path: [...path, name], node: child, sharedAt });
    });
  }
  return tables;
}

export const titleOf = ({ path }: Table): string => path.join('.');

/** The table with these columns, or the nearest, which will be refused by a column's name. */
export function tableIn(file: string, root: Node, names: readonly string[], options: SheetOptions): Table {
  const { sheet } = options;
  /** How many of the columns some item has. */
  const found = (table: Table): number =>
    names.filter((name) => isKeyColumn(table, name) || table.items.some((item) => has(item, name))).length;
  const hasColumns = (table: Table): boolean => found(table) === names.length;
  /** An object that only groups tables, or has settings beside one, is no table, though a field of it may fit. */
  function isPlain(table: Table): boolean {
    const fields = names.filter((name) => !isKeyColumn(table, name));
    if (table.node.isList) return hasColumns(table);
    if (fields.length === 0) return table.items.some(({ children }) => children!.some((field) => !isObject(field)));
    return (
      hasColumns(table) &&
      2 * table.items.filter((item) => fields.some((name) => has(item, name))).length > table.items.length
    );
  }
  const whole: Table = { path: [], node: root, items: root.children ? itemsOf(root, options) : [] };
  if (sheet === undefined && root.isList && (whole.items.length === 0 || hasColumns(whole))) return whole;
  const lists = (root.isList ? [] : (root.children ?? [])).flatMap((node): Table[] =>
    node.isList ? [{ path: [node.name!], node, sharedAt: node.sharedAt, items: itemsOf(node, options) }] : [],
  );
  const topLists = lists.filter((list) => list.items.length > 0 && isObject(list.items[0]) && hasColumns(list));
  const all =
    sheet === undefined && topLists.length > 0
      ? topLists
      : tablesIn(root, options, (table) => sheet === undefined && isPlain(table));

  let tables = all;
  if (sheet !== undefined) {
    const isAlike = (title: string): boolean => title.trim().toLowerCase() === sheet.trim().toLowerCase();
    const tests: ((table: Table) => boolean)[] = [
      (table) => titleOf(table) === sheet,
      (table) => isAlike(titleOf(table)),
      (table) => table.path.some(isAlike) && hasColumns(table),
      (table) => table.path.some(isAlike),
    ];
    tables = tests.map((test) => all.filter(test)).find(({ length }) => length > 0) ?? [];
    if (tables.length === 0 && root.isList)
      throw new Error(`${file} is one list, so it has no sheet "${sheet}". Leave sheet out.`);
    if (tables.length === 0)
      throw new Error(`${file} has no sheet "${sheet}". ${suggest(sheet, all.map(titleOf).filter(Boolean))}`);
  }
  const fitting = [tables.filter(isPlain), tables.filter(hasColumns)].find(({ length }) => length > 0) ?? [];
  if (fitting.length > 1) {
    const titles = fitting.slice(0, MOST_NAMED).map((table) => quote(titleOf(table)));
    throw new Error(
      `${file} has these columns on several sheets: ${titles.join(', ')}${fitting.length > MOST_NAMED ? ', …' : ''}. Name one with sheet.`,
    );
  }
  if (fitting.length === 1) return fitting[0];
  if (sheet === undefined && root.isList) return whole;
  if (tables.length === 0)
    throw new Error(`${file} holds no list of objects, such as [{ "name": "Orc", "hp": 90 }], and no objects by name.`);
  const scores = tables.map((table) => names.filter((name) => table.items.some((item) => has(item, name))).length);
  return tables[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))];
}
