import { dirname } from 'node:path';
import type { Cell } from '../../notebook/cell.ts';
import { changedInputs } from '../../records/inputs.ts';
import type { CodeCell } from '../../records/standing.ts';
import { openCache } from '../cache.ts';
import type { Fault } from '../fault.ts';
import { forkNode } from '../process.ts';
import type { Program, RunOptions } from '../protocol.ts';
import type { CompileReply, CompileRequest } from './main.ts';

async function ask(request: CompileRequest): Promise<CompileReply> {
  const child = forkNode('compiler.js');
  let stderr = '';
  child.stderr!.on('data', (text) => (stderr += text));
  child.send(request);
  try {
    return await new Promise((resolve, reject) => {
      child.once('message', resolve).once('error', reject);
      child.once('close', () => reject(new Error(`The compiler ended unexpectedly. ${stderr.slice(-1000)}`)));
    });
  } finally {
    child.kill();
  }
}

/** All that decides what a notebook's cells do and where their outputs go. */
export const sourceKey = (cells: readonly Cell[]): unknown =>
  cells.map(({ kind, title, text }) => (kind === 'code' ? [title, text] : 0));

/** Compiles the cells down to `upTo`. */
export async function compile(
  cells: Cell[],
  upTo: number,
  options: Pick<RunOptions, 'path' | 'cache'>,
): Promise<{ program: Program } | { fault: Fault }> {
  const folder = dirname(options.path);
  const cache = openCache(options);
  const key = ['program', sourceKey(cells), upTo];
  const program = cache.get<Program>(key);
  if (program && changedInputs({ inputs: program.inputs, packages: {} }, folder).length === 0) return { program };
  const reply = (await ask({ cells, build: { folder, upTo } })) as { program: Program } | { fault: Fault };
  if ('program' in reply) cache.put(key, reply.program);
  return reply;
}

/** The hashes by which records know their cells. No code is run. */
export const hashCells = async (cells: Cell[]): Promise<CodeCell[]> =>
  ((await ask({ cells })) as { hashes: CodeCell[] }).hashes;
