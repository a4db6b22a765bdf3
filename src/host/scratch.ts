// Temporary folders that end with the run.
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host } from './host.ts';

export const SCRATCH_NAME = /^ga-run-[\da-f-]{36}$/;

export const newScratchPath = (): string => join(tmpdir(), `ga-run-${randomUUID()}`);

/** Make one for all trials. A note of each trial's own could still be on its way to the host when the run is stopped. */
export function scratchFolder(host: Host, folder = newScratchPath()): string {
  host.own({ folder });
  host.unwatched(() => mkdirSync(folder, { mode: 0o700, recursive: true }));
  return folder;
}
