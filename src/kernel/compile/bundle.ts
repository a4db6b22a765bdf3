// The cells and the local files that they import, as one module. Packages stay outside it.
import { dirname } from 'node:path';
import type { BuildFailure, BuildResult, Plugin } from 'esbuild-wasm';
import { messageOf } from '../../input/messages.ts';
import type { Cell } from '../../notebook/cell.ts';
import { joinCells, placeInCells } from '../../notebook/module.ts';
import { originIn } from '../fault.ts';
import { BRIDGE, BUNDLE, ENTRY, type Program } from '../program.ts';
import { CompileError, faultAt, TARGET, type Compiler } from './esbuild.ts';
import { filesPlugin } from './files-plugin.ts';
import { Findings } from './findings.ts';
import { activeFiles, activePackages, bareImports, dependenciesOf, reachedByCells } from './imports.ts';
import { codeCellOf, type Outline } from './outline.ts';
import { prepare, type Source } from './sources.ts';

function build(
  compiler: Compiler,
  { contents, loader }: Source,
  plugin: Plugin,
): Promise<BuildResult<{ write: false; metafile: true }>> {
  return compiler.build({
    stdin: { contents, loader, sourcefile: ENTRY },
    bundle: true,
    format: 'esm',
    platform: 'node',
    ...TARGET,
    // `**` becomes Math.pow, which the kernel replaces.
    supported: { ...TARGET.supported, 'exponent-operator': false, 'top-level-await': true },
    banner: { js: `const require = ${BRIDGE}.require;` },
    outfile: '/bundle.js',
    sourcemap: 'external',
    sourcesContent: false,
    write: false,
    metafile: true,
    logLevel: 'silent',
    plugins: [plugin],
  });
}

export async function bundleOf(
  compiler: Compiler,
  cells: readonly Cell[],
  outlines: readonly Outline[],
  notebook: string,
  copies?: ReadonlyMap<string, string>,
): Promise<Program> {
  const joined = joinCells(cells, (cell) => `;${BRIDGE}.enter(${cell});`);
  const found = new Findings(dirname(notebook), copies);
  const sources = new Map<string, Source>();
  async function prepared(source: Source, name: string): Promise<Source> {
    const file = name === ENTRY ? notebook : found.fullPath(name);
    if (!sources.has(name)) sources.set(name, await prepare(compiler, source, { file, name }, found));
    return sources.get(name)!;
  }
  const plugin = filesPlugin(found, prepared);
  try {
    const entry = await prepared({ contents: `${joined.source}export {};`, loader: 'ts' }, ENTRY);
    const { outputFiles, metafile } = await build(compiler, entry, plugin);
    const text = (ending: string): string => outputFiles.find((file) => file.path.endsWith(ending))!.text;
    const reached = reachedByCells(metafile, outlines, found);
    const hasLaterFiles = reached.some(({ files }) => files.length > reached[0].files.length);
    const bare = hasLaterFiles && (await build(compiler, { contents: bareImports(metafile), loader: 'ts' }, plugin));
    const active = { files: bare ? activeFiles(bare.metafile) : [], packages: activePackages(metafile, found) };
    return {
      inputs: found.inputs,
      looks: found.looks,
      externals: found.externals,
      starts: joined.starts,
      bundle: `${text('.js')}\n//# sourceURL=${BUNDLE}`,
      sourceMap: text('.map').replaceAll('"local:', '"'),
      cells: outlines.map((outline, i) => ({
        ...codeCellOf(outline),
        key: outline.key,
        sites: outline.sites,
        ...dependenciesOf(reached[i], active, found),
      })),
    };
  } catch (error) {
    const first = (error as BuildFailure).errors?.[0];
    const message = (first?.text ?? messageOf(error)).replace('"ga-run:library"', 'ga-run').replace('"local:', '"');
    const files = [
      ...Object.keys(found.inputs),
      ...found.looks.flatMap(({ path, aspect }) => (aspect === 'content' ? path : [])),
    ];
    if (!first?.location) throw new CompileError({ message, places: [] }, files);
    const file = first.location.file.replace('local:', '');
    const at = { line: first.location.line - 1, column: first.location.column };
    const map = sources.get(file)?.map;
    const { line, column } = (map && originIn(map)(at)) || at;
    throw faultAt(message, { ...(file === ENTRY ? placeInCells(joined, line) : { file, line }), column }, files);
  }
}
