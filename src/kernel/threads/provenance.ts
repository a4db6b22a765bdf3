// What a call's result depends on, besides its code and options.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { changedInputs, hashPath, MISSING, versionOf, type Inputs } from '../../records/inputs.ts';
import type { ProgramCell } from '../protocol.ts';
import { reads, unnoticed } from './reads.ts';
import { folder, program } from './thread.ts';

// A file counts as it was when the run first saw it: an edit in the middle of a run then leaves its results stale.
const hashes = new Map<string, string>(
  Object.entries(program.inputs).map(([path, hash]) => [resolve(folder, path), hash]),
);

export function hashOnce(path: string): string {
  if (!hashes.has(path)) hashes.set(path, hashPath(path));
  return hashes.get(path)!;
}

export const hashReads = (): void => reads.forEach((path) => hashOnce(resolve(folder, path)));

export const inputsOf = (cell: ProgramCell | undefined): Inputs =>
  unnoticed(() => {
    const paths = [...new Set([...(cell?.files ?? []), ...reads])].sort();
    // A scratch file that a trial wrote, read and removed is no input.
    const lasting = paths.filter(
      (path) =>
        hashOnce(resolve(folder, path)) === MISSING || statSync(resolve(folder, path), { throwIfNoEntry: false }),
    );
    return {
      inputs: Object.fromEntries(lasting.map((path) => [path, hashOnce(resolve(folder, path))])),
      packages: Object.fromEntries((cell?.packages ?? []).map((name) => [name, versionOf(name, folder)])),
    };
  });

/** Whether a cached entry still holds. If so, the files that its trials read count as read now. */
export function adoptInputs(entry: Inputs, cell: ProgramCell): boolean {
  if (unnoticed(() => changedInputs(entry, folder, hashOnce)).length > 0) return false;
  for (const path of Object.keys(entry.inputs)) if (!cell.files.includes(path)) reads.add(path);
  return true;
}
