// Runs a notebook in a process of its own. This is all that the command and the editor see of the kernel.
import { availableParallelism } from 'node:os';
import type { Cell } from '../notebook/cell.ts';
import { compile } from './compile/client.ts';
import type { Remote } from './errand.ts';
import { locate, type Fault } from './fault.ts';
import { keepOutputs } from './outputs.ts';
import { startKernel, usualMemoryMb } from './process.ts';
import type { KernelEvent, RunOptions } from './protocol.ts';

export interface Request extends Partial<Omit<RunOptions, 'whole' | 'isRemote' | 'copies'>> {
  path: string;
  cells: Cell[];
  /** The last cell to run. By default, all are. */
  upTo?: number;
  signal?: AbortSignal;
  /** Opens a line to other machines, which then do the work. */
  connect?: (notify: (text: string) => void) => Promise<Remote>;
  onEvent(event: KernelEvent): void;
}

export type Outcome = { status: 'done' } | { status: 'failed' | 'stopped'; fault: Fault };

export const MOST_WORKERS = 256;

export async function runNotebook(request: Request): Promise<Outcome> {
  const { path, cells, signal, upTo = cells.length - 1 } = request;
  const options: RunOptions = {
    path,
    workers: request.workers ?? availableParallelism(),
    memoryMb: request.memoryMb ?? usualMemoryMb(),
    cache: request.cache ?? 'use',
    overrides: request.overrides ?? { settings: {}, params: {} },
    out: request.out,
    isRemote: request.connect !== undefined,
    isDry: request.isDry,
    whole: cells.every(({ kind, text }, i) => i <= upTo || kind !== 'code' || text.trim() === ''),
  };
  const compiled = await compile(cells, options.whole ? cells.length - 1 : upTo, options);
  if ('fault' in compiled) return { status: 'failed', fault: compiled.fault };
  const { program } = compiled;

  let cell = 0;
  const remote = await request.connect?.((text) => request.onEvent({ type: 'note', cell, text }));
  const outputs = keepOutputs(cells, options);
  const kernel = startKernel({ program, options }, (message) => {
    if (message.type === 'errands') remote!.send(message, (reply) => kernel.send({ type: 'reply', ...reply }));
    if (message.type === 'errands' || message.type === 'served') return;
    if (message.type === 'cell') cell = message.cell;
    outputs.add(message);
    request.onEvent(message);
  });
  signal?.addEventListener('abort', kernel.stop);
  if (signal?.aborted) kernel.stop();

  const ending = await kernel.ended;
  signal?.removeEventListener('abort', kernel.stop);
  await remote?.close();
  if (ending.type !== 'done') return { status: ending.type, fault: locate(ending.fault, program) };
  outputs.save(ending);
  return { status: 'done' };
}
