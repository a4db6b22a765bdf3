// What a run learnt of a file or folder, as a short text that is the same in every checkout of the same files.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, type BigIntStats } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { DEEPEST, INSTALLED, namesIn, statsOf, withoutArchives } from '../host/folders.ts';
import { selected, selectionAt } from '../host/selection.ts';

/** From the least that a run can learn of a path to the most. 'all names' includes those in subfolders. */
export const ASPECTS = ['exists', 'size', 'names', 'all names', 'content'] as const;
export type Aspect = (typeof ASPECTS)[number];

export const MISSING = 'missing';
/** Stands for the fingerprint of an input that changed during the run. Nothing matches it. */
export const UNSTEADY = 'changed during the run';

export const shortHash = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/**
 * In text, CRLF counts as LF, so that a checkout on Windows has the same hashes. Like git, it takes a NUL for binary.
 */
function hashContent(path: string): string {
  const hash = createHash('sha256');
  const block = Buffer.allocUnsafe(1 << 20);
  const file = withoutArchives(() => openSync(path, 'r'));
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

/** A game's folder may be gigabytes, and is hashed several times in a run, and by an editor after every edit. */
const hashes = new Map<string, { stamp: string; hash: string }>();
const LARGE_BYTES = 1_000_000;
/** A file that changed this lately could change again without a new date. */
const SETTLED_MS = 3000;

function hashFile(path: string): string {
  const stats = statsOf(path);
  if (!stats || stats.size < LARGE_BYTES || Date.now() - Number(stats.ctimeMs) < SETTLED_MS) return hashContent(path);
  const stamp = [stats.size, stats.mtimeNs, stats.ctimeNs, stats.ino].join();
  if (hashes.get(path)?.stamp !== stamp) hashes.set(path, { stamp, hash: hashContent(path) });
  return hashes.get(path)!.hash;
}

/** The hash that a file with this text would have. */
export const hashOfText = (bytes: Buffer): string =>
  createHash('sha256').update(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1').digest('hex').slice(0, 16);

/** Hashes the names in a folder or a selection with what `ofFile` says of each file, or gives that for a file. */
export function foldFolder(
  path: string,
  ofFile: (path: string, stats: BigIntStats) => string,
  skipped: RegExp | undefined,
  depth = 0,
): string {
  const selection = depth === 0 ? selectionAt(path) : undefined;
  if (selection) {
    // Folders do not count, since a game may make one for files that are left out.
    const files = [...selected(selection)].filter((file) => !skipped?.test(basename(file)));
    return shortHash(files.map((file) => [file, foldFolder(join(selection.folder, file), ofFile, skipped, 1)]));
  }
  const stats = statsOf(path);
  if (stats?.isFile()) return ofFile(path, stats);
  if (!stats?.isDirectory() || depth > DEEPEST) return MISSING;
  const names = namesIn(path).filter((name) => !skipped?.test(name));
  return shortHash(names.map((name) => [name, foldFolder(join(path, name), ofFile, skipped, depth + 1)]));
}

/** Engine 1 left every dotfile out of a folder's hash. */
const skippedBy = (engine: number | undefined): RegExp => (engine === 1 ? /^(\..*|node_modules)$/ : INSTALLED);

/** `engine` is that of the record which the fingerprint is to be compared with. */
export function fingerprintOf(path: string, aspect: Aspect = 'content', engine?: number, ofFile = hashFile): string {
  const stats = statsOf(selectionAt(path)?.folder ?? path);
  if (!stats) return MISSING;
  try {
    if (aspect === 'content') return foldFolder(path, (file) => ofFile(file), skippedBy(engine));
    if (!stats.isDirectory()) return aspect === 'size' ? `size ${stats.size}` : 'file';
    if (aspect === 'names') return `names ${shortHash(namesIn(path).filter((name) => !INSTALLED.test(name)))}`;
    return aspect === 'all names' ? `all names ${foldFolder(path, () => '', INSTALLED)}` : 'folder';
  } catch {
    return 'unreadable';
  }
}

/** Gives a `fingerprintOf` for which these files, by full path, have these hashes, also as parts of a folder. */
export const fingerprintWith =
  (given: ReadonlyMap<string, string>): typeof fingerprintOf =>
  (path, aspect, engine) =>
    fingerprintOf(path, aspect, engine, (file) => given.get(file) ?? hashFile(file));

/** The same where copies stand in for some files, by their paths from `folder`. The files need not be there. */
export function fingerprintOfCopies(
  folder: string,
  copies: ReadonlyMap<string, string> = new Map(),
): typeof fingerprintOf {
  const byFull = new Map([...copies].map(([path, copy]) => [resolve(folder, path), copy]));
  return (path, aspect, engine) =>
    fingerprintOf(byFull.get(path) ?? path, aspect, engine, (file) => hashFile(byFull.get(file) ?? file));
}

export function aspectOf(fingerprint: string): Aspect {
  if ([MISSING, 'file', 'folder'].includes(fingerprint)) return 'exists';
  return ASPECTS.find((aspect) => fingerprint.startsWith(`${aspect} `)) ?? 'content';
}
