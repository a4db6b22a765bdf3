// Reads the objects of a JSON or YAML file as a sheet. An edit replaces one value's characters and keeps all others.
import { lineAt } from '../../host/files.ts';
import { count, suggest } from '../../input/messages.ts';
import { readNumeral, spellLike } from '../../input/numerals.ts';
import { READERS } from '../formats/formats.ts';
import { group, sharedText, type Node } from '../formats/tree.ts';
import { spellBoolean } from './cells.ts';
import { childrenAt, isKeyColumn, splitsOf, tableIn, titleOf } from './items.ts';
import { isLongId } from './numerals.ts';
import { MOST_CELLS, NESTED, type Edit, type Sheet, type SheetOptions, type Value } from './sheet.ts';
import { spliced, type Splice } from './text.ts';

/** A number stays in quotes, or keeps its ".0", since the game's own reader may go by that. JSON's texts are YAML's too. */
function spelled(value: Edit['value'], old: string, isYaml: boolean): string {
  const [, quotes, inner] = /^(["']?)([^]*)\1$/.exec(old)!;
  const [isNumber, isTruth] = [readNumeral(inner) !== undefined, /^(true|false)$/.test(inner)];
  const kept = isNumber || isTruth ? quotes : '';
  if (typeof value === 'number') return kept + spellLike(value, isNumber ? inner : '') + kept;
  if (typeof value !== 'boolean') return JSON.stringify(value);
  return isYaml && /^(true|false|yes|no)$/i.test(old) ? spellBoolean(value, old) : kept + String(value) + kept;
}

/** After the object's last field, and spaced as that is. */
function addedToJson(text: string, { start, children }: Node, key: string, value: string): Splice {
  const last = children!.at(-1);
  if (!last) return { start: start + 1, end: start + 1, text: `${JSON.stringify(key)}: ${value}` };
  const space = /(\r?\n)?[ \t]*$/.exec(text.slice(Math.max(start, last.nameAt! - 200), last.nameAt))![0];
  const colon = /"(\s*:\s*)$/.exec(text.slice(last.nameAt, last.start))?.[1] ?? ': ';
  return { start: last.end, end: last.end, text: `,${space}${JSON.stringify(key)}${colon}${value}` };
}

/** Before the map's first field, since only that is sure to be its own, and not one that an alias has brought. */
function addedToYaml(text: string, { start }: Node, key: string, value: string): Splice {
  const field = `${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${value}`;
  if (text[start] === '{') return { start: start + 1, end: start + 1, text: `${field}, ` };
  const indent = start - text.lastIndexOf('\n', start) - 1;
  return {
    start,
    end: start,
    text: `${field}${text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n'}${' '.repeat(indent)}`,
  };
}

/** What a column's name leads to in an item. Without a `node`, `key` is what `parent` lacks. */
interface Field {
  parent: Node;
  key: string;
  node?: Node;
  sharedAt?: number;
}

/** Row 0 is the header, so that rows are numbered as items are. */
export async function openObjects(
  path: string,
  text: string,
  format: 'json' | 'yaml',
  names: readonly string[],
  options: SheetOptions,
): Promise<Sheet> {
  const roots = (await READERS[format]()).read(path, text);
  if (roots.length === 0) throw new Error(`${path} is empty.`);
  const table = tableIn(
    path,
    roots.length === 1 ? roots[0] : group(0, { isList: true, children: roots }),
    names,
    options,
  );
  const { items, node: holder } = table;
  const unfit = (['skip', 'transposed', ...(holder.isList ? ['comment' as const] : [])] as const).find(
    (option) => options[option],
  );
  if (unfit)
    throw new Error(
      `${path} is ${format.toUpperCase()}, which has no rows under a header. Leave the option ${unfit} out.`,
    );
  const name = table.path.length > 0 ? `${path}, list "${titleOf(table)}"` : path;
  const lineOf = (row: number): number => lineAt(text, items[row - 1].nameAt ?? items[row - 1].start);
  const other = items.findIndex(({ children, isList }) => !children || isList) + 1;
  if (other) throw new Error(`${name}, item ${other} (from line ${lineOf(other)}) is no object.`);
  if (names.length * items.length > MOST_CELLS)
    throw new Error(`${name} spans more than the limit of ${count(MOST_CELLS)} cells.`);

  /** The keys of which some item has two spellings. Those are two fields, and only the exact one counts. */
  const exact = new Set<string>();

  function fieldIn(parent: Node, wanted: string, row: number, sharedAt = parent.sharedAt): Field {
    for (const [key, rest] of splitsOf(wanted)) {
      const alike = childrenAt(parent, key);
      const isSplit = alike.some((one) => one.name !== alike[0].name);
      if (isSplit && !alike.some((one) => one.name === key))
        throw new Error(`${name} has both "${alike[0].name}" and "${alike.at(-1)!.name}". Name one exactly.`);
      if (isSplit) exact.add(key);
      const [node, twin] = exact.has(key) && !parent.isList ? alike.filter((one) => one.name === key) : alike;
      if (twin) throw new Error(`${name}, item ${row} (from line ${lineOf(row)}) has "${node.name}" twice.`);
      if (node && rest === undefined) return { parent, key, node, sharedAt: sharedAt ?? node.sharedAt };
      if (node?.children) return fieldIn(node, rest!, row, sharedAt);
    }
    return { parent, key: wanted, sharedAt: sharedAt ?? parent.mergedAt };
  }
  const fieldAt = (row: number, column: number): Field =>
    fieldIn(items[row - 1], names[column], row, table.sharedAt ?? items[row - 1].sharedAt);

  const body = items.map((_, i) => i + 1);
  /** For each column, a field of it in some item, or none where the column is the items' keys. */
  const models = names.map((wanted, column) => {
    const model = body.map((row) => fieldAt(row, column)).find(({ node }) => node);
    if (model || items.length === 0 || isKeyColumn(table, wanted)) return model;
    const known = items.flatMap(({ children }) =>
      children!.flatMap(({ name, children, isList }) =>
        children && !isList ? children.map((inner) => `${name}.${inner.name}`) : name!,
      ),
    );
    const advice = holder.isList ? '' : " The items' own keys are the column 'name', 'id' or 'key'.";
    throw new Error(`${name} has no item with "${wanted}". ${suggest(wanted, [...new Set(known)])}${advice}`);
  });

  function cellAt(row: number, column: number): Value {
    if (!models[column]) return items[row - 1].name!;
    const { node } = fieldAt(row, column);
    const digits = typeof node?.value === 'number' ? text.slice(node.start, node.end) : '';
    return node?.children ? NESTED : isLongId(digits) ? digits : (node?.value ?? null);
  }

  function spliceOf({ row, column, value }: Edit): Splice {
    const refuse = (why: string): never => {
      throw new Error(`${name}, "${names[column]}" of item ${row} ${why}.`);
    };
    const model = models[column] ?? refuse("is the item's key, which cannot be changed");
    const { parent, key, node, sharedAt } = fieldAt(row, column);
    if (sharedAt !== undefined) refuse(sharedText(text, sharedAt));
    if (node?.children) refuse(`holds an ${node.isList ? 'array' : 'object'}, which one value would destroy`);
    const old = node ? text.slice(node.start, node.end) : '';
    const spelling = spelled(value, old, format === 'yaml');
    if (!node && (parent.isList || key !== model.key)) refuse('cannot be added, since what would hold it is missing');
    if (!node) return (format === 'json' ? addedToJson : addedToYaml)(text, parent, model.node!.name!, spelling);
    if (old.includes('\n')) refuse('holds a text of several lines');
    // In YAML, a value that is left out stands at the end of its key.
    const start = old
      ? node.start
      : node.start + (/^[ \t]*:/.exec(text.slice(node.start, node.start + 200))?.[0].length ?? refuse('has no colon'));
    return { start, end: old ? node.end : start, text: old ? spelling : ` ${spelling}` };
  }

  const headings = names.map((wanted, i) => (models[i]?.key === wanted ? (models[i].node!.name ?? wanted) : wanted));
  return {
    name,
    rows: [headings, ...body.map((row) => names.map((_, column) => cellAt(row, column)))],
    header: { top: 0, row: 0, columns: [...names.keys()], headings },
    body,
    options,
    lineOf,
    numeralAt:
      format === 'json'
        ? undefined
        : (row, column) => {
            const { start, end } = fieldAt(row, column).node!;
            return text.slice(start, end);
          },
    edited(edits) {
      const splices = edits.map(spliceOf);
      // Several fields may be new in an object that had none.
      const isParted = ({ start, end }: Splice, i: number): boolean =>
        format === 'json' && start === end && text[start - 1] === '{' && splices[i - 1]?.start === start;
      return spliced(
        text,
        splices.map((one, i) => (isParted(one, i) ? { ...one, text: `, ${one.text}` } : one)),
      );
    },
  };
}
