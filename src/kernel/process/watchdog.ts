// The main thread of the kernel's process. It runs no user code, so it can always answer: it starts the threads,
// passes on what they say, and ends those that overrun.
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, Worker } from 'node:worker_threads';
import { endOwnGroup, keyOf, release, type Owned } from '../../host/owned.ts';
import { newScratchPath } from '../../host/scratch.ts';
import { rawFault } from '../fault.ts';
import type { RunOptions } from '../run-options.ts';
import type { ToLead, ToWorker } from '../thread/messages.ts';
import { Heartbeat } from './heartbeat.ts';
import { outOfMemory } from './memory.ts';
import type { Ending, HostMessage, KernelMessage, Start, ThreadData, ThreadMessage } from './messages.ts';
import { OrderedPorts } from './ordered-ports.ts';
import { stackOf } from './whereabouts.ts';

interface Thread {
  worker: Worker;
  heart: Heartbeat;
  owned: Map<string | number, Owned>;
  /** The trial that it was last seen in, and since when. */
  seen?: { beat: number; since: number };
  /** When it was last seen to have waited, and for how long in all. */
  rest?: { at: number; idle: number };
  isHalting?: boolean;
}

const LOOK_MS = 20;
const TERMINATE_MS = 200;
const STUCK_MS = 500;
const LONG_TRIAL_MS = 30_000;
/** Node's exit code for a top-level await that nothing can end. */
const UNSETTLED = 13;

const threads = new Set<Thread>();
const ports = new OrderedPorts<ThreadMessage>();
let cell: number | undefined;
let isOver = false;
let hasWarned = false;
let isDebugged = false;

async function die(): Promise<void> {
  isOver = true;
  // The threads end first, so that none starts a program that nobody hears of.
  await Promise.race([Promise.all([...threads].map(({ worker }) => worker.terminate())), sleep(TERMINATE_MS)]);
  ports.flush();
  for (const { owned } of threads) release(owned.values());
  // The whole group, with any program that the notebook started itself.
  endOwnGroup();
}

function end(ending: Ending): void {
  if (isOver) return;
  isOver = true;
  process.send!(
    ending.type === 'done' ? ending : { ...ending, fault: { ...ending.fault, cell: ending.fault.cell ?? cell } },
    die,
  );
}

const fail = (message: string): void => end({ type: 'failed', fault: { message } });

const longestTrial = (): Thread | undefined =>
  [...threads].filter(({ seen }) => seen).sort((a, b) => a.seen!.since - b.seen!.since)[0];

function spawn(data: Omit<ThreadData, 'watchdog'>): Thread {
  const watchdog = ports.open((message) => {
    if (message.type === 'spawn') return isOver || void spawn({ ...data, port: message.port, memory: message.memory });
    if (message.type === 'done' || message.type === 'failed') return end(message);
    if (message.type === 'cell') cell = message.cell;
    if (message.type === 'own') thread.owned.set(keyOf(message.thing), message.thing);
    if (message.type === 'disown') thread.owned.delete(keyOf(message.thing));
    // Only the process that started a program may end it.
    if (!isOver && !('thing' in message && 'pid' in message.thing)) process.send!(message);
  });
  const worker = new Worker(new URL('thread.js', import.meta.url), {
    workerData: { ...data, watchdog } satisfies ThreadData,
    transferList: data.port ? [watchdog.port, data.port] : [watchdog.port],
    resourceLimits: { maxOldGenerationSizeMb: data.options.memoryMb, maxYoungGenerationSizeMb: 96 },
  });
  const thread: Thread = { worker, heart: new Heartbeat(data.memory), owned: new Map() };
  threads.add(thread);
  worker.on('error', (error: NodeJS.ErrnoException) => {
    ports.flush();
    if (error?.code === 'ERR_WORKER_OUT_OF_MEMORY')
      fail(`${outOfMemory(data.options.memoryMb, true)}.${thread.heart.describe()}`);
    else end({ type: 'failed', fault: rawFault(error) });
  });
  worker.on('exit', (code) => {
    ports.flush();
    // Other threads may still use that one.
    thread.owned.delete(data.scratch);
    release(thread.owned.values());
    threads.delete(thread);
    if (thread.heart.isCut) return;
    const why =
      code === UNSETTLED
        ? 'The notebook waits for a promise that nothing will settle.'
        : `A thread ended with code ${code}.`;
    fail(why + thread.heart.describe());
  });
  return thread;
}

/** For how many milliseconds it has not waited for anything. */
function busyFor(thread: Thread): number {
  const [now, { idle }] = [performance.now(), thread.worker.performance.eventLoopUtilization()];
  if (idle !== thread.rest?.idle) thread.rest = { at: now, idle };
  return now - thread.rest.at;
}

/** Ends a thread whose trial has passed its limit, and notes where it was looping. */
async function cutOff(thread: Thread): Promise<void> {
  thread.heart.cut();
  thread.isHalting = true;
  thread.heart.stack = busyFor(thread) > 0 ? await stackOf(thread.worker) : '';
  await thread.worker.terminate();
}

function look(options: RunOptions): void {
  const now = performance.now();
  // A debugger may hold a trial for as long as it likes.
  for (const thread of options.debug ? [] : threads) {
    const { beat, limit, isCut } = thread.heart;
    busyFor(thread);
    if (thread.isHalting) continue;
    if (isCut) void thread.worker.terminate();
    else if (beat === undefined) thread.seen = undefined;
    else if (beat !== thread.seen?.beat) thread.seen = { beat, since: now };
    else if (limit > 0 && now - thread.seen.since > limit) void cutOff(thread);
    else if (limit === 0 && now - thread.seen.since > LONG_TRIAL_MS && !hasWarned) {
      hasWarned = true;
      const text = `A trial has been running for ${LONG_TRIAL_MS / 1000} s. If it is stuck, stop the run; timeout sets a limit.`;
      process.send!({ type: 'warning', cell: cell ?? 0, text: text + thread.heart.describe() } satisfies KernelMessage);
    }
  }
  // A thread's own limit does not count typed arrays.
  if (process.memoryUsage.rss() > options.memoryMb * 2 ** 20)
    fail(`${outOfMemory(options.memoryMb, false)}.${longestTrial()?.heart.describe() ?? ''}`);
}

async function stop(): Promise<void> {
  ports.flush();
  const thread = longestTrial();
  const seconds = thread ? (performance.now() - thread.seen!.since) / 1000 : 0;
  const isStuck = 1000 * seconds > STUCK_MS;
  const message = isStuck
    ? `Stopped in a trial that had run for ${seconds.toFixed(1)} s.${thread!.heart.describe()}`
    : 'Stopped.';
  // Outside a trial, a loop can only be in the thread that runs the cells.
  const looping = isStuck ? thread! : first;
  const stack = busyFor(looping) > STUCK_MS && !isDebugged ? await stackOf(looping.worker) : undefined;
  end({ type: 'stopped', fault: { message, stack } });
}

/** Where the lead is on another machine, the watchdog passes its messages to the one thread through this. */
let line: MessageChannel | undefined;
let first: Thread;

function start({ program, options, join }: Start): void {
  isDebugged = options.debug !== undefined;
  line = join && new MessageChannel();
  first = spawn({ program, options, scratch: newScratchPath(), memory: new Heartbeat().memory, port: line?.port2 });
  setInterval(look, LOOK_MS, options);
  function tell(message?: ToLead): void {
    ports.flush();
    if (!isOver) process.send!({ type: 'served', message } satisfies KernelMessage);
  }
  line?.port1.on('message', tell).on('close', () => first.heart.isCut && tell());
  line?.port1.postMessage(join);
}

process.on('disconnect', die).on('error', die);
process.on('message', (message: HostMessage) => {
  if (message.type === 'start') return start(message);
  if (message.type === 'stop') return void stop();
  if (message.type === 'reply') return first.worker.postMessage(message);
  const work = { items: [message.task], serial: 0, size: 1, piece: 1, describes: true, cursor: new Int32Array(1) };
  line!.port1.postMessage({ type: 'work', work } satisfies ToWorker);
});
