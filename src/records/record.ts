// A record is a call's report, with what it came from. docs/formats.md describes the file.
import { basename, dirname, extname, join } from 'node:path';
import type { Report } from '../calls/table.ts';
import type { FoundData } from '../host/places.ts';

/** The first engine that wrote each format, from format 1 on. */
const FIRST_ENGINES = [1, 2, 3];

export const FORMAT = FIRST_ENGINES.length;

/** An earlier engine's record is checked less strictly, so no record may claim one that did not write its format. */
export const wasWritten = ({ format, engine }: Pick<Origin, 'format' | 'engine'>): boolean =>
  engine >= FIRST_ENGINES[format - 1] && engine < (FIRST_ENGINES[format] ?? Infinity);

export interface Origin {
  format: number;
  engine: number;
  /** The call's name, or its cell's title. */
  name: string;
  /** `index` counts the cells that hold code, from 0; `call` counts the notebook's calls. `own` is a hash of the
   *  cell's code alone, which format 1 lacks. */
  cell: { index: number; title: string; call: number; own?: string };
  /** A hash of the code that can affect the call. In formats 1 and 2, of all the code down to the end of its cell. */
  code: string;
  /** A hash of all else that decides the result but for its inputs. Only a record with one stands in for its call. */
  key?: string;
  /** Of the results that it may read. */
  digests?: string[];
  /** The names of the environment variables that were read. */
  variables?: string[];
  /** A hash of the file of its trials, if it has one. */
  outcomes?: string;
  /** Where the numbers of each `gameData` stood. */
  data?: FoundData[];
  /** Fingerprints by path, relative to the notebook. */
  inputs: Record<string, string>;
  packages: Record<string, string>;
}

export type RunRecord = Origin & Report;

export const recordsFolder = (notebook: string): string =>
  join(dirname(notebook), `${basename(notebook, extname(notebook))}.runs`);

/** Anything else would share the records of the notebook of its name. */
export const isNotebook = (path: string): boolean => extname(path).toLowerCase() === '.ga-run';

export const NO_NOTEBOOK = "It is no notebook: a notebook's name ends in .ga-run.";

/** Names with one key are one file on Windows and macOS. */
export const keyOfName = (name: string): string => name.normalize('NFC').toLowerCase();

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
