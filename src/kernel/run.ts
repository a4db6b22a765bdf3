// Runs a notebook in a process of its own. This is all that the command and the editor see of the kernel.
import { fork } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Cell } from '../notebook/cell.ts';
import { release } from '../study/plain-host.ts';
import { compile } from './compile/client.ts';
import { locate, type Fault } from './fault.ts';
import { keepOutputs } from './outputs.ts';
import type { Ending, HostMessage, KernelEvent, KernelMessage, Owned, RunOptions } from './protocol.ts';

export interface Request extends Partial<Omit<RunOptions, 'whole'>> {
  path: string;
  cells: Cell[];
  /** The last cell to run. By default, all are. */
  upTo?: number;
  signal?: AbortSignal;
  onEvent(event: KernelEvent): void;
}

export type Outcome = { status: 'done' } | { status: 'failed' | 'stopped'; fault: Fault };

export const MOST_WORKERS = 256;

/** How long the watchdog gets to say where it was stopped. */
const GRACE_MS = 700;

const STOPPED: Ending = { type: 'stopped', fault: { message: 'Stopped.' } };

function crashOf(signal: string | number | null, stderr: string, { memoryMb }: RunOptions): string {
  if (/out of memory|allocation failed|invalid (table |array )?(size|length)/i.test(stderr)) {
    return `The notebook ran out of memory (the limit is ${memoryMb} MB), or made an array larger than JavaScript allows.`;
  }
  const hint = signal === 'SIGKILL' ? ' The system may have run out of memory.' : '';
  return `The notebook's process ended unexpectedly (${signal}).${hint}\n${stderr.slice(-1000)}`.trim();
}

export async function runNotebook(request: Request): Promise<Outcome> {
  const { path, cells, signal, upTo = cells.length - 1 } = request;
  const options: RunOptions = {
    path,
    workers: request.workers ?? availableParallelism(),
    memoryMb: request.memoryMb ?? Math.min(8192, Math.round((0.5 * totalmem()) / 2 ** 20)),
    cache: request.cache ?? 'use',
    overrides: request.overrides ?? { settings: {}, params: {} },
    out: request.out,
    redis: request.redis,
    isDry: request.isDry,
    whole: cells.every(({ kind, text }, i) => i <= upTo || kind !== 'code' || text.trim() === ''),
  };
  const compiled = await compile(cells, options.whole ? cells.length - 1 : upTo, options);
  if (signal?.aborted) return { status: 'stopped', fault: { message: 'Stopped.', places: [] } };
  if ('fault' in compiled) return { status: 'failed', fault: compiled.fault };

  const child = fork(fileURLToPath(new URL('watchdog.js', import.meta.url)), {
    cwd: dirname(path),
    // In a group of its own, which can be ended as one.
    detached: process.platform !== 'win32',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const send = (message: HostMessage): void => void child.send(message, () => {});
  const owned = new Map<string, Owned>();
  const outputs = keepOutputs(cells, options);
  let ending: Ending | undefined;
  let cell: number | undefined;
  let stderr = '';

  child
    .stdout!.setEncoding('utf8')
    .on('data', (text: string) => request.onEvent({ type: 'log', cell: cell ?? 0, text, stream: 'stdout' }));
  child.stderr!.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-20_000)));
  child.on('message', (message: KernelMessage) => {
    if (message.type === 'own') owned.set(JSON.stringify(message.thing), message.thing);
    else if (message.type === 'disown') owned.delete(JSON.stringify(message.thing));
    else if (message.type === 'done' || message.type === 'failed' || message.type === 'stopped') ending = message;
    else {
      const event = message as KernelEvent;
      if (event.type === 'cell') cell = event.cell;
      outputs.add(event);
      request.onEvent(event);
    }
  });
  const kill = (): void => release(child.pid ? [{ pid: child.pid }] : []);
  let grace: NodeJS.Timeout | undefined;
  const stop = (): void => {
    send({ type: 'stop' });
    grace = setTimeout(kill, GRACE_MS);
  };
  signal?.addEventListener('abort', stop);
  send({ type: 'start', program: compiled.program, options });

  const exit = await new Promise<string | number | null>((resolve) => {
    child.once('exit', () => (kill(), release(owned.values())));
    child.once('close', (code, killer) => resolve(killer ?? code)).once('error', (error) => resolve(error.message));
  });
  signal?.removeEventListener('abort', stop);
  clearTimeout(grace);
  ending ??= signal?.aborted ? STOPPED : { type: 'failed', fault: { message: crashOf(exit, stderr, options) } };
  if (ending.type !== 'done')
    return { status: ending.type, fault: locate({ cell, ...ending.fault }, compiled.program) };
  outputs.save(ending);
  return { status: 'done' };
}
