// Takes errands from the queue. They run in kernels of their own, so this thread is always free to renew the jobs' locks.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { Worker, type Job } from 'bullmq';
import { startServant, type Servant } from '../kernel/remote/executor.ts';
import type { Task } from '../host/host.ts';
import { differencesOf, placeOf } from './checkout.ts';
import { connect } from './connection.ts';
import { decode, decodeBriefing, encode } from './encoding.ts';
import { KEEP_SECONDS, MAKER, QUEUE, REFUSAL, STOPPING, type JobData } from './keys.ts';

export interface WorkerOptions {
  url: string;
  /** The checkout. */
  home: string;
  /** Errands at once. */
  slots: number;
  memoryMb: number;
  notify(text: string): void;
}

/** A dead worker's jobs go to another once their locks run out. */
const LOCKS = { lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 3 };
/** A worker says so often that it is there, and is believed for three times as long. */
const PRESENT_MS = 2000;
/** A kernel stays this long after its last errand. */
const IDLE_MS = 30_000;

/** Gives a function that stops it. */
export async function startWorker({ url, home, slots, memoryMb, notify }: WorkerOptions): Promise<() => Promise<void>> {
  const { redis, label, keys, options } = await connect(url, notify);
  const hired = new Map<Servant, { briefing: string; scratch: string; idle?: NodeJS.Timeout }>();
  let isStopping = false;
  let said = '';
  const sayOnce = (text: string): void => void (said !== (said = text) && notify(text));

  function refuse(why: string): never {
    const message = `${REFUSAL}${hostname()} refused the job: ${why}.`;
    sayOnce(message);
    throw new Error(message);
  }

  // The submitter sends a job again if it fails without a refusal.
  async function parcel(hash: string): Promise<Buffer> {
    const bytes = await redis.getBuffer(keys.parcel(hash));
    if (!bytes) throw new Error('A parcel is missing.');
    return bytes;
  }

  async function hire(hash: string): Promise<Servant> {
    const [briefing, data] = decodeBriefing(await parcel(hash));
    const contents = await Promise.all(data.map(([, own]) => parcel(own)));
    if (isStopping) throw new Error(STOPPING);
    const scratch = mkdtempSync(join(tmpdir(), 'ga-run-data-'));
    try {
      const copies = new Map(data.map(([input], i) => [input, join(scratch, i + extname(input))]));
      [...copies.values()].forEach((copy, i) => writeFileSync(copy, contents[i]));
      const path = placeOf(briefing, home);
      const differences = differencesOf(briefing, path, copies);
      if (differences.length > 0) throw new Error(`in its checkout, ${differences.join('; ')}`);
      sayOnce(`Serving "${briefing.join.id}" of ${briefing.notebook}`);
      const servant = startServant(briefing, { path, copies, memoryMb });
      hired.set(servant, { briefing: hash, scratch });
      return servant;
    } catch (error) {
      rmSync(scratch, { recursive: true });
      return refuse((error as Error).message);
    }
  }

  async function dismiss(servant: Servant): Promise<void> {
    const post = hired.get(servant);
    if (!hired.delete(servant)) return;
    clearTimeout(post!.idle);
    await servant.close();
    rmSync(post!.scratch, { recursive: true, force: true });
  }

  function servantFor(briefing: string): Servant | Promise<Servant> {
    const idle = [...hired].filter(([, post]) => post.idle);
    const [servant, post] = idle.find(([, one]) => one.briefing === briefing) ?? [];
    if (servant) {
      clearTimeout(post!.idle);
      post!.idle = undefined;
      return servant;
    }
    // Room for two notebooks that take turns.
    if (hired.size >= 2 * slots && idle.length > 0) void dismiss(idle[0][0]);
    return hire(briefing);
  }

  async function work({ id, data }: Job<JobData>): Promise<void> {
    if (data.engine !== MAKER.engine) refuse(`it has engine ${MAKER.engine}, and the run has engine ${data.engine}`);
    if (data.version !== MAKER.version)
      refuse(`it has ga-run ${MAKER.version}, and the run has ga-run ${data.version}`);
    const task = decode<Task>(data.task);
    const servant = await servantFor(data.briefing);
    const answer = await servant.serve(task);
    if (isStopping) throw new Error(STOPPING);
    if (answer.result) hired.get(servant)!.idle = setTimeout(() => void dismiss(servant), IDLE_MS);
    else await dismiss(servant);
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
    await Promise.all([...hired.keys()].map(dismiss));
    await closing;
    redis.disconnect();
  };
}
