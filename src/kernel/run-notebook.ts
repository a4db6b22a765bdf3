// Runs a notebook in a process of its own. This is all that the command and the editor see of the kernel.
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import type { Cell } from '../notebook/cell.ts';
import { folderOf, unsavedAmong } from '../records/inputs.ts';
import { isNotebook, NO_NOTEBOOK } from '../records/record.ts';
import { compile } from './compile/client.ts';
import type { Compiled } from './compile/main.ts';
import { withDebugMap } from './debug-map.ts';
import type { KernelEvent } from './events.ts';
import { locate, unsavedFault, type Fault } from './fault.ts';
import { startKernel } from './process/kernel-process.ts';
import { usualMemoryMb } from './process/memory.ts';
import type { Program } from './program.ts';
import type { Remote } from './remote/protocol.ts';
import { hideRestarts } from './restarts.ts';
import type { RunOptions } from './run-options.ts';
import { keepOutputs } from './stored-outputs.ts';

export interface Request extends Partial<Omit<RunOptions, 'isRemote' | 'wantedWhole'>> {
  path: string;
  cells: Cell[];
  /** The cells, if the caller has compiled them already. */
  compiled?: Compiled;
  signal?: AbortSignal;
  /** Opens a line to other machines, which then do the work. */
  connect?: (notify: (text: string) => void) => Promise<Remote>;
  onEvent(event: KernelEvent): void;
}

export type NotebookResult = { status: 'done' } | { status: 'failed' | 'stopped'; fault: Fault };

export const MOST_WORKERS = 256;

const filesOf = (compiled: Compiled): string[] =>
  compiled.program
    ? [
        ...Object.keys(compiled.program.inputs),
        ...compiled.program.looks.flatMap(({ path, aspect }) => (aspect === 'content' ? path : [])),
      ]
    : (compiled.files ?? []);

export async function runNotebook(request: Request): Promise<NotebookResult> {
  const { path, cells, debug, upTo = Infinity } = request;
  const connect = debug ? undefined : request.connect;
  if (!isNotebook(path)) throw new Error(`Cannot run ${basename(path)}. ${NO_NOTEBOOK}`);
  const isWhole = cells.every(({ kind, text }, i) => i <= upTo || kind !== 'code' || text.trim() === '');
  const options: RunOptions = {
    path: join(folderOf(path), basename(path)),
    workers: debug ? 1 : (request.workers ?? availableParallelism()),
    memoryMb: request.memoryMb ?? usualMemoryMb(),
    cache: debug ? 'off' : (request.cache ?? 'use'),
    overrides: request.overrides ?? { settings: {}, params: {} },
    out: request.out,
    isRemote: connect !== undefined,
    copies: request.copies,
    isDry: request.isDry,
    onlyCounts: request.onlyCounts,
    upTo: isWhole ? undefined : upTo,
    earlier: request.earlier,
    unsaved: request.unsaved,
    debug,
  };
  const compiled = request.compiled ?? (await compile(cells, options));
  const unsaved = unsavedAmong(request.unsaved, filesOf(compiled), folderOf(path));
  if (unsaved.length > 0) return { status: 'failed', fault: { ...unsavedFault(unsaved), places: [] } };
  const { program, fault } = compiled;
  if (!program) return { status: 'failed', fault: fault! };

  const { tell, restart } = hideRestarts(request.onEvent);
  const loaded = debug ? withDebugMap(program, path, cells) : program;
  for (;;) {
    const result = await runOnce({ ...request, connect, onEvent: tell }, loaded, options);
    const lacking = result.status === 'failed' && !options.earlier && result.fault.lacking;
    if (!lacking || options.wantedWhole?.includes(lacking)) return result;
    options.wantedWhole = [...(options.wantedWhole ?? []), lacking];
    restart(lacking);
  }
}

async function runOnce(
  { cells, signal, connect, onEvent }: Request,
  program: Program,
  options: RunOptions,
): Promise<NotebookResult> {
  let cell = 0;
  const remote = await connect?.((text) => onEvent({ type: 'note', cell, text }));
  const outputs = keepOutputs(cells, program.cells, options, onEvent);
  const kernel = startKernel({ program, options }, (message) => {
    if (message.type === 'remoteTasks') remote!.send(message, (reply) => kernel.send({ type: 'reply', ...reply }));
    if (message.type === 'remoteTasks' || message.type === 'served') return;
    if (message.type === 'cell') cell = message.cell;
    outputs.add(message);
    onEvent(message);
  });
  signal?.addEventListener('abort', kernel.stop);
  if (signal?.aborted) kernel.stop();

  const ending = await kernel.ended;
  signal?.removeEventListener('abort', kernel.stop);
  await remote?.close();
  if (ending.type !== 'done') return { status: ending.type, fault: locate(ending.fault, program) };
  outputs.save(ending.footprint);
  return { status: 'done' };
}
