// What a run learnt of a file or folder, as a short text that is the same in every checkout of the same files.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, statSync, type BigIntStats } from 'node:fs';
import { join } from 'node:path';

/** From the least that a run can learn of a path to the most. 'all names' includes those in subfolders. */
export const ASPECTS = ['exists', 'size', 'names', 'all names', 'content'] as const;
export type Aspect = (typeof ASPECTS)[number];

export const MISSING = 'missing';
/** Stands for the fingerprint of an input that changed during the run. Nothing matches it. */
export const UNSTEADY = 'changed during the run';

/** What git, engines, the system and ga-run write into a project. */
const GENERATED = /^(\.(git|godot|import|DS_Store)|__pycache__|.*\.runs|.*\.report\.html|\..*\.draft)$/;
/** Installed packages differ between machines, so only the cache goes by them. */
export const INSTALLED = /^(node_modules|\.venv)$/;

const DEEPEST = 32;

export const shortHash = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** Undefined for whatever cannot be reached. */
export function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * In text, CRLF counts as LF, so that a checkout on Windows has the same hashes. Like git, it takes a NUL for binary.
 */
function hashFile(path: string): string {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(1 << 20);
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

export const namesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !GENERATED.test(name))
    .sort();

/** Hashes a folder's names with what `ofFile` says of each file, or gives that for a file. */
export function foldFolder(
  path: string,
  ofFile: (path: string, stats: BigIntStats) => string,
  skipped: RegExp | undefined,
  depth = 0,
): string {
  const stats = statsOf(path);
  if (stats?.isFile()) return ofFile(path, stats);
  if (!stats?.isDirectory() || depth > DEEPEST) return MISSING;
  const names = namesIn(path).filter((name) => !skipped?.test(name));
  return shortHash(names.map((name) => [name, foldFolder(join(path, name), ofFile, skipped, depth + 1)]));
}

/** Engine 1 left every dotfile out of a folder's hash. */
const skippedBy = (engine: number | undefined): RegExp => (engine === 1 ? /^(\..*|node_modules)$/ : INSTALLED);

/** `engine` is that of the record which the fingerprint is to be compared with. */
export function fingerprintOf(path: string, aspect: Aspect = 'content', engine?: number): string {
  const stats = statsOf(path);
  if (!stats) return MISSING;
  try {
    if (aspect === 'content') return foldFolder(path, hashFile, skippedBy(engine));
    if (!stats.isDirectory()) return aspect === 'size' ? `size ${stats.size}` : 'file';
    if (aspect === 'names') return `names ${shortHash(namesIn(path).filter((name) => !INSTALLED.test(name)))}`;
    return aspect === 'all names' ? `all names ${foldFolder(path, () => '', INSTALLED)}` : 'folder';
  } catch {
    return 'unreadable';
  }
}

export function aspectOf(fingerprint: string): Aspect {
  if ([MISSING, 'file', 'folder'].includes(fingerprint)) return 'exists';
  return ASPECTS.find((aspect) => fingerprint.startsWith(`${aspect} `)) ?? 'content';
}
