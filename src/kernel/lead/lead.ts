// The lead thread runs the notebook. Its calls queue, and run one at a time in the order in which they were made.
import { setImmediate as macrotask } from 'node:timers/promises';
import { inspect } from 'node:util';
import { installHost } from '../../host/current-host.ts';
import { playerOf, type Call } from '../../host/host.ts';
import { unsavedAmong } from '../../records/inputs.ts';
import type { TrialsTask } from '../../trials/job.ts';
import { quietly } from '../cache.ts';
import { errorOf, frameOf, rawFault, unsavedFault } from '../fault.ts';
import { BUNDLE } from '../program.ts';
import { basisOf, madeCalls } from '../results/call-keys.ts';
import { leadCall } from '../results/calls.ts';
import { setOrphansAside, warnOfOwnChanges } from '../results/record-writer.ts';
import { commonHost, identify, requireOverridesTaken, unsettle, type Identity } from '../thread/common-host.ts';
import { loadNotebook } from '../thread/load.ts';
import type { Settled } from '../thread/messages.ts';
import { onRead, untrackedUse } from '../thread/reads.ts';
import { abort, cellNow, folder, options, position, post, program, refuseInTrial, remark } from '../thread/state.ts';
import { awaitDebugger, playPaused } from './debugging.ts';
import { fingerprintAt, footprintOf, inputsOf } from './provenance.ts';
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
  if (!cell) return;
  const { code, needed } = basisOf(cell, cell.key);
  const digests = needed.flatMap(({ id, digest }): [string, string][] => (digest ? [[id, digest]] : []));
  post({ type: 'basis', cell: cell.cell, code, ...inputsOf(cell), digests });
}

function enterCell(cell: number): void {
  postBasis();
  position.cell = cell;
  post({ type: 'cell', cell });
  postBasis();
}

/** `site` is the stack of the call itself. */
function failure(error: unknown, call: Call<unknown>, { id, cell }: Identity, site = ''): Settled {
  const fault = rawFault(error, cell);
  // What a trial returned, or how long it took, is judged after the user's function has left the stack.
  const player = fault.isOfPlayer && !fault.stack?.includes(BUNDLE) ? frameOf(playerOf(call), program) : '';
  return { fault: { ...fault, call: id, stack: [fault.stack, player, site].join('\n') } };
}

/** If the trial passes, the run ends all the same, since its call has no result to give. */
async function debugTrial(call: Call<unknown>, task: TrialsTask): Promise<never> {
  await playPaused(call, task);
  post({ type: 'note', cell: cellNow(), text: 'This time the trial did not fail. Run the cell to go on.' });
  post({ type: 'done' });
  return new Promise(() => {});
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
    const unsaved = read.aspect === 'content' ? unsavedAmong(options.unsaved, [read.path], folder) : [];
    if (unsaved.length > 0) abort(errorOf(unsavedFault(unsaved)));
    if (read.declared) fingerprintAt(read);
  });
  installHost({
    ...commonHost,
    warn: remark,
    async call<T>(call: Call<T>) {
      const identity = identify(call);
      const site = new Error().stack;
      const settling = queue.then(async (): Promise<Settled> => {
        await macrotask();
        const { trial } = options.debug ?? {};
        const doing = trial?.call === identity.id ? debugTrial(call, trial.task) : leadCall(pool, call, identity, site);
        const settled = await doing.catch((error: unknown) => failure(error, call, identity, site));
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
    if (options.debug) awaitDebugger(options.debug.port);
    await loadNotebook(enterCell);
    // Calls that nobody awaited still finish, and their errors still count.
    do {
      await Promise.all(pending);
      await macrotask();
    } while (pending.size > 0);
    if (options.upTo === undefined) requireOverridesTaken();
    setOrphansAside(options.upTo);
    warnOfOwnChanges();
    if (options.debug) post({ type: 'note', cell: cellNow(), text: 'Under the debugger, no record is written.' });
    const footprint =
      madeCalls.length > 0 || untrackedUse() === undefined ? footprintOf(program.cells.at(-1)) : undefined;
    postBasis();
    post({ type: 'done', footprint: footprint && { ...footprint, stamps: [...footprint.stamps, ...program.looks] } });
  } catch (error) {
    postBasis();
    if (pending.size === 0) quietly(() => setOrphansAside(position.cell - 1));
    post({ type: 'failed', fault: rawFault(error) });
  }
}
