// Looks nodes up by name and by fields. It keeps an index of each level, so many places in a long list cost little more than one.
import { readNumeral } from '../../input/numerals.ts';
import type { Node } from '../formats/tree.ts';

export type Field = string | number | boolean;

/** An item may have a field several times, and is found by each of so many mixes of them. */
const MOST_KEYS = 1000;
const PLAIN_LOOKS = 4;

/** A field is compared in the sort in which the step gives it, so 1 finds "1.0" and true finds "True". */
function keyOf(value: Node['value'], like: Field): string {
  if (typeof like === 'number') return String(readNumeral(String(value)));
  return typeof like === 'boolean' ? String(value).toLowerCase() : String(value);
}

export const valuesOf = ({ children = [], heading }: Node, name: string): Node['value'][] =>
  (heading?.length ? [...heading, ...children] : children)
    .filter((field) => field.name === name && field.value !== undefined)
    .map(({ value }) => value);

function groupBy(nodes: readonly Node[], keysOf: (node: Node) => string[]): Map<string, Node[]> {
  const groups = new Map<string, Node[]>();
  for (const node of nodes)
    for (const key of keysOf(node)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [node]);
      else if (group.at(-1) !== node) group.push(node);
    }
  return groups;
}

/** It knows a list of nodes by its identity, so go on with the lists that it gives. */
export class TreeIndex {
  private readonly memory = new Map<object, Map<string, unknown>>();

  private once<T>(owner: object, what: string, make: () => T): T {
    const known = this.memory.get(owner) ?? this.memory.set(owner, new Map()).get(owner)!;
    return (known.has(what) ? known.get(what) : known.set(what, make()).get(what)) as T;
  }

  /** The nodes with this key. An index costs as much as several looks through all of them, so the first few make none. */
  private withKey(nodes: Node[], what: string, keysOf: (node: Node) => string[], key: string): Node[] {
    const found = this.once(nodes, `found by ${what}`, () => new Map<string, Node[]>());
    if (!found.has(key) && found.size < PLAIN_LOOKS)
      found.set(
        key,
        nodes.filter((node) => keysOf(node).includes(key)),
      );
    return found.get(key) ?? this.once(nodes, what, () => groupBy(nodes, keysOf)).get(key) ?? [];
  }

  alone(node: Node): Node[] {
    return this.once(node, 'alone', () => [node]);
  }

  childrenOf(nodes: Node[]): Node[] {
    if (nodes.length === 1) return nodes[0].children ?? [];
    return this.once(nodes, 'children', () => nodes.flatMap(({ children }) => children ?? []));
  }

  /** The children of that name. With `ignoresCase`, those in another letter case if there are none. */
  named(nodes: Node[], name: string, ignoresCase: boolean): Node[] {
    const by = (what: string, spell: (name: string) => string): Node[] =>
      this.withKey(
        this.childrenOf(nodes),
        what,
        (node) => (node.name === undefined ? [] : [spell(node.name)]),
        spell(name),
      );
    const exact = by('names', String);
    return exact.length === 0 && ignoresCase ? by('lower', (one) => one.toLowerCase()) : exact;
  }

  /** The items that have all these fields. */
  having(items: Node[], fields: [name: string, value: Field][]): Node[] {
    if (items.length === 0) return [];
    const keysFrom = (item: Node, i: number): string[] => {
      const own = valuesOf(item, fields[i][0]).map((value) => keyOf(value, fields[i][1]));
      if (i === fields.length - 1) return own;
      const rests = keysFrom(item, i + 1).slice(0, MOST_KEYS);
      return own.slice(0, MOST_KEYS).flatMap((key) => rests.map((rest) => `${key}\0${rest}`));
    };
    const sorts = JSON.stringify(fields.map(([name, like]) => [name, typeof like]));
    const wanted = fields.map(([, value]) => keyOf(value, value)).join('\0');
    return this.withKey(items, sorts, (item) => keysFrom(item, 0), wanted);
  }

  sharedAt(nodes: Node[]): number | undefined {
    return this.once(nodes, 'shared', () => nodes.find(({ sharedAt }) => sharedAt !== undefined)?.sharedAt);
  }
}
