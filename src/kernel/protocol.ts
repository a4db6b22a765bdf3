// What the host, the kernel's process and its threads say to each other.
import type { Joined } from '../notebook/module.ts';
import type { CodeCell } from '../records/standing.ts';
import type { Overrides, Task } from '../study/host.ts';
import type { Report } from '../study/report.ts';
import type { Errands, Reply } from './errand.ts';
import type { Join, ToLead } from './threads/work.ts';

/** The global through which a notebook's bundle reaches its kernel. */
export const BRIDGE = '__gaRun';

/** The name of the bundle in stack traces, and of the notebook in its source map. */
export const BUNDLE = 'ga-run-bundle';
export const ENTRY = 'ga-run-notebook.ts';

export interface ProgramCell extends CodeCell {
  /** Like `code`, but blind to the values that its sweeps go over. */
  looseCode: string;
  /** The local files and the packages that the cells down to this one import. */
  files: string[];
  packages: string[];
}

/** A compiled notebook. */
export interface Program extends Pick<Joined, 'starts'> {
  bundle: string;
  sourceMap: string;
  cells: ProgramCell[];
  /** Hashes of the local files as they were bundled. */
  inputs: Record<string, string>;
  /** The bundle imports each of these by a placeholder, since where a package lies is no part of the program. */
  externals: { placeholder: string; specifier: string; importer: string }[];
}

export interface RunOptions {
  /** The notebook's full path. */
  path: string;
  workers: number;
  memoryMb: number;
  /** 'fresh' writes the cache but does not read it. 'off' writes nothing at all. */
  cache: 'use' | 'fresh' | 'off';
  overrides: Overrides;
  /** Where records and saved files go in place of their usual places. */
  out?: string;
  /** Other machines do the work. */
  isRemote?: boolean;
  /** On one of those: where the data that was sent lies, by its path from the notebook. */
  copies?: ReadonlyMap<string, string>;
  /** Uses the cache, but writes no record and no saved file. */
  isDry?: boolean;
  /** Every cell is run. */
  whole: boolean;
}

export const isOverridden = ({ overrides }: Pick<RunOptions, 'overrides'>): boolean =>
  Object.keys(overrides.settings).length + Object.keys(overrides.params).length > 0;

export type Owned = { pid: number } | { folder: string };

export type KernelEvent =
  | { type: 'cell'; cell: number }
  | { type: 'log'; cell: number; text: string; stream: 'stdout' | 'stderr' }
  | { type: 'show'; cell: number; value: unknown }
  | { type: 'warning' | 'note'; cell: number; text: string }
  | { type: 'progress'; cell: number; id: string; name: string; share: number; report?: Report }
  /** `record` is the record's text. `unrepeatable` says how a repeated trial differed. */
  | {
      type: 'result';
      cell: number;
      id: string;
      name: string;
      report: Report;
      record: string;
      cached: boolean;
      unrepeatable?: string;
    }
  | { type: 'saved'; cell: number; path: string; written: boolean };

/** An error, with its place still in terms of the bundle. */
export interface RawFault {
  message: string;
  stack?: string;
  cell?: number;
}

export type Ending =
  /** `inputs` are the files that the whole run used. */
  | { type: 'done'; inputs: Record<string, string>; packages: Record<string, string> }
  | { type: 'failed' | 'stopped'; fault: RawFault };

/** What a kernel says while it runs. `served` is what its thread would tell a lead, or nothing once it is cut off. */
export type Tidings = KernelEvent | ({ type: 'errands' } & Errands) | { type: 'served'; message?: ToLead };

export type KernelMessage = Tidings | Ending | { type: 'own' | 'disown'; thing: Owned };

export interface Start {
  program: Program;
  options: RunOptions;
  /** With it, the kernel has no lead, and serves that call's tasks. */
  join?: Join;
}

export type HostMessage =
  ({ type: 'start' } & Start) | ({ type: 'reply' } & Reply) | { type: 'task'; task: Task } | { type: 'stop' };

/** The deepest cause's stack comes first, since that is nearest to the user's mistake. */
export function rawFault(error: unknown, cell?: number): RawFault {
  const stacks: string[] = [];
  for (let at = error; at instanceof Error && stacks.length < 5; at = at.cause) stacks.unshift(at.stack ?? '');
  const message =
    error instanceof Error ? `${error.name === 'Error' ? '' : `${error.name}: `}${error.message}` : String(error);
  return { message, stack: stacks.join('\n'), cell: cell ?? (error as { gaRunCell?: number } | undefined)?.gaRunCell };
}

export const errorOf = ({ message, stack, cell }: RawFault): Error =>
  Object.assign(new Error(message), { stack, gaRunCell: cell });
