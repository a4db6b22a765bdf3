// Finds and loads a notebook's local files for the compiler, which has no file system of its own.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Loader, Plugin } from 'esbuild-wasm';
import { fingerprintOf, statsOf } from '../../records/fingerprint.ts';
import { BRIDGE, ENTRY, type Program } from '../program.ts';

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

export type Found = Pick<Program, 'inputs' | 'absent' | 'externals'>;

function guessesFor(path: string): string[] {
  const endings = ['', '.ts', '.js', '.json', '/index.ts', '/index.js'];
  return [...endings.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, '.$1ts')];
}

/** Files are known by their path from the notebook. It fills `program` as it goes. */
export function filesPlugin(folder: string, program: Found): Plugin {
  const fromNotebook = (path: string): string => relative(folder, path).replaceAll(sep, '/');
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
        const guesses = guessesFor(resolve(folder, dirname(from), path));
        const found = guesses.findIndex((guess) => statsOf(guess)?.isFile());
        if (found < 0) return { errors: [{ text: `Cannot find the file "${path}".` }] };
        program.absent.push(...guesses.slice(0, found).map(fromNotebook));
        return { path: fromNotebook(guesses[found]), namespace: 'local' };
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
        program.inputs[path] = fingerprintOf(resolve(folder, path));
        const text = new TextDecoder().decode(readFileSync(resolve(folder, path)));
        return { loader, contents: text.replaceAll('\r\n', '\n') };
      });
    },
  };
}
