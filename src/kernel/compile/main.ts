// The compiler's process. It answers one request at a time, and remembers nothing from one to the next.
import type { Cell } from '../../notebook/cell.ts';
import type { CodeCell } from '../../records/staleness.ts';
import type { Fault } from '../fault.ts';
import type { Program } from '../program.ts';
import { bundleOf } from './bundle.ts';
import { CompileError, startCompiler } from './esbuild.ts';
import { codeCellOf, outlineOf, requireOrder } from './outline.ts';

/** Without `build`, it only hashes the cells, and reads no file. */
export interface CompileRequest {
  cells: Cell[];
  build?: { notebook: string; upTo?: number; copies?: ReadonlyMap<string, string> };
}

/** `isPartial` says that a cell after `upTo` does not compile, so that the program ends there. */
export type Compiled = { cells: CodeCell[] } & (
  | { program: Program; isPartial?: boolean; fault?: undefined }
  | { program?: undefined; fault?: Fault; files?: string[] }
);

const starting = startCompiler();

async function answer({ cells, build }: CompileRequest): Promise<Compiled> {
  const compiler = await starting;
  const outlines = await outlineOf(compiler, cells);
  if (!build) return { cells: outlines.map(codeCellOf) };
  async function compileTo(upTo: number): Promise<Compiled> {
    try {
      requireOrder(outlines, cells, upTo);
      const running = outlines.filter(({ cell }) => cell <= upTo);
      const program = await bundleOf(compiler, cells.slice(0, upTo + 1), running, build!.notebook, build!.copies);
      return { cells: program.cells, program, isPartial: upTo < cells.length - 1 };
    } catch (error) {
      if (error instanceof CompileError)
        return { cells: outlines.map(codeCellOf), fault: error.fault, files: error.files };
      throw error;
    }
  }
  // A cell that is run alone loads what Run All would, so that the two agree.
  const whole = await compileTo(cells.length - 1);
  return whole.program || build.upTo === undefined ? whole : compileTo(build.upTo);
}

process.on('message', async (request: CompileRequest) => process.send!(await answer(request)));
process.on('disconnect', () => process.exit());
