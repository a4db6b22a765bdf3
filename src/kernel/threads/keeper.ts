// The lead's writing: records, and the files that the notebook saves.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { recordsFolder } from '../../records/record.ts';
import { refuseInput, writeAtomically } from '../../study/files.ts';
import type { Host } from '../../study/host.ts';
import { cacheFolder } from '../cache.ts';
import { isOverridden } from '../protocol.ts';
import { reads, unnoticed } from './reads.ts';
import { cellNow, folder, options, post, program, refuseInTrial } from './thread.ts';

const { out } = options;
const isWriting = options.cache !== 'off' && !options.isDry && (out !== undefined || !isOverridden(options));
const records = out ?? recordsFolder(options.path);

const made = new Set<string>();
const saved = new Map<string, string>();

const textOf = (path: string): string =>
  unnoticed(() => (existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : ''));

export function keepRecord(id: string, text: string): void {
  const path = join(records, `${id}.json`);
  made.add(`${id}.json`.toLowerCase());
  if (isWriting && textOf(path) !== text) writeAtomically(path, text, out ?? cacheFolder(options.path));
}

/** After a whole run. Other files that someone keeps in the folder are left alone. */
export function removeOrphans(): void {
  if (!isWriting || out !== undefined || !existsSync(records)) return;
  for (const name of readdirSync(records).filter((file) => file.endsWith('.json') && !made.has(file.toLowerCase()))) {
    if (/^\{\s*"format": \d+,\s*"engine": \d+,/.test(textOf(join(records, name)))) rmSync(join(records, name));
  }
}

const inputs = (): string[] => [
  options.path,
  ...[...reads, ...Object.keys(program.inputs)].map((path) => resolve(folder, path)),
];

/** Also for a file that is read after it was saved: a run that writes nothing would read the old one. */
export function refuseSavedInputs(): void {
  for (const [path, shown] of saved) refuseInput(shown, path, inputs());
}

export const write: Host['write'] = async (path, content) => {
  refuseInTrial('save');
  const cell = cellNow();
  const bytes = await content();
  const full = resolve(folder, path);
  refuseInput(path, full, inputs());
  saved.set(full, path);
  const inside = relative(folder, full);
  const target = out === undefined ? full : resolve(out, inside.startsWith('..') ? basename(full) : inside);
  if (isWriting) writeAtomically(target, bytes);
  post({ type: 'saved', cell, path: out === undefined ? path : target, written: isWriting });
};
