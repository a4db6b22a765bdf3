// New notebooks: the starter, and copies of the samples.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { realPath } from '../host/files.ts';
import { recordsFolder } from '../records/record.ts';

const SAMPLES = fileURLToPath(new URL('../samples', import.meta.url));

const notebookOf = (sample: string): string => join(SAMPLES, sample, `${sample}.ga-run`);

export const sampleNames = (): string[] => readdirSync(SAMPLES).filter((name) => existsSync(notebookOf(name)));

/** The sample whose installed notebook this is, if any. */
export const installedSampleAt = (path: string): string | undefined =>
  sampleNames().find((name) => realPath(notebookOf(name)) === realPath(path));

/** Its first heading. */
export const sampleTitle = (sample: string): string =>
  /^\/\/ # (.*)/m.exec(readFileSync(notebookOf(sample), 'utf8'))?.[1] ?? '';

/** Takes the first name that is free, and gives the notebook's path. */
export function writeStarter(folder: string): string {
  mkdirSync(folder, { recursive: true });
  for (let n = 1; ; n++) {
    const path = join(folder, `balance${n > 1 ? `-${n}` : ''}.ga-run`);
    // Records that have lost their notebook are not this one's.
    if (existsSync(path) || existsSync(recordsFolder(path))) continue;
    writeFileSync(path, readFileSync(notebookOf('boss')), { flag: 'wx' });
    return path;
  }
}

/** Copies its files into the folder, or none if one would be overwritten. Gives the notebook's path. */
export function copySample(sample: string, folder: string): string {
  const from = join(SAMPLES, sample);
  const taken = readdirSync(from).find((name) => existsSync(join(folder, name)));
  if (taken) throw new Error(`${join(folder, taken)} exists already. Choose another folder.`);
  cpSync(from, folder, {
    recursive: true,
    filter: (path) => !/^\.(cache|removed)$|\.report\.html$/.test(basename(path)),
  });
  return join(folder, `${sample}.ga-run`);
}
