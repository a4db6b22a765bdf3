// A worker's own files: where a notebook's folder lies among them, and whether they are what the notebook needs.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RemoteCall } from '../kernel/remote/protocol.ts';
import { fingerprintOfCopies } from '../records/fingerprint.ts';
import { changedInputs, repositoryOf } from '../records/inputs.ts';

/** The notebook itself need not be there. */
export function placeOf({ notebook }: RemoteCall, home: string): string {
  const path = join(repositoryOf(home) ?? home, notebook);
  const isBelowTop = dirname(notebook) !== '.' && existsSync(dirname(path));
  return isBelowTop || existsSync(path) ? path : join(home, basename(notebook));
}

/** Each way in which the checkout, with the copies of the data, differs from the submitter's. */
export function differencesOf(remoteCall: RemoteCall, path: string, copies: ReadonlyMap<string, string>): string[] {
  const folder = dirname(path);
  return changedInputs(remoteCall, folder, fingerprintOfCopies(folder, copies));
}
