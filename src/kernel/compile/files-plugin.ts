// Finds and loads a notebook's local files for the compiler, which has no file system of its own.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { extname, posix } from 'node:path';
import type { Loader, OnResolveArgs, OnResolveResult, Plugin, TransformFailure } from 'esbuild-wasm';
import { messageOf } from '../../input/messages.ts';
import { BRIDGE, ENTRY } from '../program.ts';
import type { Findings } from './findings.ts';
import { resolveImport } from './resolve.ts';
import type { Source } from './sources.ts';

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.tsx': 'tsx',
  '.js': 'js',
  '.mjs': 'js',
  '.cjs': 'js',
  '.jsx': 'jsx',
  '.json': 'json',
  '.txt': 'text',
};

/** The names that `ga-run` exports, set by the build. */
declare const EXPORTS: string[];

function unloadable(path: string): string {
  const advice = /\.(csv|tsv|xlsx)$/i.test(path)
    ? 'For a sheet, use readTable.'
    : 'Read data with readFileSync, and keep the rules in files that import no pictures, sounds or styles.';
  return `Cannot import "${path}": only TypeScript, JavaScript, JSON and .txt. ${advice}`;
}

function resolveFor(found: Findings, { path, importer, namespace, kind }: OnResolveArgs): OnResolveResult {
  if (path === 'ga-run' || path === 'ga-run/runtime') return { path: 'library', namespace: 'ga-run' };
  if (isBuiltin(path)) return { path, external: true };
  const [from, isRequire] = [namespace === 'local' ? importer : ENTRY, kind === 'require-call'];
  const resolved = resolveImport(path, { importer: found.fullPath(from), isRequire, found });
  if (resolved.file !== undefined && extname(resolved.file) !== '.node') {
    found.addSettings(found.fromNotebook(resolved.file), resolved.settings);
    return { path: found.fromNotebook(resolved.file), namespace: 'local' };
  }
  const specifier = resolved.file === undefined ? resolved.specifier : path;
  const placeholder = `ga-run-${kind}:${posix.dirname(from)}:${path}`;
  if (!found.externals.some((one) => one.placeholder === placeholder))
    found.externals.push({ placeholder, written: path, specifier, importer: from, kind });
  return { path: placeholder, external: true };
}

/** Files are known by their path from the notebook. */
export function filesPlugin(found: Findings, prepared: (source: Source, name: string) => Promise<Source>): Plugin {
  return {
    name: 'files',
    setup(build) {
      build.onResolve({ filter: /.*/ }, (asked) => {
        try {
          return resolveFor(found, asked);
        } catch (error) {
          return { errors: [{ text: messageOf(error) }] };
        }
      });
      build.onLoad({ filter: /.*/, namespace: 'ga-run' }, () => ({
        contents: `export const { ${EXPORTS.join(', ')} } = ${BRIDGE}.library;`,
      }));
      build.onLoad({ filter: /.*/, namespace: 'local' }, async ({ path }) => {
        const loader = LOADERS[extname(path)];
        if (!loader) return { errors: [{ text: unloadable(path) }] };
        found.addInput(found.fullPath(path));
        const text = new TextDecoder().decode(readFileSync(found.placeToRead(found.fullPath(path))));
        return prepared({ loader, contents: text.replaceAll('\r\n', '\n') }, path).then(
          (source) => ({ loader: source.loader, contents: source.contents }),
          (error: unknown) => ({ errors: (error as TransformFailure).errors ?? [{ text: messageOf(error) }] }),
        );
      });
    },
  };
}
