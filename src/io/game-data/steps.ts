// Follows a place's steps through a file's tree.
import { lineAt } from '../../host/files.ts';
import type { FoundPlace } from '../../host/places.ts';
import { count, listed, quote, suggest } from '../../input/messages.ts';
import { sharedText, type Node } from '../formats/tree.ts';
import type { Step } from './place.ts';
import { TreeIndex, valuesOf } from './tree-index.ts';

/** A number and its offset in the decoded text. */
export type Located = Pick<FoundPlace, 'text' | 'value' | 'mark'> & { start: number };

/** Its message follows the name of the file. */
export class NotFound extends Error {}

export function linesOf(text: string, found: readonly { start: number }[]): string {
  const lines = [...new Set(found.slice(0, 4).map(({ start }) => String(lineAt(text, start))))];
  return `${lines.length > 1 ? 'lines' : 'line'} ${listed(found.length > 4 ? [...lines, 'more'] : lines, 5)}`;
}

/** Where some steps have led. */
interface Reached {
  nodes: Node[];
  /** The nodes are all that have one name, and the next step may choose among them. */
  isChoice: boolean;
}

/** What would help, where a step finds nothing among these `children`. */
function adviceOn(step: Step, { nodes, isChoice }: Reached, children: Node[]): string {
  if (children.length === 0 && nodes[0]?.value !== undefined) return `It holds only ${quote(nodes[0].value, 80)}.`;
  if (typeof step === 'object') {
    const [[name, wanted]] = Object.entries(step);
    const known = new Set(
      [...(isChoice ? nodes : []), ...children].flatMap((item) => valuesOf(item, name).map(String)),
    );
    if (known.size === 0) return `None has "${name}".`;
    return known.has(String(wanted)) ? 'Check its other fields.' : suggest(String(wanted), [...known]);
  }
  if (nodes[0]?.isList)
    return `That is a list: pick an item by its index, or by its fields, as with { name: ${quote(step)} }.`;
  return suggest(String(step), [...new Set(children.flatMap(({ name }) => name ?? []))]);
}

/** Gives a function that finds the one value at some steps. With `ignoresCase`, a name may differ in that alone. */
export function stepFinder(roots: Node[], text: string, ignoresCase: boolean): (steps: readonly Step[]) => Node {
  const index = new TreeIndex();

  function take(step: Step, from: Reached, where: () => string): Node[] {
    const [{ nodes, isChoice }, children] = [from, index.childrenOf(from.nodes)];
    if (typeof step === 'object') {
      const own = isChoice ? index.having(nodes, Object.entries(step)) : [];
      const found = own.length > 0 ? own : index.having(children, Object.entries(step));
      if (found.length === 1) return index.alone(found[0]);
      if (found.length === 0)
        throw new NotFound(`has no item with ${quote(step, 200)} ${where()}. ${adviceOn(step, from, children)}`);
      throw new NotFound(
        `has ${count(found.length)} items with ${quote(step, 200)}, on ${linesOf(text, found)}. Add a field that tells them apart.`,
      );
    }
    if (typeof step === 'number' && (isChoice || nodes[0]?.isList || nodes[0]?.mayRepeat)) {
      const items = isChoice ? nodes : nodes[0].isList ? children : children.filter(({ mayRepeat }) => mayRepeat);
      if (items[step]) return index.alone(items[step]);
      throw new NotFound(
        `has no item ${step} ${where()}. Items count from 0, and there ${items.length === 1 ? 'is' : 'are'} ${count(items.length)}.`,
      );
    }
    const found = index.named(nodes, String(step), ignoresCase);
    if (found.length > 0) return found;
    throw new NotFound(`has no ${quote(step, 80)} ${where()}. ${adviceOn(step, from, children)}`);
  }

  return (steps) => {
    const { nodes } = steps.reduce<Reached>(
      (from, step, i) => {
        const where = (): string =>
          i === 0 ? 'at its top' : `in ${quote(steps.slice(0, i), 200)} (${linesOf(text, from.nodes)})`;
        const found = take(step, from, where);
        const sharedAt = index.sharedAt(found);
        if (sharedAt !== undefined)
          throw new NotFound(`has ${quote(steps.slice(0, i + 1), 200)}, but that ${sharedText(text, sharedAt)}.`);
        return {
          nodes: found,
          isChoice: typeof step === 'string' && (found.length > 1 || found[0].mayRepeat === true),
        };
      },
      { nodes: roots, isChoice: roots.length > 1 },
    );
    if (nodes.length === 1) return nodes[0];
    throw new NotFound(
      `has ${quote(steps, 200)} ${count(nodes.length)} times, on ${linesOf(text, nodes)}. Add a step that picks one: an index, or fields such as { name: 'Ogre' }.`,
    );
  };
}
