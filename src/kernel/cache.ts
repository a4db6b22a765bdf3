// `NAME.runs/.cache`: finished calls, unfinished ones and compiled notebooks. Losing any of it only costs time.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { recordsFolder } from '../records/record.ts';
import { digestOf } from '../study/digest.ts';
import { writeAtomically } from '../study/files.ts';
import type { RunOptions } from './protocol.ts';

/** A hash of the tool's own source, set by the build. Another build never trusts this one's entries. */
declare const BUILD: string;

export interface Cache {
  get<T>(key: unknown): T | undefined;
  put(key: unknown, value: unknown): void;
  drop(key: unknown): void;
  /** Removes what was used longest ago, until the rest fits. */
  prune(): void;
}

const MOST_BYTES = 500_000_000;
const HOUR = 3_600_000;

/** Makes the folder, which also serves to stage records. */
export function cacheFolder(notebook: string): string {
  const folder = join(recordsFolder(notebook), '.cache');
  if (!existsSync(join(folder, '.gitignore'))) writeAtomically(join(folder, '.gitignore'), '*\n');
  return folder;
}

function quietly<T>(work: () => T): T | undefined {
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
  const folder = join(recordsFolder(path), '.cache');
  const fileOf = (key: unknown): string => join(folder, digestOf([BUILD, key]));
  return {
    get: <T>(key: unknown) =>
      mode !== 'use'
        ? undefined
        : quietly(() => {
            const value = deserialize(readFileSync(fileOf(key))) as T;
            quietly(() => utimesSync(fileOf(key), new Date(), new Date()));
            return value;
          }),
    put(key, value) {
      try {
        if (mode !== 'off') writeAtomically(fileOf(key), serialize(value), cacheFolder(path), false);
      } catch (error) {
        onFault?.(error);
      }
    },
    drop: (key) => void (mode !== 'off' && quietly(() => rmSync(fileOf(key)))),
    prune() {
      if (mode === 'off') return;
      const names = quietly(() => readdirSync(folder).filter((name) => name !== '.gitignore')) ?? [];
      const files = names.flatMap((name) => quietly(() => ({ name, stats: statSync(join(folder, name)) })) ?? []);
      let total = 0;
      for (const { name, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
        const isLitter = name.endsWith('.draft') && Date.now() - stats.mtimeMs > HOUR;
        if (isLitter || (total += stats.size) > MOST_BYTES) quietly(() => rmSync(join(folder, name)));
      }
    },
  };
}
