// What the bundle leaves to Node: its packages, each bundled file's own place, and imports of computed paths.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, posix, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolve as resolveImport } from 'import-meta-resolve';
import { messageOf } from '../../input/messages.ts';
import type { External } from '../program.ts';
import { fromNotebook, unwatched } from './reads.ts';
import { folder, program } from './state.ts';

/** The files that a computed path may lead to, by each way to write them. */
type Bundled = Record<string, () => unknown>;

interface OwnPlace {
  meta: Pick<ImportMeta, 'url' | 'dirname' | 'filename' | 'resolve'>;
  __dirname: string;
  __filename: string;
  require: NodeJS.Require;
  importAmong(bundled: Bundled, specifier: unknown, options?: ImportCallOptions): Promise<unknown>;
  requireAmong(bundled: Bundled, specifier: string): unknown;
}

function among(bundled: Bundled, specifier: string): (() => unknown) | undefined {
  const path = posix.normalize(specifier);
  return specifier.startsWith('.') ? bundled[path.startsWith('../') ? path : `./${path}`] : undefined;
}

function refuseIfBundled(full: string): void {
  const path = fromNotebook(full);
  if (!Object.hasOwn(program.inputs, path) || !/\.[cm]?js$/.test(path)) return;
  throw new Error(
    `${path} is imported by name and by a computed path, so it would be loaded twice, each with a state of its own. ` +
      'Write out the start of that path, as in import(`./levels/${name}.js`).',
  );
}

/** Node imports neither a folder of a package nor a file without its ending. Bundlers and `require` take both. */
function urlFrom(specifier: string, importer: string, require: NodeJS.Require): string {
  const url = resolveImport(specifier, importer);
  const isPackage = url.startsWith('file:') && !/^[./]|^\w+:/.test(specifier);
  const isFile = (): boolean => statSync(fileURLToPath(url), { throwIfNoEntry: false })?.isFile() ?? false;
  return isPackage && !isFile() ? pathToFileURL(require.resolve(specifier)).href : url;
}

function createPlace(path: string): OwnPlace {
  const filename = resolve(folder, path);
  const [url, require] = [pathToFileURL(filename).href, createRequire(filename)];
  const urlOf = (specifier: string): string => unwatched(() => urlFrom(specifier, url, require));
  return {
    meta: { url, filename, dirname: dirname(filename), resolve: urlOf },
    __dirname: dirname(filename),
    __filename: filename,
    require,
    async importAmong(bundled, given, options) {
      const specifier = String(given);
      const load = among(bundled, specifier);
      if (load) return load();
      if (specifier.startsWith('.'))
        throw new Error(
          `Cannot find "${specifier}" among the files that this import may lead to. Write out the start of its path ` +
            'and each "/", as in import(`./levels/${world}/${name}.js`), and see that the file is there.',
        );
      const target = urlOf(specifier);
      if (target.startsWith('file:')) refuseIfBundled(fileURLToPath(target));
      return options?.with?.type === 'json' ? { default: require(fileURLToPath(target)) } : import(target);
    },
    requireAmong(bundled, specifier) {
      const load = among(bundled, specifier);
      if (load) return load();
      refuseIfBundled(require.resolve(specifier));
      return require(specifier);
    },
  };
}

const places = new Map<string, OwnPlace>();

/** `path` is from the notebook. */
export function placeOf(path: string): OwnPlace {
  if (!places.has(path)) places.set(path, createPlace(path));
  return places.get(path)!;
}

/** The bundle's own `require`, which is given a placeholder or the name of one of Node's modules. */
export function requireExternal(name: string): unknown {
  const { importer = 'index.js', specifier = name } = program.externals.find((one) => one.placeholder === name) ?? {};
  return placeOf(importer).require(specifier);
}

function urlOfPackage({ specifier, importer, kind }: External): string {
  try {
    return placeOf(importer).meta.resolve(specifier);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const message =
      code === 'ERR_MODULE_NOT_FOUND'
        ? `Cannot find the package "${specifier}". Install it with npm, beside the notebook or in a folder above it. ` +
          'If it is an alias, put it in "paths" in tsconfig.json.'
        : `Cannot import "${specifier}": ${code === 'MODULE_NOT_FOUND' ? 'its package has no such file or folder.' : messageOf(error)}`;
    if (kind === 'import-statement') throw new Error(message, { cause: error });
    // Code may try for a package that it can do without.
    return `data:text/javascript,${encodeURIComponent(`throw new Error(${JSON.stringify(message)})`)}`;
  }
}

/** The bundle, with the places that its packages have on this machine. */
export const linked = (): string =>
  program.externals
    .filter(({ kind }) => kind !== 'require-call')
    .reduce(
      (bundle, one) => bundle.replaceAll(JSON.stringify(one.placeholder), () => JSON.stringify(urlOfPackage(one))),
      program.bundle,
    );
