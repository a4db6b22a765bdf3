// Some of a folder's files, chosen by globs. A selection is written as a path, `game/<**/*.gd|!logs>`, so that records
// and caches hold it like any other input.
import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { braceExpand, Minimatch } from 'minimatch';
import { DEEPEST, INSTALLED, namesIn, statsOf } from './folders.ts';

export interface Selection {
  folder: string;
  /** Whether it takes this path from the folder, by its own name or by that of a folder above it. */
  has(path: string): boolean;
  /** Whether it may take anything within this subfolder. */
  reaches(path: string): boolean;
}

/** Braces are expanded before a selection is written. The platform is fixed so that every checkout has the same files. */
const matcherOf = (glob: string): Minimatch =>
  new Minimatch(glob, { dot: true, nobrace: true, noext: true, nocomment: true, nonegate: true, platform: 'linux' });

const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** The path and the folders above it. */
const lineageOf = (path: string): string[] =>
  withSlashes(path)
    .split('/')
    .map((_, i, names) => names.slice(0, i + 1).join('/'));

/** Undefined for an ordinary path. */
export function selectionAt(path: string): Selection | undefined {
  const [, folder, list] = /^(.*?[\\/])<(.+)>$/.exec(path) ?? [];
  if (folder === undefined || existsSync(path)) return undefined;
  const globs = withSlashes(list).split('|');
  const taken = globs.filter((glob) => !glob.startsWith('!')).map(matcherOf);
  const left = globs.filter((glob) => glob.startsWith('!')).map((glob) => matcherOf(glob.slice(1)));
  const covers = (matchers: readonly Minimatch[], inner: string): boolean =>
    lineageOf(inner).some((one) => matchers.some((matcher) => matcher.match(one)));
  const has = (inner: string): boolean => !covers(left, inner) && (taken.length === 0 || covers(taken, inner));
  return {
    folder: resolve(folder),
    has,
    reaches: (inner) =>
      has(inner) || (!covers(left, inner) && taken.some((matcher) => matcher.match(withSlashes(inner), true))),
  };
}

/** What it takes, in order, as paths from its folder: files, and whole folders of installed packages. */
export function* selected(selection: Selection, within = '', depth = 0): Generator<string> {
  for (const name of namesIn(join(selection.folder, within))) {
    const path = within ? `${within}/${name}` : name;
    const stats = statsOf(join(selection.folder, path));
    if (stats?.isFile() || INSTALLED.test(name)) yield* selection.has(path) ? [path] : [];
    else if (stats?.isDirectory() && depth < DEEPEST && selection.reaches(path))
      yield* selected(selection, path, depth + 1);
  }
}

/** Whether nothing is at the path, or in the selection. */
export function isEmptyInput(path: string): boolean {
  const selection = selectionAt(path);
  if (!existsSync(selection?.folder ?? path)) return true;
  return selection !== undefined && selected(selection).next().done === true;
}

const isGlob = (text: string): boolean => /[*?]|\[.+\]/.test(text);

/** What is left of a glob within the folder with these names. An empty list stands for all of that folder. */
function restsOf(glob: readonly string[], names: readonly string[]): (readonly string[])[] {
  if (glob.length === 0 || names.length === 0) return [glob];
  if (glob[0] === '**') return [...restsOf(glob, names.slice(1)), ...restsOf(glob.slice(1), names)];
  return glob[0] === names[0] || matcherOf(glob[0]).match(names[0]) ? restsOf(glob.slice(1), names.slice(1)) : [];
}

/**
 * Turns a list of files, folders, globs and `!exclusions` into paths: plain ones where an entry means a whole file or
 * folder, and selections otherwise. Gives each with the entry that it stands for.
 */
export function inputsNamed(entries: readonly string[], home: string): { entry: string; paths: string[] }[] {
  const exists = (entry: string): boolean => existsSync(resolve(home, entry));
  const isExclusion = (entry: string): boolean => entry.startsWith('!') && !exists(entry);
  const namesOf = (path: string): string[] => relative(home, resolve(home, path)).split(sep).filter(Boolean);
  const expanded = (entry: string): string[] => (exists(entry) ? [entry] : braceExpand(withSlashes(entry)));
  // As in a .gitignore, a name without a folder is left out wherever it is.
  const exclusions = entries
    .filter(isExclusion)
    .flatMap((entry) => expanded(entry.slice(1)))
    .map((glob) => [...(/\/./.test(glob) ? [] : ['**']), ...namesOf(glob)]);

  function pathsOf(entry: string): string[] {
    const names = namesOf(entry);
    const at = exists(entry) ? -1 : names.findIndex(isGlob);
    const [base, globs] = at < 0 ? [names, []] : [names.slice(0, at), [names.slice(at).join('/')]];
    const rests = exclusions.flatMap((glob) => restsOf(glob, base));
    if (rests.some((rest) => rest.every((name) => name === '**'))) return [];
    const isFolder = statsOf(resolve(home, ...base))?.isDirectory() ?? globs.length > 0;
    const list = [...globs, ...new Set(rests.map((rest) => `!${rest.join('/')}`))];
    return [list.length > 0 && isFolder ? join(...base, `<${list.join('|')}>`) : entry];
  }
  return entries
    .filter((entry) => !isExclusion(entry))
    .map((entry) => ({ entry, paths: expanded(entry).flatMap(pathsOf) }));
}
