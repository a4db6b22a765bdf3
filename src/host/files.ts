// Writing files without ever losing one, and naming the cause and place of a fault in one.
import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { messageOf } from '../input/messages.ts';
import { statsOf } from './folders.ts';
import { selectionAt } from './selection.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than this system allows',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EBUSY: 'another program seems to have it open, such as Excel or a virus scanner. Close it there, and run again',
};

export const causeOf = (error: unknown): string =>
  CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);

/** With links followed and letter case as on disk, as far as the path exists. */
export const realPath = (path: string): string =>
  existsSync(path)
    ? realpathSync.native(path)
    : dirname(path) === path
      ? path
      : join(realPath(dirname(path)), basename(path));

export function bytesIfAny(path: string): Buffer | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  } catch (error) {
    throw new Error(`Cannot open ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

/** In all about three seconds, which outlasts a virus scanner's look at a new file. */
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800, 1400];

/** Windows refuses to rename over a file that any program has open, and calls that a lack of permission. */
function renamePatiently(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      const stats = statsOf(to);
      if (process.platform !== 'win32' || !['EPERM', 'EACCES', 'EBUSY'].includes(code)) throw error;
      if (stats?.isDirectory()) throw new Error(CAUSES.EISDIR, { cause: error });
      if (stats && !(stats.mode & 0o200n)) throw new Error('it is read-only', { cause: error });
      if (attempt === PAUSES_MS.length) throw new Error(CAUSES.EBUSY, { cause: error });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSES_MS[attempt]);
    }
  }
}

/**
 * The file is either as it was or whole, and keeps its mode. write-file-atomic would stage beside the file, where a
 * killed run leaves litter for git, and takes a short write on a full disk for success. `stage` must be on the same
 * disk.
 */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  stage = dirname(path),
  durable = true,
): void {
  const draft = join(stage, `.${basename(path).slice(0, 40)}.${randomUUID()}.draft`);
  try {
    for (const folder of [dirname(path), stage]) mkdirSync(folder, { recursive: true });
    const file = openSync(draft, 'wx');
    try {
      if (existsSync(path)) fchmodSync(file, statSync(path).mode);
      writeFileSync(file, content);
      if (durable) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renamePatiently(draft, realPath(path));
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new Error(`Cannot write ${path}: ${causeOf(error)}. What was there before is unchanged.`, { cause: error });
  }
}

/** Makes a folder that git ignores. */
export function ignoredFolder(folder: string): string {
  if (!existsSync(join(folder, '.gitignore'))) writeAtomically(join(folder, '.gitignore'), '*\n');
  return folder;
}

/** Text takes the line ends of the file that it replaces, which git may have checked out with CRLF. */
export function bytesToWrite(content: Uint8Array | string, old: Buffer | undefined): Buffer {
  if (typeof content !== 'string') return Buffer.from(content);
  const before = old?.toString('latin1') ?? '';
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
  return Buffer.from(isCrlf && !content.includes('\r') ? content.replaceAll('\n', '\r\n') : content);
}

/** Whether the file is one of the inputs, or lies in one that is a folder or a selection. */
export function isAmong(path: string, inputs: Iterable<string>): boolean {
  const real = realPath(path);
  return [...inputs].some((input) => {
    const selection = selectionAt(input);
    const top = realPath(selection?.folder ?? input);
    if (!real.startsWith(top + sep)) return real === top;
    return selection?.has(relative(top, real)) ?? true;
  });
}

/** A run that overwrote its own input would give another result each time. */
export const alsoRead = (shown: string): Error =>
  new Error(`Cannot write ${shown}: the run also reads it, so the next run would differ. Choose another path.`);

export function refuseInput(shown: string, path: string, inputs: Iterable<string>): void {
  if (isAmong(path, inputs)) throw alsoRead(shown);
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
