// `NAME.runs/.cache`: finished calls, unfinished ones, compiled notebooks and simulators' answers. Losing any of it
// only costs time.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { digestOf } from '../calls/digest.ts';
import { ignoredFolder, writeAtomically } from '../host/files.ts';
import { recordsFolder } from '../records/record.ts';
import type { RunOptions } from './run-options.ts';

/** A hash of the tool's own source, set by the build. Another build never trusts this one's entries. */
declare const BUILD: string;

export interface Cache {
  get<T>(key: unknown): T | undefined;
  /** Says whether it was written. */
  put(key: unknown, value: unknown): boolean;
  drop(key: unknown): void;
  /** Removes what was used longest ago, until the rest fits. */
  prune(): void;
}

const MOST_BYTES = 500_000_000;
const HOUR = 3_600_000;

/** The start of the names of files that hold a simulator's answers. */
export const ANSWERS = 'answers-';
/** Every edit of a game leaves some, and they are too small for the limit in bytes to remove them. */
const MOST_ANSWER_FILES = 4096;

export const cachePath = (notebook: string): string => join(recordsFolder(notebook), '.cache');

/** Makes the folder, which also serves to stage records. */
export const cacheFolder = (notebook: string): string => ignoredFolder(cachePath(notebook));

const SUM_BYTES = 32;

/** An entry starts with this, so that one which is damaged, or lies under another's name, is never served. */
const checksum = (name: string, bytes: Uint8Array): Buffer => createHash('sha256').update(name).update(bytes).digest();

export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function openCache(
  { path, cache: mode }: Pick<RunOptions, 'path' | 'cache'>,
  onFault?: (error: unknown) => void,
): Cache {
  const folder = cachePath(path);
  const nameOf = (key: unknown): string => digestOf([BUILD, key]);
  const fileOf = (key: unknown): string => join(folder, nameOf(key));
  return {
    get: <T>(key: unknown) =>
      mode !== 'use'
        ? undefined
        : quietly(() => {
            const entry = readFileSync(fileOf(key));
            const bytes = entry.subarray(SUM_BYTES);
            if (!checksum(nameOf(key), bytes).equals(entry.subarray(0, SUM_BYTES))) return undefined;
            quietly(() => utimesSync(fileOf(key), new Date(), new Date()));
            return deserialize(bytes) as T;
          }),
    put(key, value) {
      if (mode === 'off') return false;
      try {
        const bytes = serialize(value);
        writeAtomically(fileOf(key), Buffer.concat([checksum(nameOf(key), bytes), bytes]), cacheFolder(path), false);
        return true;
      } catch (error) {
        onFault?.(error);
        return false;
      }
    },
    drop: (key) => void (mode !== 'off' && quietly(() => rmSync(fileOf(key)))),
    prune() {
      if (mode === 'off') return;
      const names = quietly(() => readdirSync(folder).filter((name) => name !== '.gitignore')) ?? [];
      const files = names.flatMap((name) => quietly(() => ({ name, stats: statSync(join(folder, name)) })) ?? []);
      let [total, answerFiles] = [0, 0];
      for (const { name, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
        const isLitter = name.endsWith('.draft') && Date.now() - stats.mtimeMs > HOUR;
        const isSurplus = name.startsWith(ANSWERS) && ++answerFiles > MOST_ANSWER_FILES;
        if (isLitter || isSurplus || (total += stats.size) > MOST_BYTES) quietly(() => rmSync(join(folder, name)));
      }
    },
  };
}
