// Compiles a notebook in the compiler's process, unless the cache has the result.
import { basename, join } from 'node:path';
import type { Cell } from '../../notebook/cell.ts';
import { folderOf } from '../../records/inputs.ts';
import type { CodeCell } from '../../records/staleness.ts';
import { openCache } from '../cache.ts';
import type { Program } from '../program.ts';
import type { RunOptions } from '../run-options.ts';
import { stillHolds } from '../stamps.ts';
import { askCompiler } from './compiler-process.ts';
import type { Compiled } from './main.ts';

/** All that decides what a notebook's cells do and where their outputs go. */
export const sourceKey = (cells: readonly Cell[]): unknown =>
  cells.map(({ kind, title, text }) => (kind === 'code' ? [title, text] : 0));

/** A cell may ask for the notebook's name, and the cache moves with a notebook that is renamed. */
const programKey = (path: string, cells: readonly Cell[]): unknown => ['program', basename(path), sourceKey(cells)];

const isCurrent = ({ inputs, looks }: Program, folder: string): boolean =>
  stillHolds({ inputs, packages: {}, stamps: looks }, folder);

export async function compile(
  cells: Cell[],
  options: Pick<RunOptions, 'path' | 'cache' | 'upTo' | 'copies'>,
): Promise<Compiled> {
  const [folder, cache, key] = [folderOf(options.path), openCache(options), programKey(options.path, cells)];
  const known = cache.get<Program>(key);
  if (known && isCurrent(known, folder)) return { cells: known.cells, program: known };
  const compiled = await askCompiler({
    cells,
    build: { notebook: join(folder, basename(options.path)), upTo: options.upTo, copies: options.copies },
  });
  if (compiled.program && !compiled.isPartial) cache.put(key, compiled.program);
  return compiled;
}

/**
 * The editor looks at a notebook after every edit and every change of a file. Each notebook's last answer is kept here.
 */
const latest = new Map<string, { source: string; answer: Promise<Compiled> }>();

/** What records know their cells by. No code is run and nothing is written. Unless `isTrusted`, no file is read. */
export async function codeCellsOf(path: string, cells: Cell[], isTrusted: boolean): Promise<CodeCell[]> {
  const [folder, source] = [folderOf(path), JSON.stringify([sourceKey(cells), isTrusted])];
  const cached = isTrusted && openCache({ path, cache: 'use' }).get<Program>(programKey(path, cells));
  if (cached && isCurrent(cached, folder)) return cached.cells;
  const last = latest.get(path);
  const known = last?.source === source && (await last.answer.catch(() => undefined));
  if (known && (!known.program || isCurrent(known.program, folder))) return known.cells;
  const answer = askCompiler({ cells, build: isTrusted ? { notebook: join(folder, basename(path)) } : undefined });
  latest.set(path, { source, answer });
  return (await answer).cells;
}
