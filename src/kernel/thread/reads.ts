// What this thread has learnt from the disk, and written to it. Workers pass theirs on to the lead.
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { INSTALLED, statsOf } from '../../host/folders.ts';
import { repositoryOf } from '../../records/inputs.ts';
import { stampOf, type DiskUse, type LocalAspect, type Read } from '../stamps.ts';
import { folder, options } from './state.ts';

const reads = new Map<string, Read>();
/** Full paths that the run has written to, with the folders above them. */
const written = new Set<string>();
/** Full paths whose whole content is this thread's own work, or one of the run's `copies`. */
const created = new Set<string>(options.copies?.values());
let untracked: string | undefined;
let isNameRead = false;
let news: DiskUse = { reads: [], written: [] };
let listener: ((read: Read) => void) | undefined;
let isOwn = false;

const root = repositoryOf(folder) ?? folder;
const tool = dirname(fileURLToPath(import.meta.url));

export const isWatching = (): boolean => !isOwn;

/** For the kernel's own use of the disk. */
export function unwatched<T>(work: () => T): T {
  const before = isOwn;
  isOwn = true;
  try {
    return work();
  } finally {
    isOwn = before;
  }
}

export const fromNotebook = (full: string): string => relative(folder, full).replaceAll(sep, '/') || '.';

/** Where to read it, if a copy stands in for it. */
export const placeToRead = (full: string): string | undefined => options.copies?.get(fromNotebook(full));

const isWithin = (parent: string, full: string): boolean => full === parent || full.startsWith(parent + sep);

function isCreated(full: string): boolean {
  return created.size > 0 && (created.has(full) || (dirname(full) !== full && isCreated(dirname(full))));
}

/** Outside the repository, a file that lies near it is data, and the rest is the system's. */
function isLocal(full: string, aspect: LocalAspect): boolean {
  const path = fromNotebook(full);
  if (aspect === 'link' || aspect === 'installed' || aspect === 'variable') return true;
  if (path.split('/').some((name) => name === '.git' || INSTALLED.test(name))) return true;
  if (isWithin(root, full)) return false;
  const shared = resolve(folder, /^(\.\.(\/|$))*/.exec(path)![0]);
  return isAbsolute(path) || dirname(shared) === shared || isWithin(full, folder) || !statsOf(full);
}

const keyOf = (full: string, aspect: LocalAspect): string => `${aspect} ${full}`;

export const knownRead = (full: string, aspect: LocalAspect): Read | undefined => reads.get(keyOf(full, aspect));

export function addRead(read: Read): void {
  const key = keyOf(resolve(folder, read.path), read.aspect);
  const known = reads.get(key);
  if (known) known.isUnsteady ||= known.stamp !== read.stamp;
  if (known && (read.isOnlyCopied || !known.isOnlyCopied)) return;
  reads.set(key, known ? { ...read, isUnsteady: known.isUnsteady } : read);
  news.reads.push(read);
  unwatched(() => listener?.(read));
}

export function noteRead(
  full: string,
  aspect: LocalAspect,
  how: Partial<Pick<Read, 'declared' | 'isLocal' | 'isOnlyCopied'>> = {},
): void {
  const known = knownRead(full, aspect);
  // What the notebook lists is in its record, wherever it lies. An argument may name a part of the system.
  const isListed = how.declared !== undefined && how.declared !== 'argument';
  if (known && isListed) Object.assign(known, { isLocal: false }, how);
  if ((known && !(known.isOnlyCopied && !how.isOnlyCopied)) || isCreated(full) || isWithin(tool, full)) return;
  unwatched(() =>
    addRead({
      path: fromNotebook(full),
      aspect,
      stamp: stampOf(full, aspect),
      isLocal: !isListed && isLocal(full, aspect),
      ...how,
    }),
  );
}

/** `isWhole` says that nothing of what was there before is left. Folders are marked up to, and without, `below`. */
export function noteWrite(full: string, isWhole = false, below?: string): void {
  if (isCreated(full)) return;
  if (isWhole) created.add(full);
  for (let at = full; !written.has(at) && at !== below; at = dirname(at)) {
    written.add(at);
    news.written.push(fromNotebook(at));
  }
}

/** `what` completes "This notebook …". */
export function noteUntracked(what: string): void {
  untracked ??= what;
}

export function noteNameRead(): void {
  isNameRead = true;
}

/** Whether any thread has read a result's name, which may be a cell's title. */
export const hasReadName = (): boolean => isNameRead;

export const isWritten = ({ path }: Read): boolean => written.has(resolve(folder, path));

export const allReads = (): Read[] => [...reads.values()];

export function untrackedUse(): string | undefined {
  // These read files in native code, and offer no function to watch.
  const loaded = (process as { moduleLoadList?: string[] }).moduleLoadList ?? [];
  const native = ['sqlite', 'wasi'].find((name) => loaded.includes(`Internal Binding ${name}`));
  return untracked ?? (native && `uses node:${native}`);
}

/** The listener hears of each new read, this thread's or another's. For one of this thread's, before it is made. */
export function onRead(given: (read: Read) => void): void {
  listener = given;
}

/** All since it was last asked. */
export function takeDiskUse(): DiskUse {
  const taken = { ...news, untracked: untrackedUse(), isNameRead };
  news = { reads: [], written: [] };
  return taken;
}

export function addDiskUse(use: DiskUse): void {
  for (const path of use.written) written.add(resolve(folder, path));
  for (const read of use.reads) if (!isCreated(resolve(folder, read.path))) addRead(read);
  untracked ??= use.untracked;
  if (use.isNameRead) noteNameRead();
}
