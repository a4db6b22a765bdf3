// The cells and the local files that they import, as one module. Packages stay outside it.
import type { BuildFailure, BuildResult } from 'esbuild-wasm';
import type { Cell } from '../../notebook/cell.ts';
import { joinCells, placeInCells } from '../../notebook/module.ts';
import { BRIDGE, BUNDLE, ENTRY, type Program } from '../program.ts';
import { CompileError, faultAt, type Compiler } from './esbuild.ts';
import { filesPlugin, type Found } from './files-plugin.ts';
import { activeFiles, activePackages, bareImports, dependenciesOf, reachedBy } from './imports.ts';
import { codeCellOf, type Outline } from './outline.ts';

const nothingFound = (): Found => ({ inputs: {}, absent: [], externals: [] });

function build(
  compiler: Compiler,
  source: string,
  folder: string,
  found: Found,
): Promise<BuildResult<{ write: false; metafile: true }>> {
  return compiler.build({
    stdin: { contents: `${source}export {};`, loader: 'ts', sourcefile: ENTRY },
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
    plugins: [filesPlugin(folder, found)],
  });
}

export async function bundleOf(
  compiler: Compiler,
  cells: readonly Cell[],
  outlines: readonly Outline[],
  folder: string,
): Promise<Program> {
  const joined = joinCells(cells, (cell) => `;${BRIDGE}.enter(${cell});`);
  const found = nothingFound();
  try {
    const { outputFiles, metafile } = await build(compiler, joined.source, folder, found);
    const text = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))!.text;
    const imports: string[] = [];
    const reached = outlines.map(
      (one) => (imports.push(...one.imports), reachedBy(metafile, imports, found.externals)),
    );
    const hasLaterFiles = reached.some(({ files }) => files.length > reached[0].files.length);
    const bare = hasLaterFiles && (await build(compiler, bareImports(metafile), folder, nothingFound()));
    const active = {
      files: bare ? activeFiles(bare.metafile) : [],
      packages: activePackages(metafile, found.externals, folder),
    };
    return {
      ...found,
      starts: joined.starts,
      bundle: `${text('.js')}\n//# sourceURL=${BUNDLE}`,
      sourceMap: text('.map').replaceAll('"local:', '"'),
      cells: outlines.map((outline, i) => ({
        ...codeCellOf(outline),
        looseCode: outline.looseCode,
        ...dependenciesOf(reached[i], active),
      })),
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
