// The lead thread runs the notebook. Its calls queue, and run one at a time in the order in which they were made.
import { setImmediate as macrotask } from 'node:timers/promises';
import { inspect } from 'node:util';
import { installHost } from '../../host/current-host.ts';
import type { Call } from '../../host/host.ts';
import { rawFault } from '../fault.ts';
import { commonHost, identify, requireOverridesTaken, unsettle } from '../thread/common-host.ts';
import { loadNotebook } from '../thread/load.ts';
import type { Settled } from '../thread/messages.ts';
import { onRead, untrackedUse } from '../thread/reads.ts';
import { cellNow, options, position, post, program, refuseInTrial } from '../thread/state.ts';
import { digests, leadCall } from './calls.ts';
import { fingerprintAt, footprintOf, inputsOf } from './provenance.ts';
import { setOrphansAside, warnOfOwnChanges } from './record-writer.ts';
import { refuseOutput, write } from './saved-files.ts';
import { WorkerPool } from './worker-pool.ts';

const MOST_SHOWN = 20_000_000;

/** As JSON; what JSON has no form for becomes text. */
function shown(value: unknown): unknown {
  const asText = (_: string, part: unknown): unknown =>
    part instanceof Map ||
    part instanceof Set ||
    ['bigint', 'function', 'symbol'].includes(typeof part) ||
    (typeof part === 'number' && !Number.isFinite(part))
      ? inspect(part)
      : part;
  const text = JSON.stringify(value, asText) ?? '"undefined"';
  if (text.length > MOST_SHOWN)
    throw new Error('show was given more than its limit of 20 MB. Show a summary, and save the rest.');
  return JSON.parse(text);
}

function postBasis(): void {
  const cell = program.cells.find((one) => one.cell === position.cell);
  if (cell) post({ type: 'basis', cell: cell.cell, code: cell.code, ...inputsOf(cell), digests });
}

function enterCell(cell: number): void {
  postBasis();
  position.cell = cell;
  post({ type: 'cell', cell });
  postBasis();
}

export async function leadNotebook(): Promise<void> {
  const pool = new WorkerPool();
  let queue: Promise<unknown> = Promise.resolve();
  const pending = new Set<Promise<unknown>>();
  function track<T>(work: Promise<T>): Promise<T> {
    const over: Promise<unknown> = work.catch(() => {}).finally(() => pending.delete(over));
    pending.add(over);
    return work;
  }

  onRead((read) => {
    refuseOutput(read);
    if (read.declared) fingerprintAt(read);
  });
  installHost({
    ...commonHost,
    async call<T>(call: Call<T>) {
      const identity = identify(call);
      const site = new Error().stack;
      const settling = queue.then(async (): Promise<Settled> => {
        await macrotask();
        const settled = await leadCall(pool, call, identity).catch((error: unknown) => {
          const fault = rawFault(error, identity.cell);
          return { fault: { ...fault, stack: `${fault.stack}\n${site}` } };
        });
        pool.settle(identity.id, settled);
        return settled;
      });
      queue = settling;
      return unsettle<T>(await track(settling), call.kind);
    },
    show(value) {
      refuseInTrial('show');
      post({ type: 'show', cell: cellNow(), value: shown(value) });
    },
    write: (path, saving) => track(write(path, saving)),
  });

  try {
    await loadNotebook(enterCell);
    // Calls that nobody awaited still finish, and their errors still count.
    do {
      await Promise.all(pending);
      await macrotask();
    } while (pending.size > 0);
    if (options.upTo === undefined) {
      requireOverridesTaken();
      setOrphansAside();
    }
    warnOfOwnChanges();
    const footprint =
      digests.length > 0 || untrackedUse() === undefined ? footprintOf(program.cells.at(-1)) : undefined;
    postBasis();
    post({ type: 'done', footprint });
  } catch (error) {
    postBasis();
    post({ type: 'failed', fault: rawFault(error) });
  }
}
