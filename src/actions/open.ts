// Reads a notebook's file, with an error that names it.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { causeOf } from '../host/files.ts';
import type { Cell } from '../notebook/cell.ts';
import { MOST_BYTES, parseNotebook, TOO_LARGE } from '../notebook/parse.ts';

export interface Opened {
  /** The full path. */
  path: string;
  cells: Cell[];
}

export function openNotebook(file: string): Opened {
  try {
    if (statSync(file).size > MOST_BYTES) throw new Error(TOO_LARGE);
    return { path: resolve(file), cells: parseNotebook(readFileSync(file)).cells };
  } catch (error) {
    throw new Error(`${file}: ${causeOf(error)}`, { cause: error });
  }
}
