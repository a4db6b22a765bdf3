// What a kernel and a cluster say to each other about tasks that other machines do.
import type { Overrides, RunResult, Task } from '../../host/host.ts';
import type { Inputs } from '../../records/inputs.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { RawFault } from '../fault.ts';
import type { Program } from '../program.ts';
import type { DiskUse } from '../stamps.ts';
import type { Join } from '../thread/messages.ts';

/** All that it takes to come to one call of a notebook. */
export interface RemoteCall extends Inputs {
  /** The notebook's path from the top of its repository. */
  notebook: string;
  program: Program;
  overrides: Overrides;
  join: Join;
}

export interface RemoteTasks {
  /** Comes with a call's first tasks. `data` holds the inputs that are sent along; the rest must be in the checkout. */
  introduction?: { remoteCall: RemoteCall; data: Map<string, Uint8Array> };
  tasks: [serial: number, task: Task][];
}

export interface Answer {
  /** With neither this nor a fault, the trial was cut off at its timeout. */
  result?: Outcomes | RunResult;
  fault?: RawFault;
  ms?: number;
  log?: string;
  /** What it has learnt from its disk beyond the call's inputs. In place of stamps it has fingerprints. */
  disk?: DiskUse;
}

export interface Reply {
  serial: number;
  answer: Answer;
}

export interface Remote {
  /** Each task is answered once, unless a new introduction makes it needless first. */
  send(errands: RemoteTasks, reply: (reply: Reply) => void): void;
  close(): Promise<void>;
}
