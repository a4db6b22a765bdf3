// This thread's state, be it the lead or a worker: the program, the cell that is running, and its port to the watchdog.
import { AsyncLocalStorage } from 'node:async_hooks';
import { dirname, sep } from 'node:path';
import { workerData, type TransferListItem } from 'node:worker_threads';
import type { FoundData } from '../../host/places.ts';
import { rawFault } from '../fault.ts';
import { Heartbeat } from '../process/heartbeat.ts';
import type { ThreadData, ThreadMessage } from '../process/messages.ts';
import { postInOrder } from '../process/ordered-ports.ts';
import type { ProgramCell } from '../program.ts';
import type { TrialScope } from './messages.ts';

export const { program, options, scratch, port: leadPort } = workerData as ThreadData;
export const folder = dirname(options.path);
export const heart = new Heartbeat((workerData as ThreadData).memory);
export const isLead = leadPort === undefined;

/** The cell that is running; -1 while imports load. */
export const position = { cell: -1 };

export const cellNow = (): number => (position.cell >= 0 ? position.cell : (program.cells[0]?.cell ?? 0));

export const codeCellAt = (cell: number): ProgramCell =>
  program.cells.findLast((one) => one.cell <= cell) ?? program.cells[0];

export const post = (message: ThreadMessage, transfer?: TransferListItem[]): void =>
  postInOrder((workerData as ThreadData).watchdog, message, transfer);

const warned = new Set<string>();

export function warnOnce(text: string): void {
  if (!warned.has(text)) post({ type: 'warning', cell: cellNow(), text });
  warned.add(text);
}

/** The warnings that bear on the results which follow, and that their records therefore keep. */
export const remarks = new Set<string>();

export function remark(text: string): void {
  remarks.add(text.replaceAll(folder + sep, ''));
  warnOnce(text);
}

/** Each `gameData` so far, once. */
export const foundData = new Map<string, FoundData>();

/** The temporary folders that the library has made for games. */
export const scratchFolders = new Set<string>();

/** Ends the run at once, where an error that the notebook could catch would not do. */
export function abort(error: Error): never {
  post({ type: 'failed', fault: rawFault(error) });
  throw error;
}

/** Set inside trials. */
export const trialScope = new AsyncLocalStorage<TrialScope>();

/** Trials run on any thread, any number of times. */
export function refuseInTrial(what: string): void {
  if (!trialScope.getStore()) return;
  const instead = ['evolve', 'patch', 'explore'].includes(what)
    ? "To balance against the players' best build, make cases a gene and set a goal such as perCase(atMost(0.6))"
    : 'Return what you need, and use measure or replay';
  throw new Error(`${what} cannot be used inside a trial. ${instead}`);
}
