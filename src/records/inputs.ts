// What a result depends on besides the notebook's code: files and packages.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Origin } from './record.ts';

export type Inputs = Pick<Origin, 'inputs' | 'packages'>;

export const MISSING = 'missing';

// What engines and interpreters write into a project as they run it.
const GENERATED = /^(\..*|__pycache__|node_modules|.*\.runs|.*\.report\.html)$/;

/** In text, CRLF counts as LF, so that a checkout on Windows has the same hashes. Like git, it takes a NUL for binary. */
function hashFile(path: string): string {
  const hash = createHash('sha256');
  const block = Buffer.alloc(1 << 20);
  const file = openSync(path, 'r');
  try {
    let isText: boolean | undefined;
    let held = '';
    for (let size; (size = readSync(file, block)) > 0;) {
      const bytes = block.subarray(0, size);
      isText ??= !bytes.subarray(0, 8000).includes(0);
      if (!isText) hash.update(bytes);
      else {
        const text = (held + bytes.toString('latin1')).replaceAll('\r\n', '\n');
        held = text.endsWith('\r') ? '\r' : '';
        hash.update(held ? text.slice(0, -1) : text, 'latin1');
      }
    }
    return hash.update(held).digest('hex').slice(0, 16);
  } finally {
    closeSync(file);
  }
}

export function hashPath(path: string, depth = 0): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return hashFile(path);
  if (!stats?.isDirectory() || depth > 32) return MISSING;
  const names = readdirSync(path).filter((name) => !GENERATED.test(name));
  const listing = names.sort().map((name) => [name, hashPath(join(path, name), depth + 1)]);
  return createHash('sha256').update(JSON.stringify(listing)).digest('hex').slice(0, 16);
}

export const repositoryOf = (at: string): string | undefined =>
  existsSync(join(at, '.git')) ? at : dirname(at) === at ? undefined : repositoryOf(dirname(at));

export function versionOf(name: string, from: string): string {
  const manifest = join(from, 'node_modules', name, 'package.json');
  if (existsSync(manifest))
    return String((JSON.parse(readFileSync(manifest, 'utf8')) as { version?: unknown }).version);
  return dirname(from) === from ? MISSING : versionOf(name, dirname(from));
}

/** Each input that is no longer as it was, in words. */
export function changedInputs({ inputs, packages }: Inputs, folder: string, hash = hashPath): string[] {
  const files = Object.entries(inputs).flatMap(([path, was]) => {
    const now = hash(resolve(folder, path));
    return now === was ? [] : [`${path} ${now === MISSING ? 'is missing' : 'has changed'}`];
  });
  const versions = Object.entries(packages).flatMap(([name, was]) => {
    const now = versionOf(name, folder);
    return now === was ? [] : [`the package ${name} was ${was} and is ${now}`];
  });
  return [...files, ...versions];
}
