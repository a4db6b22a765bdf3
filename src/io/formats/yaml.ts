// Reads YAML, with its anchors, aliases and merges.
import {
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
  type ScalarEvent,
} from 'js-yaml';
import { lineAt } from '../../host/files.ts';
import { count } from '../../input/messages.ts';
import { readNumeral } from '../../input/numerals.ts';
import { DEEPEST, group, malformed, type Node, type Reader } from './tree.ts';
import { withValuesOnOneLine } from './yaml-lines.ts';

const MOST_MERGED = 10_000_000;

/** Unity heads each document with a tag that only the first has declared, and at times with a word that is no YAML. */
const UNITY_HEAD = /(?<=^---) !u!\d+ &-?\d+( stripped)?/gm;

function eventsOf(path: string, text: string): Event[] {
  function parsed(source: string, isJoined: boolean): Event[] {
    try {
      return parseEvents(source, { maxDepth: DEEPEST });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      if (isJoined || error.reason !== 'deficient indentation')
        throw malformed(path, 'YAML', error.reason, lineAt(text, error.mark?.position ?? 0));
    }
    // A text's value is read from the lines as they were.
    return parsed(withValuesOnOneLine(source), true).map((event) =>
      event.type === EVENT_ID.SCALAR ? { ...event, fast: false } : event,
    );
  }
  return parsed(
    text.replace(UNITY_HEAD, (head) => ' '.repeat(head.length)),
    false,
  );
}

/** A value that is left out has no characters, and stands at the end of its `key`. */
function scalarOf(text: string, event: ScalarEvent, key: Node | undefined): Node {
  const { valueStart: start, valueEnd: end, style } = event;
  if (start < 0) return { start: key?.end ?? 0, end: key?.end ?? 0, value: null };
  const value = getScalarValue(text, event);
  if (style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED)
    return { start: start - 1, end: end + 1, value };
  // A block of text takes in the line end before it, so that nothing replaces it as if it were one line.
  if (style !== SCALAR_STYLE.PLAIN) return { start: start - 1, end, value };
  return {
    name: undefined,
    nameAt: undefined,
    start,
    end,
    value: /^(~|null|Null|NULL)$/.test(value) ? null : (readNumeral(value) ?? value),
  };
}

interface Open {
  node: Node;
  /** In a map: the key whose value comes next. */
  key?: Node;
  /** The aliases under its `<<`. */
  merges: { source: Node; at: number }[];
  /** It is the list under a `<<`. */
  isMerged?: boolean;
}

export const read: Reader = (path, text) => {
  const [root, anchors] = [group(0, { isList: true }), new Map<string, Node>()];
  const open: Open[] = [{ node: root, merges: [] }];
  let merged = 0;

  const spelling = ({ start, end, value }: Node): string =>
    typeof value === 'string' ? value : text.slice(start, end);
  const isMerge = ({ key }: Open): boolean => key !== undefined && text.slice(key.start, key.end) === '<<';

  /** `at` is where the node is named: by an alias, or else where it starts. */
  function add(node: Node, at = node.start): void {
    const parent = open.at(-1)!;
    const { key } = parent;
    if (parent.isMerged) open.at(-2)!.merges.push({ source: node, at });
    else if (parent.node.isList) parent.node.children!.push(node);
    else if (!key) parent.key = node;
    else if (!isMerge(parent))
      parent.node.children!.push(Object.assign(node, { name: spelling(key), nameAt: key.start }));
    else if (!node.isList) parent.merges.push({ source: node, at });
    if (key) parent.key = undefined;
  }

  /** A map's own fields come before merged ones, and those of an earlier alias before those of a later one. */
  function close({ node, merges }: Open): void {
    const names = new Set(merges.length > 0 ? node.children!.map(({ name }) => name) : []);
    for (const { source, at } of merges) {
      if ((merged += source.children?.length ?? 0) > MOST_MERGED)
        throw new Error(`${path} merges more than the limit of ${count(MOST_MERGED)} fields through its aliases.`);
      const isAlias = at !== source.start;
      if (isAlias) source.mergedAt ??= at;
      for (const field of (source.children ?? []).filter(({ name }) => !names.has(name))) {
        if (isAlias) field.sharedAt ??= at;
        names.add(field.name);
        node.children!.push(field);
      }
    }
  }

  for (const event of eventsOf(path, text)) {
    const parent = open.at(-1)!;
    if (event.type === EVENT_ID.DOCUMENT) open.push({ node: root, merges: [] });
    else if (event.type === EVENT_ID.POP) close(open.pop()!);
    else if (event.type === EVENT_ID.ALIAS) {
      const [name, at] = [text.slice(event.anchorStart, event.anchorEnd), event.anchorStart];
      const source = anchors.get(name);
      if (!source) throw malformed(path, 'YAML', `the alias *${name} has no anchor`, lineAt(text, at));
      if (parent.isMerged || (isMerge(parent) && !source.isList)) add(source, at);
      else add({ ...Object.assign(source, { sharedAt: source.sharedAt ?? at }), name: undefined }, at);
    } else {
      const isList = event.type === EVENT_ID.SEQUENCE;
      const node = event.type === EVENT_ID.SCALAR ? scalarOf(text, event, parent.key) : group(event.start, { isList });
      const isMerged = isList && isMerge(parent);
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), node);
      add(node);
      if (node.children) open.push({ node, merges: [], isMerged });
    }
  }
  return root.children!;
};
