// Follows a place's steps through a file's tree.
import { lineAt } from '../../host/files.ts';
import { count, listed, quote, suggest } from '../../input/messages.ts';
import { readNumeral } from '../../input/numerals.ts';
import { sharedText, type Node } from '../formats/tree.ts';

/** A key, an element's or section's name, an index, or the fields (in XML: attributes or child texts) that pick exactly one item. */
export type Step = string | number | Record<string, string | number | boolean>;

/** Its message follows the name of the file. */
export class NotFound extends Error {}

type Field = string | number | boolean;

/** A field is compared in the sort in which the step gives it, so 1 finds "1.0" and true finds "True". */
function keyOf({ value }: Node, like: Field): string {
  const text = value === undefined ? undefined : String(value);
  if (typeof like === 'number') return String(readNumeral(text ?? ''));
  return JSON.stringify(typeof like === 'boolean' ? text?.toLowerCase() : text);
}

function groupBy(nodes: readonly Node[], keysOf: (node: Node) => string[]): Map<string, Node[]> {
  const groups = new Map<string, Node[]>();
  for (const node of nodes)
    for (const key of new Set(keysOf(node))) (groups.get(key) ?? groups.set(key, []).get(key)!).push(node);
  return groups;
}

export const linesOf = (text: string, starts: readonly number[]): string => {
  const lines = [...new Set(starts.slice(0, 4).map((start) => String(lineAt(text, start))))];
  return `${lines.length > 1 ? 'lines' : 'line'} ${listed(starts.length > 4 ? [...lines, 'more'] : lines, 5)}`;
};

/**
 * Gives a function that finds the one value at some steps. It keeps an index of every level that it has been to, so that
 * many places in one long list cost no more than the list. With `ignoresCase`, a name may differ in that alone.
 */
export function stepFinder(roots: Node[], text: string, ignoresCase: boolean): (steps: readonly Step[]) => Node {
  const memory = new Map<object, Map<string, unknown>>();
  function once<T>(owner: object, what: string, make: () => T): T {
    const known = memory.get(owner) ?? memory.set(owner, new Map()).get(owner)!;
    return (known.has(what) ? known.get(what) : known.set(what, make()).get(what)) as T;
  }
  const alone = (node: Node): Node[] => once(node, 'alone', () => [node]);
  const childrenOf = (nodes: Node[]): Node[] =>
    nodes.length === 1
      ? (nodes[0].children ?? [])
      : once(nodes, 'children', () => nodes.flatMap(({ children }) => children ?? []));

  function named(nodes: Node[], name: string): Node[] {
    const by = (what: string, spell: (name: string) => string): Node[] | undefined =>
      once(nodes, what, () =>
        groupBy(childrenOf(nodes), (node) => (node.name === undefined ? [] : [spell(node.name)])),
      ).get(spell(name));
    return by('names', String) ?? (ignoresCase ? by('lower', (one) => one.toLowerCase()) : undefined) ?? [];
  }

  const fieldsOf = ({ children = [], heading = [] }: Node, name: string): Node[] =>
    [...heading, ...children].filter((field) => field.name === name && field.value !== undefined);

  function picked(items: Node[], fields: [string, Field][]): Node[] {
    const keysOf = (item: Node): string[] =>
      fields.reduce(
        (keys, [name, like]) =>
          fieldsOf(item, name)
            .slice(0, 100)
            .flatMap((field) => keys.slice(0, 100).map((key) => `${key} ${keyOf(field, like)}`)),
        [''],
      );
    const sorts = JSON.stringify(fields.map(([name, like]) => [name, typeof like]));
    const wanted = fields.map(([, value]) => ` ${keyOf({ start: 0, end: 0, value }, value)}`).join('');
    return once(items, sorts, () => groupBy(items, keysOf)).get(wanted) ?? [];
  }

  return (steps) => {
    let nodes = roots;
    /** The nodes are all that have one name, and the next step may choose among them. */
    let isChoice = roots.length > 1;
    for (const [i, step] of steps.entries()) {
      const where = (): string =>
        i === 0
          ? 'at its top'
          : `in ${quote(steps.slice(0, i), 200)} (${linesOf(
              text,
              nodes.map(({ start }) => start),
            )})`;
      const [own, children] = [isChoice ? nodes : [], childrenOf(nodes)];
      const isList = !isChoice && (nodes[0]?.isList || nodes[0]?.mayRepeat);
      const remark = (): string =>
        children.length === 0 && nodes[0]?.value !== undefined ? `It holds only ${quote(nodes[0].value, 80)}.` : '';
      if (typeof step === 'object') {
        const fields = Object.entries(step);
        const found =
          [own, children]
            .map((items) => (items.length > 0 ? picked(items, fields) : []))
            .find(({ length }) => length > 0) ?? [];
        if (found.length > 1)
          throw new NotFound(
            `has ${count(found.length)} items with ${quote(step, 200)}, on ${linesOf(
              text,
              found.map(({ start }) => start),
            )}. Add a field that tells them apart.`,
          );
        if (found.length === 0) {
          const [name, wanted] = fields[0];
          const known = [
            ...new Set([...own, ...children].flatMap((item) => fieldsOf(item, name).map(({ value }) => String(value)))),
          ];
          const advice =
            known.length === 0
              ? `None has "${name}".`
              : known.includes(String(wanted))
                ? ''
                : suggest(String(wanted), known);
          throw new NotFound(`has no item with ${quote(step, 200)} ${where()}. ${remark() || advice}`.trim());
        }
        nodes = alone(found[0]);
      } else if (typeof step === 'number' && (isChoice || isList)) {
        const items = isChoice ? nodes : nodes[0].isList ? children : children.filter(({ mayRepeat }) => mayRepeat);
        if (!items[step])
          throw new NotFound(
            `has no item ${step} ${where()}. Items count from 0, and there ${items.length === 1 ? 'is' : 'are'} ${count(items.length)}.`,
          );
        nodes = alone(items[step]);
      } else {
        const found = named(nodes, String(step));
        const names = (): string[] => [...new Set(children.flatMap(({ name }) => name ?? []))];
        const advice = (): string =>
          nodes[0]?.isList
            ? `That is a list: pick an item by its index, or by its fields, as with { name: ${quote(step)} }.`
            : suggest(String(step), names());
        if (found.length === 0) throw new NotFound(`has no ${quote(step, 80)} ${where()}. ${remark() || advice()}`);
        nodes = found;
      }
      isChoice = typeof step === 'string' && (nodes.length > 1 || nodes[0].mayRepeat === true);
      const shared = once(nodes, 'shared', () => nodes.find(({ sharedAt }) => sharedAt !== undefined));
      if (shared)
        throw new NotFound(`has ${quote(steps.slice(0, i + 1), 200)}, but that ${sharedText(text, shared.sharedAt!)}.`);
    }
    if (nodes.length > 1)
      throw new NotFound(
        `has ${quote(steps, 200)} ${count(nodes.length)} times, on ${linesOf(
          text,
          nodes.map(({ start }) => start),
        )}. Add a step that picks one: an index, or fields such as { name: 'Ogre' }.`,
      );
    return nodes[0];
  };
}
