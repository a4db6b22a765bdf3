// The messages between a kernel's process and the command or editor that started it, and between its watchdog and its
// threads.
import type { MessagePort } from 'node:worker_threads';
import type { Task } from '../../host/host.ts';
import type { Owned } from '../../host/owned.ts';
import type { KernelEvent } from '../events.ts';
import type { RawFault } from '../fault.ts';
import type { Program } from '../program.ts';
import type { RemoteTasks, Reply } from '../remote/protocol.ts';
import type { RunOptions } from '../run-options.ts';
import type { Footprint } from '../stamps.ts';
import type { Join, ToLead } from '../thread/messages.ts';
import type { OrderedPort } from './ordered-ports.ts';

export type Ending =
  /** The whole run's footprint, unless its results may not be cached. */
  { type: 'done'; footprint?: Footprint } | { type: 'failed' | 'stopped'; fault: RawFault };

/** What a kernel says while it runs. `served` is what its thread would tell a lead, or nothing once it is cut off. */
export type KernelUpdate = KernelEvent | ({ type: 'remoteTasks' } & RemoteTasks) | { type: 'served'; message?: ToLead };

export type KernelMessage = KernelUpdate | Ending | { type: 'own' | 'disown'; thing: Owned };

export interface Start {
  program: Program;
  options: RunOptions;
  /** With it, the kernel has no lead, and serves that call's tasks. */
  join?: Join;
}

export type HostMessage =
  ({ type: 'start' } & Start) | ({ type: 'reply' } & Reply) | { type: 'task'; task: Task } | { type: 'stop' };

export interface ThreadData {
  program: Program;
  options: RunOptions;
  /** The path for a temporary folder that all threads share. */
  scratch: string;
  memory: SharedArrayBuffer;
  watchdog: OrderedPort;
  /** A worker's line to the lead. */
  port?: MessagePort;
}

export type ThreadMessage = KernelMessage | { type: 'spawn'; port: MessagePort; memory: SharedArrayBuffer };
