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

export const titleOf = ({ path }: Table): string => path.join('.');

/** The lists and objects directly within it. CastleDB describes a sheet's `lines` in its `columns`, which are no table. */
function partsOf({ path, node: { children = [] }, sharedAt }: Table, options: SheetOptions): Table[] {
  const isCastle = children.some(({ name, isList }) => name === 'lines' && isList);
  return children.flatMap((node, i) => {
    if (!node.children || (isCastle && node.name === 'columns')) return [];
    const name = node.name ?? String(node.children.find((field) => field.name === 'name')?.value ?? i);
    return [{ path: [...path, name], node, sharedAt: sharedAt ?? node.sharedAt, items: itemsOf(node, options) }];
  });
}

/** Gives a function that is true once for each list or object, since an alias has the children of its anchor. */
function firstSight(): (table: Table) => boolean {
  const seen = new Set<Node[] | undefined>();
  return ({ node }) => seen.size < seen.add(node.children).size;
}

const holdsObjects = ({ items }: Table): boolean => items.length > 0 && isObject(items[0]);

/** The tables that have the columns. It does not look within their rows. */
function fittingIn(whole: Table, names: readonly string[], options: SheetOptions): Table[] {
  const isNew = firstSight();
  function within(table: Table): Table[] {
    if (!isNew(table)) return [];
    const { node, items } = table;
    const fields = names.filter((name) => !isKeyColumn(table, name));
    const isRow = (item: Node): boolean =>
      fields.length > 0 ? fields.some((name) => has(item, name)) : item.children!.some((field) => !isObject(field));
    const hasColumns = holdsObjects(table) && fields.every((name) => items.some((item) => has(item, name)));
    if (hasColumns && node.isList) return [table];
    const rows = new Set(hasColumns ? items.filter(isRow) : []);
    const inner = partsOf(table, options).flatMap((part) => (rows.has(part.node) ? [] : within(part)));
    if (inner.length === 0) return rows.size > 0 ? [table] : [];
    // Beside a table, one object is settings, and those that aliases merge are its templates.
    const isTableToo = fields.length > 0 && [...rows].filter(({ mergedAt }) => mergedAt === undefined).length > 1;
    return isTableToo ? [{ ...table, items: [...rows] }, ...inner] : inner;
  }
  return within(whole);
}

/** The table with these columns, or the nearest, which will be refused by a column's name. */
export function tableIn(file: string, root: Node, names: readonly string[], options: SheetOptions): Table {
  const { sheet } = options;
  const whole: Table = { path: [], node: root, items: root.children ? itemsOf(root, options) : [] };
  let tables = fittingIn(whole, names, options);
  /** Every one, the outer first. */
  function all(): Table[] {
    const [found, isNew] = [[whole], firstSight()];
    for (const table of found) for (const part of isNew(table) ? partsOf(table, options) : []) found.push(part);
    return found.filter((table) => holdsObjects(table) || (table.node.isList && table.items.length === 0));
  }
  const columnsIn = ({ items }: Table): number => names.filter((name) => items.some((item) => has(item, name))).length;
  /** Of equals, a list comes first. */
  function nearest(some: Table[]): Table[] {
    const scores = some.map((table) => 2 * columnsIn(table) + Number(table.node.isList === true));
    return some.length > 0 ? [some[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]] : [];
  }

  if (sheet !== undefined) {
    const isAlike = (title: string): boolean => title.trim().toLowerCase() === sheet.trim().toLowerCase();
    const [fitting, others] = [tables, all()];
    const ways = [
      () => fitting.filter((table) => titleOf(table) === sheet),
      () => fitting.filter((table) => isAlike(titleOf(table))),
      () => nearest(others.filter((table) => isAlike(titleOf(table)) && columnsIn(table) > 0)),
      () => fitting.filter(({ path }) => path.some(isAlike)),
      () => nearest(others.filter(({ path }) => path.some(isAlike))),
    ];
    tables = ways.reduce<Table[]>((found, way) => (found.length > 0 ? found : way()), []);
    if (tables.length === 0 && root.isList)
      throw new Error(`${file} is one list, so it has no sheet "${sheet}". Leave sheet out.`);
    if (tables.length === 0)
      throw new Error(`${file} has no sheet "${sheet}". ${suggest(sheet, others.map(titleOf).filter(Boolean))}`);
  }
  if (tables.length > 1) {
    const titles = tables
      .slice(0, MOST_NAMED)
      .map((table) => quote(titleOf(table)) + (table.path.length > 0 ? '' : ' (the top of the file)'));
    throw new Error(
      `${file} has these columns on several sheets: ${titles.join(', ')}${tables.length > MOST_NAMED ? ', …' : ''}. Name one with sheet.`,
    );
  }
  const [table] = tables.length > 0 ? tables : root.isList ? [whole] : nearest(all().filter(holdsObjects));
  if (table) return table;
  throw new Error(`${file} holds no list of objects, such as [{ "name": "Orc", "hp": 90 }], and no objects by name.`);
}
