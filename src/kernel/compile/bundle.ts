// The cells and the local files that they import, as one module. Packages stay outside it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { BuildFailure, Loader, Metafile, Plugin } from 'esbuild-wasm';
import type { Cell } from '../../notebook/cell.ts';
import { joinCells, placeInCells } from '../../notebook/module.ts';
import { hashPath } from '../../records/inputs.ts';
import { BRIDGE, BUNDLE, ENTRY, type Program } from '../protocol.ts';
import { CompileError, faultAt, type Compiler } from './esbuild.ts';
import type { Outline } from './outline.ts';

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.js': 'js',
  '.mjs': 'js',
  '.cjs': 'js',
  '.json': 'json',
  '.txt': 'text',
};

/** The names that `ga-run` exports, set by the build. */
declare const EXPORTS: string[];

const packageOf = (specifier: string): string => /^(@[^/]+\/)?[^/]+/.exec(specifier)![0];

function findFile(path: string): string | undefined {
  const endings = ['', '.ts', '.js', '.json', '/index.ts', '/index.js'];
  const guesses = [...endings.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, '.$1ts')];
  return guesses.find((guess) => existsSync(guess) && statSync(guess).isFile());
}

/** The compiler has no file system of its own. Files are known by their path from the notebook. */
function files(folder: string, program: Pick<Program, 'inputs' | 'externals'>): Plugin {
  return {
    name: 'files',
    setup(build) {
      build.onResolve({ filter: /.*/ }, ({ path, importer, namespace, kind }) => {
        if (path === 'ga-run' || path === 'ga-run/runtime') return { path: 'library', namespace: 'ga-run' };
        const from = namespace === 'local' ? importer : ENTRY;
        if (!/^\.\.?(\/|$)/.test(path) && !isAbsolute(path)) {
          if (isBuiltin(path) || kind === 'require-call') return { path, external: true };
          const placeholder = `ga-run-package:${dirname(from)}:${path}`;
          program.externals.push({ placeholder, specifier: path, importer: from });
          return { path: placeholder, external: true };
        }
        const found = findFile(resolve(folder, dirname(from), path));
        if (!found) return { errors: [{ text: `Cannot find the file "${path}".` }] };
        return { path: relative(folder, found).replaceAll(sep, '/'), namespace: 'local' };
      });
      build.onLoad({ filter: /.*/, namespace: 'ga-run' }, () => ({
        contents: `export const { ${EXPORTS.join(', ')} } = ${BRIDGE}.library;`,
      }));
      build.onLoad({ filter: /.*/, namespace: 'local' }, ({ path }) => {
        const loader = LOADERS[extname(path)];
        if (!loader)
          return {
            errors: [
              {
                text: `Cannot import "${path}": only TypeScript, JavaScript, JSON and .txt. For a sheet, use readTable.`,
              },
            ],
          };
        program.inputs[path] = hashPath(resolve(folder, path));
        const text = new TextDecoder().decode(readFileSync(resolve(folder, path)));
        return { loader, contents: text.replaceAll('\r\n', '\n') };
      });
    },
  };
}

/** Every file and package that these imports of the notebook lead to. */
function closureOf(
  { inputs }: Metafile,
  specifiers: readonly string[],
  externals: Program['externals'],
): { files: string[]; packages: string[] } {
  const reached = new Set<string>();
  const packages = new Set<string>();
  const specifierOf = (path: string): string =>
    externals.find(({ placeholder }) => placeholder === path)?.specifier ?? path;
  const follow = (imports: Metafile['inputs'][string]['imports']): void => {
    for (const { path, external } of imports) {
      if (external && !isBuiltin(path) && !/^[.<]/.test(path)) packages.add(packageOf(specifierOf(path)));
      if (external || !path.startsWith('local:') || reached.has(path)) continue;
      reached.add(path);
      follow(inputs[path].imports);
    }
  };
  follow(inputs[ENTRY].imports.filter(({ path, original }) => specifiers.includes(original ?? specifierOf(path))));
  packages.delete('ga-run');
  return { files: [...reached].map((path) => path.slice('local:'.length)).sort(), packages: [...packages].sort() };
}

export async function bundleOf(
  compiler: Compiler,
  cells: readonly Cell[],
  outlines: readonly Outline[],
  folder: string,
): Promise<Program> {
  const joined = joinCells(cells, (cell) => `;${BRIDGE}.enter(${cell});`);
  const found: Pick<Program, 'inputs' | 'externals'> = { inputs: {}, externals: [] };
  try {
    const { outputFiles, metafile } = await compiler.build({
      stdin: { contents: `${joined.source}export {};`, loader: 'ts', sourcefile: ENTRY },
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: 'es2023',
      // `**` becomes Math.pow, which the kernel replaces.
      supported: { 'exponent-operator': false, 'top-level-await': true },
      define: { 'import.meta.url': `${BRIDGE}.url`, 'import.meta.dirname': `${BRIDGE}.folder` },
      banner: { js: `const require = ${BRIDGE}.require;` },
      outfile: '/bundle.js',
      sourcemap: 'external',
      sourcesContent: false,
      write: false,
      metafile: true,
      logLevel: 'silent',
      plugins: [files(folder, found)],
    });
    const text = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))!.text;
    const imports: string[] = [];
    return {
      ...found,
      starts: joined.starts,
      bundle: `${text('.js')}\n//# sourceURL=${BUNDLE}`,
      sourceMap: text('.map').replaceAll('"local:', '"'),
      cells: outlines.map(({ cell, title, code, looseCode, imports: own }) => {
        imports.push(...own);
        return { cell, title, code, looseCode, ...closureOf(metafile, imports, found.externals) };
      }),
    };
  } catch (error) {
    const first = (error as BuildFailure).errors?.[0];
    if (!first) throw error;
    const message = first.text.replace('"ga-run:library"', 'ga-run').replace('"local:', '"');
    if (!first.location) throw new CompileError({ message, places: [] });
    const { file, line, column } = first.location;
    throw faultAt(message, {
      ...(file === ENTRY ? placeInCells(joined, line - 1) : { file: file.replace('local:', ''), line: line - 1 }),
      column,
    });
  }
}
