// `ga-run run`: runs a notebook in the terminal.
import { resolve } from 'node:path';
import { openNotebook, type Opened } from '../actions/open.ts';
import { remoteAt } from '../cluster/redis-url.ts';
import type { Overrides } from '../host/host.ts';
import type { KernelEvent, ProgressEvent } from '../kernel/events.ts';
import { describeFault } from '../kernel/fault.ts';
import { runNotebook, type NotebookResult } from '../kernel/run-notebook.ts';
import { isOverridden } from '../kernel/run-options.ts';
import { openTerminal, printJson, say } from './terminal.ts';

export interface Flags {
  workers?: number;
  memory?: number;
  redis?: string;
  fresh?: boolean;
  json?: boolean;
  set?: Overrides;
  out?: string;
  inspect?: boolean;
  inspectPort?: number;
}

export const EXIT = { done: 0, failed: 1, usage: 2, stopped: 130 };

const INSPECTOR_PORT = 9229;

let stopping: AbortController | undefined;

/** From its first use on, Ctrl+C stops the kernel in good order. */
export function interruption(): AbortSignal {
  if (!stopping) {
    const controller = (stopping = new AbortController());
    for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => controller.abort());
  }
  return stopping.signal;
}

export const faultText = (result: NotebookResult, { cells }: Opened, file: string): string | undefined =>
  result.status === 'done' ? undefined : describeFault(result.fault, cells, file);

export async function runInTerminal(
  notebook: Opened,
  flags: Flags,
  onEvent: (event: KernelEvent) => void,
): Promise<NotebookResult & { unfinished?: ProgressEvent }> {
  const terminal = openTerminal(flags);
  const result = await runNotebook({
    ...notebook,
    workers: flags.workers,
    memoryMb: flags.memory,
    connect: remoteAt(flags.redis),
    cache: flags.fresh ? 'fresh' : 'use',
    overrides: flags.set,
    out: flags.out && resolve(flags.out),
    signal: interruption(),
    debug: flags.inspect ? { port: flags.inspectPort ?? INSPECTOR_PORT, from: 0 } : undefined,
    onEvent(event) {
      if (event.type === 'inspector')
        say(
          `Waiting for a debugger at ${event.url}\n` +
            'Attach VS Code to that port, or open chrome://inspect. This run has one thread and no timeouts, and writes nothing.',
        );
      terminal.onEvent(event);
      onEvent(event);
    },
  }).finally(terminal.close);
  return result.status === 'stopped' ? { ...result, unfinished: terminal.showStopped() } : result;
}

const unfinishedJson = ({ id, share, report }: ProgressEvent): object => ({
  id,
  share,
  unconfirmed: 'unconfirmed' in report ? report.unconfirmed?.genome : undefined,
});

export async function run(file: string, flags: Flags): Promise<number> {
  const notebook = openNotebook(file);
  const [results, shown] = [new Map<string, unknown>(), [] as unknown[]];
  const result = await runInTerminal(notebook, flags, (event) => {
    if (!flags.json) return;
    if (event.type === 'show') shown.push(event.value);
    if (event.type !== 'result') return;
    const { id, from, reused, record } = event;
    results.set(id, { id, cached: from !== undefined, from, reused, ...JSON.parse(record) });
  });
  const error = faultText(result, notebook, file);
  if (error) say(error);
  else if (flags.set && isOverridden({ overrides: flags.set }) && !flags.out)
    say('With --set, no record is written. --out DIR keeps them.');
  const unfinished = result.unfinished && unfinishedJson(result.unfinished);
  if (flags.json)
    printJson({ notebook: file, status: result.status, error, results: [...results.values()], unfinished, shown });
  return EXIT[result.status];
}
