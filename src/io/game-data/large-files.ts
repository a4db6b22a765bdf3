// A run copies each large file once, and every worker's folder has a hard link to that copy. The user's file is never linked.
import { createHash } from 'node:crypto';
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { host } from '../../host/current-host.ts';
import { scratchFolder } from '../../host/scratch.ts';

export const LARGE_BYTES = 100_000;

const PAUSE_MS = 10;

/** With its date, which engines go by. Where the file system can, it shares the blocks until one file changes. */
export function copyFile(from: string, to: string, { atime, mtime }: Stats): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  utimesSync(to, atime, mtime);
}

let pool: string | undefined;

/** Says whether it could. Of several threads, the one that gets to make the draft copies, and the others wait. */
export function linkToCopy(from: string, to: string, stats: Stats): boolean {
  const name = createHash('sha256').update(`${from} ${stats.size} ${stats.mtimeMs}`).digest('hex');
  const copy = join((pool ??= scratchFolder(host(), host().sharedScratch())), name);
  const draft = `${copy}.draft`;
  try {
    while (!existsSync(copy) && existsSync(draft))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    if (!existsSync(copy)) {
      writeFileSync(draft, '', { flag: 'wx' });
      // The others would wait for ever for a thread that is cut off.
      const disown = host().own({ folder: draft });
      try {
        copyFile(from, draft, stats);
        renameSync(draft, copy);
      } finally {
        rmSync(draft, { force: true });
        disown();
      }
    }
    linkSync(copy, to);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EEXIST' && !existsSync(to) && linkToCopy(from, to, stats);
  }
}
