// The files that a notebook reads, through the library or through `node:fs`, so that an edit to one is never missed.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { repositoryOf } from '../../records/inputs.ts';
import { folder, options } from './thread.ts';

/** Paths from the notebook, with `/`. */
export const reads = new Set<string>();

/** Those of them that make up a simulator. */
export const programFiles = new Set<string>();

let isOwn = false;

/** For the kernel's own reading. */
export function unnoticed<T>(work: () => T): T {
  const before = isOwn;
  isOwn = true;
  try {
    return work();
  } finally {
    isOwn = before;
  }
}

const fromNotebook = (full: string): string => relative(folder, full).replaceAll(sep, '/') || '.';

/** Gives the path to read it at. */
export function noteRead(path: string, sort?: 'program'): string {
  const full = resolve(folder, path);
  reads.add(fromNotebook(full));
  if (sort) programFiles.add(fromNotebook(full));
  return options.copies?.get(fromNotebook(full)) ?? full;
}

/** Files outside the repository say more about the machine than about the run. */
export function watchReads(): void {
  const root = (repositoryOf(folder) ?? folder) + sep;
  function watch(owner: object, name: string): void {
    const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
    Reflect.set(owner, name, (path: unknown, ...rest: unknown[]) => {
      const full = isOwn
        ? ''
        : path instanceof URL
          ? fileURLToPath(path)
          : typeof path === 'string'
            ? resolve(path)
            : '';
      if (full.startsWith(root) && !/(^|[\\/])(node_modules|\.git|[^\\/]*\.runs)[\\/]/.test(full.slice(root.length)))
        noteRead(full);
      return original((full && options.copies?.get(fromNotebook(full))) || path, ...rest);
    });
  }
  for (const name of ['readFileSync', 'readFile', 'createReadStream']) watch(fs, name);
  watch(fs.promises, 'readFile');
  syncBuiltinESMExports();
}
