import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { randomUUID } from 'node:crypto';
import { basename, dirname, join, sep } from 'node:path';
import { messageOf } from '../genome/messages.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than this system allows',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
};

export const causeOf = (error: unknown): string =>
  CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

/**
 * The file is either as it was or whole. write-file-atomic would stage beside the file, where a killed run leaves
 * litter for git, and takes a short write on a full disk for success. `stage` must be on the same disk.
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
      writeFileSync(file, content);
      if (durable) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, real(path));
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new Error(`Cannot write ${path}: ${causeOf(error)}. What was there before is unchanged.`, { cause: error });
  }
}

/** A run that overwrote its own input would give another result each time. */
export function refuseInput(shown: string, path: string, inputs: Iterable<string>): void {
  for (const input of inputs) {
    if (real(path) === real(input) || path.startsWith(input + sep)) {
      throw new Error(
        `Cannot write ${shown}: the run also reads it, so the next run would differ. Choose another path.`,
      );
    }
  }
}
