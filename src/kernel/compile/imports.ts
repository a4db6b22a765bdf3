// Which files and packages a cell's calls may depend on. Those are its own imports and the earlier cells'. But a module
// loads all its imports first, so they are also any later import that could change something as it loads.
import { dirname } from 'node:path';
import type { Metafile } from 'esbuild-wasm';
import { shortHash } from '../../records/fingerprint.ts';
import { manifestOf, packageKey } from '../../records/packages.ts';
import { ENTRY, type ProgramCell } from '../program.ts';
import type { Findings } from './findings.ts';
import type { Outline } from './outline.ts';
import { isInstalled, packageNameOf } from './resolve.ts';

type Import = Metafile['inputs'][string]['imports'][number];

const LOCAL = 'local:';

/** The compiler names a file twice if only one of its imports says `with { type: 'json' }`. */
const fileOf = (name: string): string => name.slice(LOCAL.length).replace(/ with \{.*\}$/, '');

export interface Reached {
  files: string[];
  packages: string[];
  /** Each import of a local file: who imports what, and where that led. */
  links: string[][];
}

const writtenOf = ({ path, original }: Import, { externals }: Findings): string =>
  externals.find(({ placeholder }) => placeholder === path)?.written ?? original ?? path;

/** In a monorepo, a file may find another copy of a package than the notebook would. Its key then says from where. */
function keyOf(name: string, importer: string, found: Findings): string {
  const [theirs, ours] = [dirname(found.fullPath(importer)), found.folder].map((from) => manifestOf(name, from)?.path);
  if (theirs === undefined || theirs === ours) return name;
  return packageKey(name, found.fromNotebook(theirs).replace(/\/?node_modules\/.*/, '') || '.');
}

function packageOf({ path }: Pick<Import, 'path'>, found: Findings): string[] {
  const external = found.externals.find(({ placeholder }) => placeholder === path);
  const isPackage = external && !/^[./]|^\w+:/.test(external.specifier);
  return isPackage ? [keyOf(packageNameOf(external.specifier), external.importer, found)] : [];
}

/** Every file and package that these imports of the notebook lead to. */
function reachedBy({ inputs }: Metafile, wanted: readonly Import[], found: Findings): Reached {
  const [files, packages] = [new Set<string>(), new Set<string>()];
  const links: string[][] = [];
  const follow = (importer: string, imports: readonly Import[]): void => {
    for (const one of imports) {
      for (const name of packageOf(one, found)) packages.add(name);
      if (one.external || !one.path.startsWith(LOCAL)) continue;
      links.push([importer, one.original ?? '', one.path]);
      if (files.has(one.path)) continue;
      files.add(one.path);
      follow(one.path, inputs[one.path].imports);
    }
  };
  follow(ENTRY, wanted);
  return { files: [...files].map(fileOf), packages: [...packages], links };
}

/** For each cell, with those above it. What no cell imports by name belongs to the first that loads in another way. */
export function reachedByCells(whole: Metafile, outlines: readonly Outline[], found: Findings): Reached[] {
  const homeOf = (one: Import): number =>
    outlines.findIndex(({ imports, loadsOthers }) =>
      one.kind !== 'import-statement' && loadsOthers ? true : imports.includes(writtenOf(one, found)),
    );
  const { imports } = whole.inputs[ENTRY];
  const homes = imports.map(homeOf);
  return outlines.map((_, cell) =>
    reachedBy(
      whole,
      imports.filter((_, i) => homes[i] <= cell),
      found,
    ),
  );
}

/** A module that imports all that the notebook does and uses none of it. What is left of its bundle acts on loading. */
export const bareImports = ({ inputs }: Metafile): string =>
  inputs[ENTRY].imports
    .filter(({ path, kind }) => kind === 'import-statement' && path.startsWith(LOCAL))
    .map(({ original }) => `import ${JSON.stringify(original)};`)
    .join('\n');

const outputOf = ({ outputs }: Metafile): Metafile['outputs'][string] =>
  Object.entries(outputs).find(([name]) => name.endsWith('.js'))![1];

/**
 * The files that have code left in the bundle of `bareImports`, in the order in which they load, and then all that
 * they import: an enum or a re-export leaves no code, and still decides what they do.
 */
export function activeFiles(bare: Metafile): string[] {
  const left = Object.entries(outputOf(bare).inputs).filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const active = new Set(left.map(([path]) => path).filter((path) => path.startsWith(LOCAL)));
  for (const importer of active)
    for (const { path } of bare.inputs[importer].imports) if (path.startsWith(LOCAL)) active.add(path);
  return [...active].map(fileOf);
}

/** The packages that load with the bundle and do not declare `"sideEffects": false`. */
export const activePackages = (whole: Metafile, found: Findings): string[] =>
  outputOf(whole)
    .imports.filter(({ kind }) => kind === 'import-statement')
    .flatMap((one) => packageOf(one, found))
    .filter((name) => !manifestOf(name, found.folder)?.isPure);

export function dependenciesOf(
  own: Reached,
  active: Pick<Reached, 'files' | 'packages'>,
  found: Findings,
): Pick<ProgramCell, 'files' | 'packages' | 'links'> {
  const later = {
    files: active.files.filter((path) => !own.files.includes(path)),
    packages: [...new Set(active.packages)].filter((name) => !own.packages.includes(name)),
  };
  const files = [...own.files, ...later.files];
  const settings = [...new Set([ENTRY, ...files].flatMap((file) => [...(found.settings.get(file) ?? [])]))].sort();
  // Where a tsconfig.json extends a package's, records go by that package's version.
  const extended = settings.filter(isInstalled).map((path) => packageNameOf(path.split('node_modules/').at(-1)!));
  return {
    files: [...new Set([...files, ...settings.filter((path) => !isInstalled(path))])].sort(),
    packages: [...new Set([...own.packages, ...later.packages, ...extended])].sort(),
    links: shortHash([own.links, later, settings.map((path) => found.inputs[path])]),
  };
}
