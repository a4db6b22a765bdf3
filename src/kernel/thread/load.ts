// Sets the thread up as a notebook expects it, and runs the bundle.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { resolve as resolveImport } from 'import-meta-resolve';
import { previewSweep } from '../../calls/sweep/plan.ts';
import * as library from '../../index.ts';
import { ambient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { rawFault } from '../fault.ts';
import { BRIDGE } from '../program.ts';
import { captureConsole } from './console.ts';
import { portableMath } from './portable-math.ts';
import { unwatched } from './reads.ts';
import { folder, heart, options, position, post, program } from './state.ts';
import { watchDisk } from './watch-disk.ts';

function linked(): string {
  return program.externals.reduce((bundle, { placeholder, specifier, importer }) => {
    try {
      const url = resolveImport(specifier, pathToFileURL(resolve(folder, importer)).href);
      return bundle.replaceAll(JSON.stringify(placeholder), () => JSON.stringify(url));
    } catch (error) {
      throw new Error(
        `Cannot find the package "${specifier}". Install it with npm, beside the notebook or in a folder above it.`,
        { cause: error },
      );
    }
  }, program.bundle);
}

/** Thrown at the top level, to end the notebook before its last cell. */
const HALT = Symbol('halt');

function halt(): never {
  throw HALT;
}

/** `enterCell` is called as each cell starts, and must set `position`. */
export async function loadNotebook(enterCell: (cell: number) => void): Promise<void> {
  const bundle = unwatched(linked);
  // Imports have a stream apart, so that one in a later cell does not change what an earlier cell draws.
  let topLevel = createRng('imports');
  Object.assign(Math, portableMath, { random: () => (ambient.rng ?? topLevel).float() });
  captureConsole();
  watchDisk();
  const exit = process.exit;
  process.exit = (code) => {
    post({
      type: 'failed',
      fault: rawFault(new Error(`The notebook called process.exit(${code ?? ''}).${heart.describe()}`)),
    });
    return exit();
  };
  // Node itself calls it after an uncaught error, which is the cause to report.
  process.on('uncaughtExceptionMonitor', () => (process.exit = exit));
  const url = pathToFileURL(options.path).href;
  function enter(cell: number): void {
    if (cell > (options.upTo ?? Infinity)) halt();
    if (position.cell < 0) topLevel = createRng('notebook');
    enterCell(cell);
  }
  Object.assign(globalThis, {
    [BRIDGE]: { library, previewSweep, url, folder, enter, halt, require: createRequire(url) },
  });
  await import(`data:text/javascript;base64,${Buffer.from(bundle).toString('base64')}`).catch((error: unknown) => {
    if (error !== HALT) throw error;
  });
}
