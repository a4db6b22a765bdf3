// What a result depends on besides the notebook's code: files and packages.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { aspectOf, fingerprintOf, MISSING, UNSTEADY } from './fingerprint.ts';
import { ownVersion, versionOf } from './packages.ts';
import type { Origin } from './record.ts';

export type Inputs = Pick<Origin, 'inputs' | 'packages'>;

/** What the paths of a notebook's inputs start from. Links are followed, as they are in a process's working folder. */
export const folderOf = (notebook: string): string =>
  existsSync(dirname(notebook)) ? realpathSync(dirname(notebook)) : dirname(notebook);

export const repositoryOf = (at: string): string | undefined =>
  existsSync(join(at, '.git')) ? at : dirname(at) === at ? undefined : repositoryOf(dirname(at));

/** Each input that is no longer as it was, in words. A record's inputs are judged by the rules of its `engine`. */
export function changedInputs(
  { inputs, packages, engine }: Inputs & { engine?: number },
  folder: string,
  fingerprint = fingerprintOf,
): string[] {
  const files = Object.entries(inputs).flatMap(([path, was]) => {
    if (was === UNSTEADY) return [`${path} ${UNSTEADY}`];
    const now = fingerprint(resolve(folder, path), aspectOf(was), engine);
    return now === was
      ? []
      : [`${path} ${now === MISSING ? 'is missing' : was === MISSING ? 'is new' : 'has changed'}`];
  });
  const versions = Object.entries(packages).flatMap(([name, was]) => {
    const now = versionOf(name, folder);
    if (ownVersion(now) !== ownVersion(was))
      return [`the package ${name} was ${ownVersion(was)} and is ${ownVersion(now)}`];
    return now === was || engine === 1 ? [] : [`a package that ${name} uses has another version`];
  });
  return [...files, ...versions];
}
