// Reads TOML.
import { parseDocument } from '@decimalturn/toml-patch';
import { lineAt } from '../../host/files.ts';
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

/** The parser's nodes take ninety times the size of their text, so it is given about this much at a time. */
const PIECE = 100_000;

/** From `start` up to a table's heading. A piece that ends within a value does not parse, and a longer one is tried. */
function pieceAt(path: string, text: string, start: number): { parts: Part[]; end: number } {
  for (let size = PIECE; ; size *= 2) {
    const end = text.indexOf('\n[', start + size) + 1 || text.length;
    try {
      return { parts: parseDocument(text.slice(start, end)).cst as Part[], end };
    } catch (error) {
      if (error instanceof RangeError) throw tooDeep(path, error);
      if (end < text.length) continue;
      const cause = messageOf(error).split('\n').at(-1)!.slice(0, 200);
      throw malformed(path, 'TOML', cause, lineAt(text, start) - 1 + ((error as { line?: number }).line ?? 1));
    }
  }
}

export const read: Reader = (path, text) => {
  /** Where each line of the present piece starts. */
  let lines: number[] = [];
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

  function nodeOf({ type, loc, items, value }: Part, name?: string): Node {
    const [start, end] = [offsetOf(loc.start), offsetOf(loc.end)];
    if (!items) return { name, start, end, value: type === 'String' ? (value as string) : text.slice(start, end) };
    const node = group(start, { name, isList: type === 'InlineArray' });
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
    tableAt(table, key.value!.slice(0, -1), start).children!.push(nodeOf(value as Part, key.value!.at(-1)));
  }

  const root = group(0);
  for (let start = 0; start < text.length;) {
    const { parts, end } = pieceAt(path, text, start);
    lines = [start, ...Array.from(text.slice(start, end).matchAll(/\n/g), ({ index }) => start + index + 1)];
    for (const part of parts) add(root, part);
    start = end;
  }
  return [root];
};
