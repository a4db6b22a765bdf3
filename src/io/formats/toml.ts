// Reads TOML.
import { parseDocument, type TomlDocument } from '@decimalturn/toml-patch';
import { messageOf } from '../../input/messages.ts';
import { group, malformed, tooDeep, type Node, type Reader } from './tree.ts';

/** As much of the parser's nodes as is used here. It does not export their types. */
interface Part {
  type: string;
  loc: Record<'start' | 'end', { line: number; column: number }>;
  key?: { value?: string[]; item?: { value: string[] } };
  value?: unknown;
  item?: Part;
  items?: Part[];
}

function parsed(path: string, text: string): TomlDocument {
  try {
    return parseDocument(text);
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(path, error);
    const cause = messageOf(error).split('\n').at(-1)!.slice(0, 200);
    const { line } = error as { line?: number };
    throw line ? malformed(path, 'TOML', cause, line) : new Error(`${path} is not TOML: ${cause}.`, { cause: error });
  }
}

export const read: Reader = (path, text) => {
  const lines = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetOf = ({ line, column }: Part['loc']['start']): number => lines[line - 1] + column;
  const groups = new Map<Node, Map<string, Node>>();

  /** The table at these keys, which is made if it is new. A list of tables stands for its last. */
  function tableAt(table: Node, keys: readonly string[], start: number, isList = false): Node {
    return keys.reduce((parent, name, i) => {
      const known = groups.get(parent) ?? groups.set(parent, new Map()).get(parent)!;
      const isWantedList = isList && i === keys.length - 1;
      if (!known.has(name))
        parent.children!.push(known.set(name, group(start, { name, isList: isWantedList })).get(name)!);
      const node = known.get(name)!;
      if (isWantedList) node.children!.push(group(start));
      return node.isList ? node.children!.at(-1)! : node;
    }, table);
  }

  function nodeOf({ type, loc, items, value }: Part): Node {
    const [start, end] = [offsetOf(loc.start), offsetOf(loc.end)];
    if (!items) return { start, end, value: type === 'String' ? (value as string) : text.slice(start, end) };
    const node = group(start, { isList: type === 'InlineArray' });
    for (const { item } of items) if (item) add(node, item);
    return node;
  }

  function add(table: Node, part: Part): void {
    const { type, key, loc, items, value } = part;
    if (type === 'Comment') return;
    if (!key) return void table.children!.push(nodeOf(part));
    const start = offsetOf(loc.start);
    if (key.item) {
      const own = tableAt(table, key.item.value, start, type === 'TableArray');
      return items!.forEach((item) => add(own, item));
    }
    const node = Object.assign(nodeOf(value as Part), { name: key.value!.at(-1) });
    tableAt(table, key.value!.slice(0, -1), start).children!.push(node);
  }

  const root = group(0);
  for (const part of parsed(path, text).cst) add(root, part as Part);
  return [root];
};
