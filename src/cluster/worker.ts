// Takes tasks from the queue. They run in kernels of their own, so this thread is always free to renew the jobs' locks.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { Worker, type Job } from 'bullmq';
import type { Task } from '../host/host.ts';
import { startExecutor, type Executor } from '../kernel/remote/executor.ts';
import { differencesOf, placeOf } from './checkout.ts';
import { connect } from './connection.ts';
import { decode, decodeRemoteCall, encode } from './encoding.ts';
import { KEEP_SECONDS, MAKER, QUEUE, REFUSAL, STOPPING, type JobData } from './keys.ts';

export interface WorkerOptions {
  url: string;
  /** The checkout. */
  home: string;
  /** Tasks at once. */
  slots: number;
  memoryMb: number;
  notify(text: string): void;
}

/** A dead worker's jobs go to another once their locks run out. */
const LOCKS = { lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 3 };
/** A worker says so often that it is there, and is believed for three times as long. */
const PRESENT_MS = 2000;
/** A kernel stays this long after its last task. */
const IDLE_MS = 30_000;

/** Gives a function that stops it. */
export async function startWorker({ url, home, slots, memoryMb, notify }: WorkerOptions): Promise<() => Promise<void>> {
  const { redis, label, keys, options } = await connect(url, notify);
  const executors = new Map<Executor, { remoteCall: string; scratch: string; idle?: NodeJS.Timeout }>();
  let isStopping = false;
  let said = '';
  const sayOnce = (text: string): void => void (said !== (said = text) && notify(text));

  function refuse(why: string): never {
    const message = `${REFUSAL}${hostname()} refused the job: ${why}.`;
    sayOnce(message);
    throw new Error(message);
  }

  // The submitter sends a job again if it fails without a refusal.
  async function blob(hash: string): Promise<Buffer> {
    const bytes = await redis.getBuffer(keys.blob(hash));
    if (!bytes) throw new Error('A blob is missing.');
    return bytes;
  }

  async function openExecutor(hash: string): Promise<Executor> {
    const [remoteCall, data] = decodeRemoteCall(await blob(hash));
    const contents = await Promise.all(data.map(([, own]) => blob(own)));
    if (isStopping) throw new Error(STOPPING);
    const scratch = mkdtempSync(join(tmpdir(), 'ga-run-data-'));
    try {
      const copies = new Map(data.map(([input], i) => [input, join(scratch, i + extname(input))]));
      [...copies.values()].forEach((copy, i) => writeFileSync(copy, contents[i]));
      const path = placeOf(remoteCall, home);
      const differences = differencesOf(remoteCall, path, copies);
      if (differences.length > 0) throw new Error(`in its checkout, ${differences.join('; ')}`);
      sayOnce(`Serving "${remoteCall.join.id}" of ${remoteCall.notebook}`);
      const executor = startExecutor(remoteCall, { path, copies, memoryMb });
      executors.set(executor, { remoteCall: hash, scratch });
      return executor;
    } catch (error) {
      rmSync(scratch, { recursive: true });
      return refuse((error as Error).message);
    }
  }

  async function closeExecutor(executor: Executor): Promise<void> {
    const entry = executors.get(executor);
    if (!executors.delete(executor)) return;
    clearTimeout(entry!.idle);
    await executor.close();
    rmSync(entry!.scratch, { recursive: true, force: true });
  }

  function executorFor(remoteCall: string): Executor | Promise<Executor> {
    const idle = [...executors].filter(([, entry]) => entry.idle);
    const [executor, entry] = idle.find(([, one]) => one.remoteCall === remoteCall) ?? [];
    if (executor) {
      clearTimeout(entry!.idle);
      entry!.idle = undefined;
      return executor;
    }
    // Room for two notebooks that take turns.
    if (executors.size >= 2 * slots && idle.length > 0) void closeExecutor(idle[0][0]);
    return openExecutor(remoteCall);
  }

  async function work({ id, data }: Job<JobData>): Promise<void> {
    if (data.engine !== MAKER.engine) refuse(`it has engine ${MAKER.engine}, and the run has engine ${data.engine}`);
    if (data.version !== MAKER.version)
      refuse(`it has ga-run ${MAKER.version}, and the run has ga-run ${data.version}`);
    const task = decode<Task>(data.task);
    const executor = await executorFor(data.remoteCall);
    const answer = await executor.serve(task);
    if (isStopping) throw new Error(STOPPING);
    if (answer.result) executors.get(executor)!.idle = setTimeout(() => void closeExecutor(executor), IDLE_MS);
    else await closeExecutor(executor);
    await redis.set(keys.answer(id!), encode(answer), 'EX', KEEP_SECONDS);
  }

  const worker = new Worker<JobData>(QUEUE, work, {
    ...options,
    concurrency: slots,
    runRetryDelay: 1000,
    ...LOCKS,
  });
  worker.on(
    'failed',
    (_, { message }) => message === STOPPING || message.startsWith(REFUSAL) || sayOnce(`A job failed: ${message}`),
  );
  await worker.on('error', () => {}).waitUntilReady();
  // BullMQ would count workers with CLIENT LIST, which an ACL may forbid.
  const sayPresent = (): Promise<unknown> => redis.set(keys.worker, '', 'PX', 3 * PRESENT_MS).catch(() => {});
  await sayPresent();
  const presence = setInterval(sayPresent, PRESENT_MS);
  notify(`Ready for jobs from ${label}, ${slots} at a time. It runs whatever code that queue holds.`);

  return async () => {
    isStopping = true;
    clearInterval(presence);
    const closing = worker.close(redis.status !== 'ready');
    await Promise.all([...executors.keys()].map(closeExecutor));
    await closing;
    redis.disconnect();
  };
}
