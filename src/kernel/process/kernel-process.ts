// Starts and stops a kernel, which is the child process that runs a notebook, and sees that nothing of it is left.
import { fork, type ChildProcess, type ForkOptions } from 'node:child_process';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { keyOf, ownProgram, release, type Owned } from '../../host/owned.ts';
import { outOfMemory } from './memory.ts';
import type { Ending, HostMessage, KernelMessage, KernelUpdate, Start } from './messages.ts';

export interface KernelProcess {
  send(message: HostMessage): void;
  stop(): void;
  ended: Promise<Ending>;
}

/** How long the watchdog gets to say where it was stopped. */
const GRACE_MS = 900;

function crashOf(signal: string | number | null, stderr: string, memoryMb: number): string {
  if (/out of memory|allocation failed|invalid (table |array )?(size|length)/i.test(stderr)) {
    return `${outOfMemory(memoryMb, true)}, or made an array larger than JavaScript allows.`;
  }
  const hint = signal === 'SIGKILL' ? ' The system may have run out of memory.' : '';
  return `The notebook's process ended unexpectedly (${signal}).${hint}\n${stderr.slice(-1000)}`.trim();
}

/** Starts one of the tool's own scripts on the Node that runs this one, which may be an editor's. */
export const forkNode = (script: string, options?: ForkOptions): ChildProcess =>
  fork(fileURLToPath(new URL(script, import.meta.url)), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    ...options,
  });

export function startKernel(start: Start, onMessage: (message: KernelUpdate) => void): KernelProcess {
  // In a group of its own, which can be ended as one.
  const child = forkNode('watchdog.js', { cwd: dirname(start.options.path), detached: process.platform !== 'win32' });
  const send = (message: HostMessage): void => void child.send(message, () => {});
  const kernel = ownProgram(child);
  /** Its temporary folders, in case it crashes. Its games are then ended by their guard. */
  const owned = new Map<string | number, Owned>();
  let ending: Ending | undefined;
  let cell: number | undefined;
  let grace: NodeJS.Timeout | undefined;
  let stderr = '';

  child
    .stdout!.setEncoding('utf8')
    .on('data', (text: string) => onMessage({ type: 'log', cell: cell ?? 0, text, stream: 'stdout' }));
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-20_000)));
  child.on('message', (message: KernelMessage) => {
    if (message.type === 'cell') cell = message.cell;
    if (message.type === 'own') owned.set(keyOf(message.thing), message.thing);
    else if (message.type === 'disown') owned.delete(keyOf(message.thing));
    else if (message.type === 'done' || message.type === 'failed' || message.type === 'stopped') ending = message;
    else onMessage(message as KernelUpdate);
  });
  send({ type: 'start', ...start });

  let isGone = false;
  const ended = new Promise<string | number | null>((resolve) => {
    child.once('exit', () => ((isGone = true), release(owned.values())));
    child.once('close', (code, killer) => resolve(killer ?? code)).once('error', (error) => resolve(error.message));
  }).then((exit): Ending => {
    clearTimeout(grace);
    if (ending) return ending;
    if (grace) return { type: 'stopped', fault: { message: 'Stopped.', cell } };
    return { type: 'failed', fault: { message: crashOf(exit, stderr, start.options.memoryMb), cell } };
  });

  function stop(): void {
    if (isGone) return;
    send({ type: 'stop' });
    grace ??= setTimeout(() => release([kernel]), GRACE_MS);
  }
  return { send, stop, ended };
}
