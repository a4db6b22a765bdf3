// Puts a run's tasks on the queue and brings back their answers. Whatever it finds missing in Redis it puts back, so a
// restart, a lost job or a job that ran twice only costs time.
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, QueueEvents } from 'bullmq';
import { messageOf } from '../input/messages.ts';
import type { Answer, Remote, RemoteTasks } from '../kernel/remote/protocol.ts';
import { connect } from './connection.ts';
import { decode, encode, encodeRemoteCall } from './encoding.ts';
import { hashOf, KEEP_SECONDS, MAKER, QUEUE, REFUSAL, STOPPING, type JobData } from './keys.ts';

const LOOK_MS = 1000;
const TIDY_MS = 2000;
/** A job that has failed so often will not do better. */
const MOST_FAILURES = 5;

export async function openSubmitter(url: string, notify: (text: string) => void): Promise<Remote> {
  const { redis, label, keys, options } = await connect(url, notify);
  const queue = new Queue<JobData>(QUEUE, {
    ...options,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 2000 } },
  }).on('error', () => {});
  const events = new QueueEvents(QUEUE, options).on('error', () => {});

  const open = new Map<string, { data: JobData; failures: number; listeners: ((answer: Answer) => void)[] }>();
  const blobs = new Map<string, Buffer>();
  let remoteCall = '';
  let [isWaiting, isClosed] = [false, false];

  function deliver(id: string, answer: Answer): void {
    const listeners = open.get(id)?.listeners ?? [];
    open.delete(id);
    for (const listener of listeners) listener(answer);
  }

  function noteFailure(id: string, reason: string): void {
    const job = open.get(id);
    if (job && ++job.failures >= MOST_FAILURES)
      deliver(id, { fault: { message: `A job failed ${MOST_FAILURES} times on the workers of ${label}: ${reason}` } });
  }

  /** A fault from before the job was sent may have been mended since. */
  async function collect(id: string, takesFaults = true): Promise<void> {
    if (!open.has(id)) return;
    const [bytes] = await Promise.all([redis.getBuffer(keys.answer(id)), redis.del(keys.answer(id))]);
    try {
      const answer = bytes && decode<Answer>(bytes);
      if (answer && (answer.result || takesFaults)) deliver(id, answer);
    } catch (error) {
      noteFailure(id, `its answer cannot be read (${messageOf(error)})`);
    }
  }

  async function storeBlobs(): Promise<void> {
    for (const [hash, bytes] of blobs)
      if (!(await redis.expire(keys.blob(hash), KEEP_SECONDS)))
        await redis.set(keys.blob(hash), bytes, 'EX', KEEP_SECONDS);
  }

  async function enqueue(ids: string[], isAgain: boolean): Promise<void> {
    await Promise.all(ids.map((id) => collect(id, isAgain)));
    const jobs = ids.flatMap((jobId) =>
      open.has(jobId) ? { name: 'task', data: open.get(jobId)!.data, opts: { jobId } } : [],
    );
    if (jobs.length > 0) await queue.addBulk(jobs);
  }

  async function look(): Promise<void> {
    if (open.size === 0) return;
    await storeBlobs();
    const ids = [...open.keys()];
    const present = await Promise.all(ids.map((id) => redis.exists(queue.toKey(id))));
    await enqueue(
      ids.filter((_, i) => !present[i]),
      true,
    );
    const wasWaiting = isWaiting;
    isWaiting = !(await redis.exists(keys.worker));
    if (isWaiting && !wasWaiting) notify(`Waiting for a worker on ${label}. Start one with: ga-run worker --redis URL`);
  }

  /** Forgets the call that is over, and gives a function that removes its jobs and blobs from Redis. */
  function withdraw(): () => Promise<unknown> {
    const [ids, hashes] = [[...open.keys()], [...blobs.keys()]];
    open.clear();
    blobs.clear();
    const used = [...ids.map(keys.answer), ...hashes.map(keys.blob)];
    return () => Promise.all([...ids.map((id) => queue.remove(id)), ...used.map((key) => redis.del(key))]);
  }

  function introduce({ remoteCall: given, data }: NonNullable<RemoteTasks['introduction']>): void {
    const pack = (bytes: Uint8Array | string): string => {
      const hash = hashOf(bytes);
      blobs.set(hash, Buffer.from(bytes));
      return hash;
    };
    remoteCall = pack(
      encodeRemoteCall(
        given,
        [...data].map(([path, bytes]) => [path, pack(bytes)]),
      ),
    );
  }

  let turn: Promise<unknown> = events.waitUntilReady();
  /**
   * An error while the connection is down is mended by the next look. Any other, such as a full Redis, ends the run.
   */
  function inTurn(work: () => Promise<unknown>): Promise<unknown> {
    return (turn = turn.then(work).catch(({ message }: Error) => {
      if (redis.status !== 'ready' || message.startsWith('LOADING')) return;
      for (const id of [...open.keys()]) deliver(id, { fault: { message: `Redis at ${label} refused: ${message}` } });
    }));
  }
  const lookLater = (): void => void setTimeout(() => isClosed || inTurn(look).then(lookLater), LOOK_MS).unref();
  lookLater();
  events.on('completed', ({ jobId }) => collect(jobId).catch(() => {}));
  // A worker's refusal is plain text, which any version can read.
  events.on('failed', ({ jobId, failedReason }) => {
    if (failedReason.startsWith(REFUSAL)) deliver(jobId, { fault: { message: failedReason } });
    else if (failedReason !== STOPPING) noteFailure(jobId, failedReason);
  });

  return {
    send({ introduction, tasks }, reply) {
      if (introduction) {
        void inTurn(withdraw());
        introduce(introduction);
        void inTurn(storeBlobs);
      }
      const ids = tasks.map(([serial, task]) => {
        const data = { ...MAKER, remoteCall, task: encode(task) };
        const id = `e${hashOf(JSON.stringify(data))}`;
        if (!open.has(id)) open.set(id, { data, failures: 0, listeners: [] });
        open.get(id)!.listeners.push((answer) => reply({ serial, answer }));
        return id;
      });
      void inTurn(() => enqueue(ids, false));
    },
    async close() {
      isClosed = true;
      await Promise.race([inTurn(withdraw()), sleep(TIDY_MS, undefined, { ref: false })]);
      await Promise.race([
        Promise.allSettled([events.close(), queue.close()]),
        sleep(TIDY_MS, undefined, { ref: false }),
      ]);
      redis.disconnect();
    },
  };
}
