// Which files and packages a cell's calls may depend on. Those are its own imports and the earlier cells'. But a module
// loads all its imports first, so they are also any later import that could change something as it loads.
import { isBuiltin } from 'node:module';
import type { Metafile } from 'esbuild-wasm';
import { shortHash } from '../../records/fingerprint.ts';
import { manifestOf } from '../../records/packages.ts';
import { ENTRY, type Program, type ProgramCell } from '../program.ts';

type Import = Metafile['inputs'][string]['imports'][number];

const LOCAL = 'local:';

export interface Reached {
  files: string[];
  packages: string[];
  /** Each import of a local file: who imports what, and where that led. */
  links: string[][];
}

const specifierOf = (path: string, externals: Program['externals']): string =>
  externals.find(({ placeholder }) => placeholder === path)?.specifier ?? path;

/** The compiler also lists an import that is never used as external, under its relative path. */
function packageOf({ path, external }: Pick<Import, 'path' | 'external'>, externals: Program['externals']): string[] {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifierOf(path, externals))?.[0];
  return name && external && !isBuiltin(path) && !/^[.<]/.test(path) && name !== 'ga-run' ? [name] : [];
}

/** Every file and package that these imports of the notebook lead to. */
export function reachedBy(
  { inputs }: Metafile,
  specifiers: readonly string[],
  externals: Program['externals'],
): Reached {
  const [files, packages] = [new Set<string>(), new Set<string>()];
  const links: string[][] = [];
  const follow = (importer: string, imports: readonly Import[]): void => {
    for (const one of imports) {
      for (const name of packageOf(one, externals)) packages.add(name);
      if (one.external || !one.path.startsWith(LOCAL)) continue;
      links.push([importer, one.original ?? '', one.path]);
      if (files.has(one.path)) continue;
      files.add(one.path);
      follow(one.path, inputs[one.path].imports);
    }
  };
  const isWanted = ({ path, original }: Import): boolean =>
    specifiers.includes(original ?? specifierOf(path, externals));
  follow(ENTRY, inputs[ENTRY].imports.filter(isWanted));
  return { files: [...files].map((path) => path.slice(LOCAL.length)), packages: [...packages], links };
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
  return [...active].map((path) => path.slice(LOCAL.length));
}

/** The packages that load with the bundle and do not declare `"sideEffects": false`. */
export const activePackages = (whole: Metafile, externals: Program['externals'], folder: string): string[] =>
  outputOf(whole)
    .imports.filter(({ kind }) => kind === 'import-statement')
    .flatMap((one) => packageOf(one, externals))
    .filter((name) => !manifestOf(name, folder)?.isPure);

export function dependenciesOf(
  own: Reached,
  active: Pick<Reached, 'files' | 'packages'>,
): Pick<ProgramCell, 'files' | 'packages' | 'links'> {
  const later = {
    files: active.files.filter((path) => !own.files.includes(path)),
    packages: [...new Set(active.packages)].filter((name) => !own.packages.includes(name)),
  };
  return {
    files: [...own.files, ...later.files].sort(),
    packages: [...own.packages, ...later.packages].sort(),
    links: shortHash([own.links, later]),
  };
}
