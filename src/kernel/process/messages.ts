// What the host, the kernel's process and its threads say to each other.
import type { Joined } from '../../notebook/module.ts';
import type { Inputs } from '../../records/inputs.ts';
import type { RunRecord } from '../../records/record.ts';
import type { CodeCell } from '../../records/staleness.ts';
import type { Overrides, Rechecked, Task } from '../../host/host.ts';
import type { Report } from '../../calls/report.ts';
import type { RemoteTasks, Reply } from '../remote/protocol.ts';
import type { Footprint } from '../stamps.ts';
import type { Join, ToLead } from '../thread/work.ts';

/** The global through which a notebook's bundle reaches its kernel. */
export const BRIDGE = '__gaRun';

/** The name of the bundle in stack traces, and of the notebook in its source map. */
export const BUNDLE = 'ga-run-bundle';
export const ENTRY = 'ga-run-notebook.ts';

export interface ProgramCell extends CodeCell {
  /** Like `code`, but blind to the values that its sweeps go over. */
  looseCode: string;
  /** What the cells down to this one import, and what later ones import that may change something as it loads. */
  files: string[];
  packages: string[];
  /** A hash of which of those each import leads to, and of the order in which they load. */
  links: string;
}

/** A compiled notebook. */
export interface Program extends Pick<Joined, 'starts'> {
  bundle: string;
  sourceMap: string;
  cells: ProgramCell[];
  /** Hashes of the local files as they were bundled. */
  inputs: Record<string, string>;
  /** Paths at which an import would have found its file first, had there been one. */
  absent: string[];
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
  /** The last cell to run, unless every cell is run. */
  upTo?: number;
  /** Set by `verify`: the records of earlier engines, by `keyOfName` of their ids. Saved files are then compared. */
  earlier?: ReadonlyMap<string, RunRecord>;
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
  /** In place of a result, for a record of an earlier engine. */
  | ({ type: 'rechecked'; cell: number; id: string } & Omit<Rechecked, 'value'>)
  /** Under `verify`, `isSame` compares it with the file that is there, if one is. */
  | { type: 'saved'; cell: number; path: string; written: boolean; isSame?: boolean }
  | ({ type: 'basis'; cell: number } & Basis);

/** What a cell's logs and shown values follow from. It is sent when the cell starts and when it ends. */
export interface Basis extends Inputs {
  code: string;
  /** Of the calls so far, by their ids. */
  digests: [string, string][];
}

/** An error, with its place still in terms of the bundle. */
export interface RawFault {
  message: string;
  stack?: string;
  cell?: number;
  /** The notebook read a field of a result that the earlier engine's record of it lacks. */
  isLacking?: boolean;
}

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

/** The deepest cause's stack comes first, since that is nearest to the user's mistake. */
export function rawFault(error: unknown, cell?: number): RawFault {
  const stacks: string[] = [];
  for (let at = error; at instanceof Error && stacks.length < 5; at = at.cause) stacks.unshift(at.stack ?? '');
  const message =
    error instanceof Error ? `${error.name === 'Error' ? '' : `${error.name}: `}${error.message}` : String(error);
  const { gaRunCell, gaRunLacking } = (error ?? {}) as { gaRunCell?: number; gaRunLacking?: boolean };
  return { message, stack: stacks.join('\n'), cell: cell ?? gaRunCell, isLacking: gaRunLacking };
}

export const errorOf = ({ message, stack, cell, isLacking }: RawFault): Error =>
  Object.assign(new Error(message), { stack, gaRunCell: cell, gaRunLacking: isLacking });
