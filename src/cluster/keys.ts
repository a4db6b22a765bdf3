// What is kept in Redis, and under which keys: one queue of jobs, and blobs and answers that are named by their hashes.
import { createHash } from 'node:crypto';
import { version } from '../../package.json';
import { ENGINE } from '../calls/digest.ts';

export const QUEUE = 'ga-run';
export const MAKER = { engine: ENGINE, version };

/** What a killed run leaves behind is gone after this long. */
export const KEEP_SECONDS = 24 * 3600;

export interface JobData {
  /** These two are read first, and keep their form in every version. */
  engine: number;
  version: string;
  /** The hash of a blob that holds the call, and the hashes of its data by path. */
  remoteCall: string;
  task: string;
}

export const hashOf = (bytes: Uint8Array | string): string => createHash('sha256').update(bytes).digest('hex');

export interface Keys {
  queuePrefix: string;
  blob(hash: string): string;
  answer(job: string): string;
  /** It exists while some worker is alive. */
  worker: string;
}

/** On a Redis Cluster, braces put all keys on one node, as BullMQ's scripts need. */
export function keysOf(isSharded: boolean): Keys {
  const own = isSharded ? `{${QUEUE}}` : QUEUE;
  return {
    queuePrefix: isSharded ? own : 'bull',
    blob: (hash) => `${own}:blob:${hash}`,
    answer: (job) => `${own}:answer:${job}`,
    worker: `${own}:worker`,
  };
}

/** The start of the reason for a failed job that no other attempt would mend. */
export const REFUSAL = 'The worker on ';

/** The reason for a failed job that is no fault of the job's. */
export const STOPPING = 'The worker is stopping.';
