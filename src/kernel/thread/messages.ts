// What the lead thread and its workers say to each other.
import type { RunResult, RunTask } from '../../host/host.ts';
import type { Job, TrialsTask } from '../../trials/job.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { RawFault } from '../fault.ts';
import type { DiskUse } from '../stamps.ts';

/** How a call ended, in the form that the cache holds and every thread is given. `recordOf` is the call's id, where
 *  the value comes from a record alone. */
export type Settled = { value: Uint8Array; recordOf?: string; fault?: undefined } | { fault: RawFault };

/** The cache answers a simulator only in a plain 'trial'. A 'repeat' was played before, so its log is dropped. */
export type TrialScope = 'trial' | 'fresh' | 'repeat';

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
  scope?: TrialScope;
}

/** `ms` is how long it took, and `cached` how many of its trials the cache answered. */
export type Piece = { from: number; to: number; ms?: number; cached?: number } & (
  { result: Outcomes | RunResult; fault?: undefined } | { fault: RawFault }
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
