// The paths in a notebook's code that no longer lead to their files, once it has been moved to another folder.
import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';

export interface BrokenPath {
  /** Where it starts in the cell. */
  offset: number;
  was: string;
  now: string;
}

/** An import may leave out its file's ending, or write .js for .ts. */
const leadsAnywhere = (path: string): boolean =>
  [path, path.replace(/js(x?)$/, 'ts$1'), ...['.ts', '.tsx', '.js', '.json'].map((ending) => path + ending)].some(
    existsSync,
  );

/** Text in quotes that starts with ./ or ../, or ends as a file's name does. */
const PATHS = /(?<=(['"`]))(?:\.\.?\/[^'"`\n$]*|[\p{L}\p{N}_][^'"`\n$:]*\.[a-z]\w{0,5})(?=\1)/giu;

/** `follow` says where a file has gone that was moved at the same time. */
export function brokenPaths(code: string, from: string, to: string, follow: (path: string) => string): BrokenPath[] {
  return [...code.matchAll(PATHS)].flatMap(({ 0: was, index: offset }) => {
    const target = follow(resolve(from, was));
    // What a notebook saves goes beside it, wherever it is.
    const isSaved = /\bsave(Table)?\(\s*.$/.test(code.slice(Math.max(0, offset - 40), offset));
    if (isSaved || !leadsAnywhere(target) || resolve(to, was) === target) return [];
    const path = relative(to, target)
      .replaceAll(sep, '/')
      .replace(/(?<=.)$/, was.endsWith('/') ? '/' : '');
    return { offset, was, now: was.startsWith('.') && !/^\.\.(\/|$)/.test(path) ? `./${path}` : path };
  });
}
