// The compiler's process. It answers once and is thrown away, with the memory that WebAssembly never gives back.
import type { Cell } from '../../notebook/cell.ts';
import type { CodeCell } from '../../records/standing.ts';
import type { Fault } from '../fault.ts';
import type { Program } from '../protocol.ts';
import { bundleOf } from './bundle.ts';
import { CompileError, startCompiler } from './esbuild.ts';
import { outlineOf, requireOrder } from './outline.ts';

/** Without `build`, it only hashes the cells, and reads no file. */
export interface CompileRequest {
  cells: Cell[];
  build?: { folder: string; upTo: number };
}

export type CompileReply = { hashes: CodeCell[] } | { program: Program } | { fault: Fault };

async function answer({ cells, build }: CompileRequest): Promise<CompileReply> {
  const compiler = await startCompiler();
  const outlines = await outlineOf(compiler, cells);
  if (!build) return { hashes: outlines.map(({ cell, title, code }) => ({ cell, title, code })) };
  const { folder, upTo } = build;
  try {
    requireOrder(outlines, cells, upTo);
    const running = outlines.filter(({ cell }) => cell <= upTo);
    return { program: await bundleOf(compiler, cells.slice(0, upTo + 1), running, folder) };
  } catch (error) {
    if (error instanceof CompileError) return { fault: error.fault };
    throw error;
  }
}

process.once('message', async (request: CompileRequest) => process.send!(await answer(request)));
