// Where an import leads: by its path, by a tsconfig's `paths`, by a package.json's `imports`, or to a package of the
// same repository. Other packages are left to Node.
import { readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import * as packageMaps from 'resolve.exports';
import { MISSING } from '../../records/fingerprint.ts';
import { repositoryOf } from '../../records/inputs.ts';
import type { Findings } from './findings.ts';

/** A file, with the files that led to it, or a package for Node to load. Paths are full. */
export type Resolved = { file: string; settings: string[] } | { file?: undefined; specifier: string };

export interface Asking {
  importer: string;
  isRequire: boolean;
  found: Findings;
}

const ENDINGS = ['', '.ts', '.js', '.json', '/index.ts', '/index.js', '.tsx', '.jsx', '/index.tsx', '/index.jsx'];

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

export const isInstalled = (path: string): boolean => path.split(/[\\/]/).includes('node_modules');

export const packageNameOf = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)![0];

export function fileAt(path: string, found: Findings): string | undefined {
  const sources = ['.$1ts', '.$1tsx'].map((ending) => path.replace(/\.([cm]?)jsx?$/, ending));
  return [...ENDINGS.map((ending) => path + ending), ...sources]
    .map((guess) => resolve(guess))
    .find((guess) => found.look(guess, 'exists') === 'file');
}

const foldersFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];

function manifestIn(home: string, found: Findings): packageMaps.Package | undefined {
  const path = join(home, 'package.json');
  if (found.look(path, 'content') === MISSING) return undefined;
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) as packageMaps.Package;
  } catch (error) {
    throw new Error(`Cannot read ${found.fromNotebook(path)}: ${(error as Error).message}`, { cause: error });
  }
}

/** `entry` is as the package's own maps have it, such as `.`, `./rules` or `#rules`. */
function inPackage(home: string, entry: string, asking: Asking): Resolved {
  const { found, importer, isRequire } = asking;
  const [manifest, path] = [manifestIn(home, found) ?? { name: basename(home) }, join(home, 'package.json')];
  const tsconfig = found.tsconfigOf(importer);
  const conditions = tsconfig?.options.customConditions;
  const mapped = packageMaps.resolve(manifest, entry, { require: isRequire, conditions });
  if (mapped && !isRelative(mapped[0])) return resolveImport(mapped[0], asking);
  const targets = mapped ?? (entry === '.' ? [manifest.main ?? '.', '.'] : [entry]);
  const file = targets.map((target) => fileAt(resolve(home, target), found)).find(Boolean);
  if (file) return { file, settings: [path, ...(conditions ? tsconfig!.files : [])] };
  throw new Error(
    `Cannot find ${found.fromNotebook(resolve(home, targets[0]))}, where ${found.fromNotebook(path)} leads. ` +
      'Build that package, or lead to its source with "paths" in tsconfig.json.',
  );
}

/** For a file that was moved up or down without the editor. */
function nearbyAdvice(specifier: string, { importer, found }: Asking): string {
  const bare = specifier.replace(/^(\.\.?\/)+/, '');
  const path = ['./', '../', '../../', '../../../']
    .map((up) => up + bare)
    .find((one) => fileAt(resolve(dirname(importer), one), found));
  return path && isRelative(specifier) ? ` If one of the two was moved, write "${path}".` : '';
}

/** Where the package really lies, if it is linked from within the repository, as those of a monorepo are. */
function workspaceOf(name: string, { importer, found }: Asking): string | undefined {
  const root = repositoryOf(found.folder);
  for (const folder of foldersFrom(dirname(importer))) {
    const home = found.look(join(folder, 'node_modules', name), 'link');
    if (home !== MISSING) return !isInstalled(home) && (!root || home.startsWith(root + sep)) ? home : undefined;
  }
  return undefined;
}

export function resolveImport(specifier: string, asking: Asking): Resolved {
  const { importer, found } = asking;
  if (isRelative(specifier) || isAbsolute(specifier)) {
    const file = fileAt(resolve(dirname(importer), specifier), found);
    if (file) return { file, settings: [] };
    const advice = specifier.includes('?')
      ? ' Only a bundler knows what follows the "?". Use readFileSync.'
      : nearbyAdvice(specifier, asking);
    throw new Error(`Cannot find the file "${specifier}".${advice}`);
  }

  const tsconfig = found.tsconfigOf(importer);
  const places = tsconfig?.placesOf(specifier).filter((place) => !isInstalled(found.fromNotebook(place))) ?? [];
  const file = places.map((place) => fileAt(place, found)).find((one) => one && !/\.d\.[cm]?ts$/.test(one));
  if (file) return { file, settings: tsconfig!.files };

  const name = packageNameOf(specifier);
  const entry = specifier.startsWith('#') ? specifier : `.${specifier.slice(name.length)}`;
  const own = foldersFrom(dirname(importer)).find((folder) => manifestIn(folder, found));
  const manifest = own === undefined ? undefined : manifestIn(own, found);
  const isOwn = specifier.startsWith('#') ? manifest?.imports : manifest?.exports && manifest.name === name;
  const home = isOwn ? own : workspaceOf(name, asking);
  if (home) return inPackage(home, entry, asking);
  if (/^(@\/|[~#$])/.test(specifier)) {
    const tried = places.length > 0 ? `There is no ${found.fromNotebook(places[0])}.` : undefined;
    throw new Error(`Cannot find "${specifier}". ${tried ?? 'If it is an alias, put it in "paths" in tsconfig.json.'}`);
  }
  return { specifier };
}
