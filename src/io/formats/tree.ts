// What the readers of JSON, YAML, TOML, XML and INI all give: a tree whose values know where they stand in the text.
import { lineAt } from '../../host/files.ts';

export interface Node {
  /** Its key, or an element's or a section's name. The items of a list have none. */
  name?: string;
  /** Where its key starts, in JSON and YAML. */
  nameAt?: number;
  /** A value's characters, with its quotes. Of a list or a map, only where it starts. */
  start: number;
  end: number;
  /** Undefined for a list or a map. An XML element may have both this and children. */
  value?: string | number | boolean | null;
  children?: Node[];
  isList?: boolean;
  /** It is one of a kind that may stand several times under one name, such as an XML element. */
  mayRepeat?: boolean;
  /** The fields in the heading of a Godot section. They pick the section, and are no values of it. */
  heading?: Node[];
  /** In YAML: where an alias makes it, with all that it holds, a part of another place too. */
  sharedAt?: number;
  /** In YAML: where an alias takes this map's fields, and so would take a new one. */
  mergedAt?: number;
}

/** Gives a root for each document. `path` is for messages. */
export type Reader = (path: string, text: string) => Node[];

/** The place of every value is kept, which takes some thirty times the file's size. */
export const MOST_TREE_BYTES = 30_000_000;
export const DEEPEST = 200;

export const group = (start: number, more: Partial<Node> = {}): Node => ({ start, end: start, children: [], ...more });

export const malformed = (path: string, format: string, cause: string, line: number): Error =>
  new Error(`${path} is not ${format}: ${cause} on line ${line}.`);

export const tooDeep = (path: string, cause?: unknown): Error =>
  new Error(`${path} has lists or objects too deep within each other to be read.`, { cause });

/** Completes a sentence about a value that has a `sharedAt`. */
export const sharedText = (text: string, at: number): string =>
  `is shared with another place, through an anchor and its alias on line ${lineAt(text, at)}, so a change would alter both. Give it a value of its own`;

/** A file in the middle of a merge holds both sides' numbers. */
export function refuseConflict(path: string, text: string): void {
  const conflict = /^<{7} /m.exec(text);
  if (conflict) throw new Error(`${path} has a git conflict marker on line ${lineAt(text, conflict.index)}.`);
}
