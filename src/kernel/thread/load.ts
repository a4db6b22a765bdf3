// Sets the thread up as a notebook expects it, and runs the bundle.
import { previewSweep } from '../../calls/sweep/plan.ts';
import * as library from '../../index.ts';
import { ambient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { rawFault } from '../fault.ts';
import { noteBuiltIns } from '../keys/watch-built-ins.ts';
import { BRIDGE } from '../program.ts';
import { captureConsole } from './console.ts';
import { linked, placeOf, requireExternal } from './modules.ts';
import { portableMath } from './portable-math.ts';
import { unwatched } from './reads.ts';
import { heart, options, position, post } from './state.ts';
import { watchDisk } from './watch-disk.ts';
import { watchEnvironment } from './watch-environment.ts';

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
  watchEnvironment();
  watchDisk();
  noteBuiltIns();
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
  function enter(cell: number): void {
    if (cell > (options.upTo ?? Infinity)) halt();
    if (position.cell < 0) topLevel = createRng('notebook');
    enterCell(cell);
  }
  Object.assign(globalThis, {
    [BRIDGE]: { library, previewSweep, enter, halt, placeOf, require: requireExternal },
  });
  await import(`data:text/javascript;base64,${Buffer.from(bundle).toString('base64')}`).catch((error: unknown) => {
    if (error !== HALT) throw error;
  });
}
