// A worker follows the notebook in step. Where the lead searches, it serves trials; then it takes the lead's result.
import type { MessagePort } from 'node:worker_threads';
import { installHost } from '../../host/current-host.ts';
import type { Call } from '../../host/host.ts';
import { rawFault } from '../fault.ts';
import { commonHost, identify, unsettle } from '../thread/common-host.ts';
import { loadNotebook } from '../thread/load.ts';
import { isJob, type Piece, type Settled, type ToLead, type ToWorker, type Work } from '../thread/messages.ts';
import { takeDiskUse } from '../thread/reads.ts';
import { position, refuseInTrial } from '../thread/state.ts';
import { takePiece } from '../thread/work.ts';

const REPLY_MS = 50;

/** How long it may stand at another call than the lead's before that counts as another path. */
const DIVERGED_MS = 5000;

const ADVICE =
  'Every thread runs the notebook, so its code must not depend on the clock, the thread, or state that a trial changes.';

export function followNotebook(port: MessagePort): void {
  const calls = new Map<string, { call: Call<unknown>; options: string; settle(settled: Settled): void }>();
  const early = new Map<string, Settled>();
  const send = (message: ToLead): void => port.postMessage(message);
  const giveUp = (message: string): void => send({ type: 'broken', fault: { message: `${message} ${ADVICE}` } });
  let wanted: { id: string; options: string } | undefined;
  let current: Call<unknown>;
  let isFinished = false;
  let diverged: NodeJS.Timeout | undefined;

  function answerJoin(): void {
    clearTimeout(diverged);
    if (!wanted) return;
    const { id, options } = wanted;
    const own = calls.get(id);
    const isLost = (): void => giveUp(`A worker thread never came to the call "${id}".`);
    if (!own)
      return void (calls.size > 0 || isFinished
        ? (diverged = setTimeout(isLost, isFinished && calls.size === 0 ? 200 : DIVERGED_MS))
        : 0);
    wanted = undefined;
    current = own.call;
    if (own.options === options) send({ type: 'ready', id });
    else giveUp(`The call "${id}" has other options on a worker thread than on the lead.`);
  }

  async function serve(work: Work): Promise<void> {
    // What a thread that may be cut off has not yet sent is lost with it.
    const patience = isJob(work.items) && !work.items.timeout ? REPLY_MS : 0;
    let pieces: Piece[] = [];
    let since = performance.now();
    function reply(): void {
      send({ type: 'pieces', serial: work.serial, pieces, disk: takeDiskUse() });
      [pieces, since] = [[], performance.now()];
    }
    for (let taken; (taken = takePiece(current, work));) {
      const piece = taken instanceof Promise ? await taken : taken;
      pieces.push(piece);
      if (piece.fault) break;
      if (performance.now() - since >= patience) reply();
    }
    if (pieces.length > 0) reply();
  }

  async function receive(message: ToWorker): Promise<void> {
    if (message.type === 'work') return serve(message.work);
    for (const [id, settled] of message.settled) {
      const waiting = calls.get(id);
      if (waiting) waiting.settle(settled);
      else early.set(id, settled);
      calls.delete(id);
    }
    wanted = message;
    answerJoin();
  }

  let queue = Promise.resolve();
  const broken = (error: unknown): void => send({ type: 'broken', fault: rawFault(error) });
  port.on('message', (message: ToWorker) => (queue = queue.then(() => receive(message)).catch(broken)));
  // If it ended with the lead, the watchdog might hear of that first, and take it for the cause.
  port.on('close', () => setInterval(() => {}, 1 << 30));

  installHost({
    ...commonHost,
    warn() {},
    async call<T>(call: Call<T>) {
      const { id, options } = identify(call);
      const settled = await new Promise<Settled>((settle) => {
        // After one macrotask, as on the lead.
        if (early.has(id)) setImmediate(settle, early.get(id)!);
        else calls.set(id, { call, options, settle });
        early.delete(id);
        answerJoin();
      });
      return unsettle<T>(settled, call.kind);
    },
    show: () => refuseInTrial('show'),
    write: async () => refuseInTrial('save'),
  });
  loadNotebook((cell) => (position.cell = cell)).then(
    () => ((isFinished = true), answerJoin()),
    (error: unknown) => {
      const fault = rawFault(error);
      send({
        type: 'broken',
        fault: { ...fault, message: `On a worker thread, but not on the lead: ${fault.message}\n${ADVICE}` },
      });
    },
  );
}
