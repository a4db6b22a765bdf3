// Work that threads share. Each takes the next piece from a counter in shared memory, so none waits to be told, and
// results are put together by their place.
import { deepFreeze } from '../../input/json.ts';
import { clamp } from '../../numeric/math.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { Call } from '../../host/host.ts';
import { partTask, type Job, type TrialsTask } from '../../trials/job.ts';
import type { RunSummary, RunTask } from '../../calls/sweep/run.ts';
import { rawFault, type RawFault } from '../process/messages.ts';
import type { Settled } from './common-host.ts';
import type { DiskUse } from './reads.ts';
import { heart, options, trialScope } from './thread.ts';

export interface Work {
  serial: number;
  /** The trials of a job, or the given tasks. */
  items: Job | readonly (RunTask | TrialsTask)[];
  size: number;
  /** How many a thread takes at once. */
  piece: number;
  cursor: Int32Array;
  /** Whether a trial takes long enough to write its genome down for the watchdog. */
  describes: boolean;
  isRepeat?: boolean;
}

export type Piece = { from: number; to: number } & (
  { result: Outcomes | RunSummary; fault?: undefined } | { fault: RawFault }
);

/** Calls a worker to a call, with the results before it that it lacks. */
export interface Join {
  type: 'join';
  id: string;
  options: string;
  settled: [string, Settled][];
}

export type ToWorker = Join | { type: 'work'; work: Work };

export type ToLead =
  | { type: 'ready'; id: string }
  | { type: 'broken'; fault: RawFault }
  | { type: 'pieces'; serial: number; pieces: Piece[]; disk: DiskUse };

export const isJob = (items: Work['items']): items is Job => !Array.isArray(items);

/** Takes a piece and does it. Undefined when none is left. */
export function takePiece(call: Call<unknown>, work: Work, most = work.piece): Piece | Promise<Piece> | undefined {
  const { items, cursor } = work;
  // Pieces shrink toward the end, so that the threads finish together.
  const size = Math.ceil(clamp((work.size - Atomics.load(cursor, 0)) / (3 * options.workers), most / 12, most));
  const from = Atomics.add(cursor, 0, size);
  if (from >= work.size) return undefined;
  const to = Math.min(work.size, from + size);
  const task = isJob(items) ? partTask(items, from, to) : items[from];
  // Genomes that came in a message are copies, which nothing has frozen.
  if (task.type === 'trials') task.job.batch.genomes.forEach(deepFreeze);
  heart.claim = from;
  const monitor = heart.monitor(work.describes, task.type === 'trials' ? task.job.timeout : 0);
  const failed = (error: unknown): Piece => ({ from, to, fault: rawFault(error) });
  try {
    const result = trialScope.run(work.isRepeat ? 'repeat' : 'trial', () => call.serve(task, monitor));
    return result instanceof Promise
      ? result.then((awaited) => ({ from, to, result: awaited }), failed)
      : { from, to, result };
  } catch (error) {
    return failed(error);
  }
}
