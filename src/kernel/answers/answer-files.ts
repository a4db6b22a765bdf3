// One game's answers in the cache: a line each, appended to one of 64 files that the key chooses. A lookup reads that
// file, so a thread holds no index, needs no lock, and sees at once what another thread or run has added.
import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../host/files.ts';
import { ANSWERS, cacheFolder, cachePath, quietly } from '../cache.ts';

/** Keys are hexadecimal hashes, and answers are JSON. */
export interface AnswerFiles {
  get(key: string): string | undefined;
  /** Says whether it was written. */
  put(key: string, answer: string): boolean;
  drop(key: string): void;
  empty(): void;
}

const FILES = 64;
/** A full file loses its older half. That bounds a lookup's time, and leaves most of the cache to all else. */
const MOST_BYTES = 2_000_000;
const SUM_LENGTH = 12;

/** As it is kept. In JSON, a line can end only where a space may stand. */
export const oneLine = (answer: string): string => answer.replaceAll('\n', ' ');

/** Without `game`, every game's. */
export function emptyAnswers(notebook: string, game = ''): void {
  const folder = cachePath(notebook);
  for (const name of quietly(() => readdirSync(folder)) ?? [])
    if (name.startsWith(ANSWERS + game)) quietly(() => rmSync(join(folder, name)));
}

export function openAnswerFiles(notebook: string, game: string): AnswerFiles {
  const stem = join(cachePath(notebook), ANSWERS + game);
  const fileOf = (key: string): string => `${stem}-${parseInt(key.slice(0, 2), 16) % FILES}`;
  const sizeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.size;
  const sumOf = (key: string, answer: string): string =>
    createHash('sha256').update(`${game} ${key} ${answer}`).digest('base64').slice(0, SUM_LENGTH);
  const used = new Set<string>();

  function get(key: string): string | undefined {
    const file = fileOf(key);
    if (!sizeOf(file)) return undefined;
    const bytes = readFileSync(file);
    const at = bytes.lastIndexOf(`\n${key} `);
    if (at < 0) return undefined;
    const end = bytes.indexOf('\n', at + 1);
    const rest = bytes.toString('utf8', at + key.length + 2, end < 0 ? undefined : end);
    const answer = rest.slice(SUM_LENGTH + 1);
    if (answer === '' || !rest.startsWith(sumOf(key, answer))) return undefined;
    // The cache is pruned by these dates.
    if (!used.has(file)) quietly(() => utimesSync(file, new Date(), new Date()));
    used.add(file);
    return answer;
  }

  function put(key: string, answer: string): boolean {
    const [file, text] = [fileOf(key), oneLine(answer)];
    // The line's end comes first, so that a write which was cut short spoils no later one.
    const line = Buffer.from(`\n${key} ${sumOf(key, text)} ${text}`);
    if (line.length > MOST_BYTES / 2) return false;
    const size = sizeOf(file);
    if (size === undefined) cacheFolder(notebook);
    else if (size + line.length > MOST_BYTES)
      writeAtomically(file, readFileSync(file).subarray(-MOST_BYTES / 2), undefined, false);
    appendFileSync(file, line);
    return true;
  }

  return {
    get: (key) => quietly(() => get(key)),
    put: (key, answer) => quietly(() => put(key, answer)) ?? false,
    drop: (key) => void quietly(() => put(key, '')),
    empty: () => emptyAnswers(notebook, game),
  };
}
