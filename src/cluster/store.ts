// What is kept in Redis: one queue of jobs, and beside it parcels and answers, each named by a hash.
import { createHash } from 'node:crypto';
import { version } from '../../package.json';
import { ENGINE } from '../study/digest.ts';

export const QUEUE = 'ga-run';
export const MAKER = { engine: ENGINE, version };

/** What a killed run leaves behind is gone after this long. */
export const KEEP_SECONDS = 24 * 3600;

export interface JobData {
  /** These two are read first, and keep their form in every version. */
  engine: number;
  version: string;
  /** The hash of a parcel that holds a briefing, and the hashes of its data by path. */
  briefing: string;
  /** In base64. */
  task: string;
}

export const hashOf = (bytes: Uint8Array | string): string => createHash('sha256').update(bytes).digest('hex');

export const parcelKey = (hash: string): string => `${QUEUE}:parcel:${hash}`;
export const answerKey = (job: string): string => `${QUEUE}:answer:${job}`;
