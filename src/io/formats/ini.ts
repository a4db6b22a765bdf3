// Reads INI in its many dialects, and Godot's text resources, which are one. No library gives their values' positions.
import { group, type Node, type Reader } from './tree.ts';

const BLANK = /\s*/y;
const SPACES = /[ \t]*/y;
const LINE = /[^\r\n]*/y;
const COMMENT = /\/\*[^]*?(?:\*\/|$)|(?:[;#]|\/\/)[^\r\n]*/y;
/** In `10;20`, the semicolon parts a list and starts no comment. */
const LINE_END = /(?:[ \t]+[;#][^\r\n]*|[ \t]*(?:[;#](?![-.\d])|\/\/)[^\r\n]*|[ \t]*)(?=[\r\n]|$)/y;

/** Such as `[sub_resource type="Curve" id=1]`, up to its first field. */
const GODOT_SECTION = /\[(\w+) (?=\w+=)/y;
const SECTION = /\[([^\]\r\n]*)\][^\r\n]*/y;
/** Godot's keys may hold colons. */
const KEY = /([^=\r\n]*?)(?:=|:[ \t])|([^:\r\n]*):/y;

const TEXT = /[&^]?"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^'\r\n]*)'/y;
const WORD = /(?:[^\s,()[\]{}";#:=/]|\/(?!\/))*/y;
/** Such as `[`, `Vector2(` or `Array[int](`. */
const OPENING = /(?:\w+(\[[^\]\r\n]{1,200}\])?(?=\())?([([{])/y;
const CLOSINGS: Record<string, RegExp> = { '(': /\)/y, '[': /\]/y, '{': /\}/y };
const DEEPEST = 32;

export const read: Reader = (_, text) => {
  let at = 0;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  }

  /** A word, a text in quotes, or items in brackets. Undefined where those do not close. */
  function value(depth: number): Node | undefined {
    const [start, opening] = [at, take(OPENING)];
    if (!opening) {
      const [word, double, single] = take(TEXT) ?? take(WORD)!;
      return { name: undefined, start, end: at, value: double ?? single ?? word };
    }
    const [node, closing] = [group(start, { isList: true }), CLOSINGS[opening[2]]];
    for (let isParted = true; take(BLANK) && !take(closing); isParted = Boolean(take(/\s*,/y))) {
      let item = isParted && depth < DEEPEST ? value(depth + 1) : undefined;
      if (item && take(/[ \t]*[:=]\s*/y)) {
        const name = String(item.value);
        node.isList = false;
        item = value(depth + 1);
        if (item) item.name = name;
      }
      if (!item) return undefined;
      node.children!.push(item);
    }
    return opening[1] && node.children!.length === 1 ? node.children![0] : node;
  }

  /** One value, or several with commas between. What is neither is text up to the line's end. */
  function valueOfKey(): Node {
    const [start, items] = [at, [] as Node[]];
    for (let item; (item = value(0));) {
      items.push(item);
      const isParted = take(/[ \t]*,[ \t]*/y);
      if (take(LINE_END)) return items.length > 1 ? group(start, { isList: true, children: items }) : item;
      if (!isParted) break;
    }
    at = start;
    const line = take(LINE)![0]
      .split(/[ \t][;#]/)[0]
      .trimEnd();
    return { start, end: start + line.length, value: line };
  }

  function section(): Node | undefined {
    const [start, godot] = [at, take(GODOT_SECTION)];
    const heading: Node[] = [];
    for (let key; godot && (key = take(/\s*(\w+)=/y));) heading.push({ start, end: start, ...value(0), name: key[1] });
    if (godot) take(LINE);
    const name = (godot ?? take(SECTION))?.[1].trim();
    return name === undefined
      ? undefined
      : group(start, { name, mayRepeat: true, heading: godot ? heading : undefined });
  }

  const root = group(0);
  let current = root;
  while (take(BLANK) && at < text.length) {
    if (take(COMMENT)) continue;
    const next = section();
    const key = next ? undefined : take(KEY);
    if (next) root.children!.push((current = next));
    else if (!key) take(LINE);
    else {
      const name = (key[1] ?? key[2]).trim().replace(/^"(.*)"$/, '$1');
      take(SPACES);
      current.children!.push(Object.assign(valueOfKey(), { name }));
    }
  }
  return [root];
};
