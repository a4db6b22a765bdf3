// A record is a call's report, with what it came from. docs/formats.md describes the file.
import { basename, dirname, extname, join } from 'node:path';
import type { Report } from '../study/report.ts';

export const FORMAT = 1;

export interface Origin {
  format: number;
  engine: number;
  /** The call's name, or its cell's title. */
  name: string;
  /** `index` counts the cells that hold code, from 0; `call` counts the notebook's calls. */
  cell: { index: number; title: string; call: number };
  /** A hash of the code down to the end of the cell. */
  code: string;
  /** Hashes by path, relative to the notebook. */
  inputs: Record<string, string>;
  packages: Record<string, string>;
}

export type RunRecord = Origin & Report;

export const recordsFolder = (notebook: string): string =>
  join(dirname(notebook), `${basename(notebook, extname(notebook))}.runs`);

/** Gives each call a file name that is safe on every system, and its own even where letter case does not count. */
export function createNamer(): (name: string) => string {
  const taken = new Map<string, number>();
  return (name) => {
    const words = name.normalize('NFC').replace(/[^\p{L}\p{N}_.]+/gu, '-');
    const safe =
      [...words]
        .slice(0, 60)
        .join('')
        .replace(/^[-.]+|[-.]+$/g, '')
        .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_') || 'run';
    let times = taken.get(safe.toLowerCase()) ?? 0;
    let id: string;
    do id = ++times === 1 ? safe : `${safe}-${times}`;
    while (taken.has(id.toLowerCase()));
    taken.set(id.toLowerCase(), 1).set(safe.toLowerCase(), times);
    return id;
  };
}
