// How one run of a notebook is to go.
import type { Overrides } from '../host/host.ts';
import type { RunRecord } from '../records/record.ts';
import type { FailedTrial } from './fault.ts';

export interface Debugging {
  /** 0 for any free one. */
  port: number;
  /** The first cell whose calls are played even if the cache has them, so that their breakpoints are hit. */
  from: number;
  /** It is played in place of its call, and there the run ends. */
  trial?: FailedTrial;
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
  /**
   * Where to read some files, by their paths from the notebook: on one of those machines the data that was sent, and
   * under `verify` the game's files as they were before a result was applied.
   */
  copies?: ReadonlyMap<string, string>;
  /** Uses the cache, but writes no record and no saved file. */
  isDry?: boolean;
  /** The run ends at the first call that would have to be played. A sweep says first what it has left to do. */
  onlyCounts?: boolean;
  /** Files with edits that an editor has not saved. The run ends as soon as it would read one, and its fault names it. */
  unsaved?: readonly string[];
  /** The last cell to run, unless every cell is run. */
  upTo?: number;
  /** Set by `verify`: the records of earlier engines, by `keyOfName` of their ids. Saved files are then compared. */
  earlier?: ReadonlyMap<string, RunRecord>;
  /** The ids of the calls whose records lack something that the notebook reads. */
  wantedWhole?: readonly string[];
  /** Runs under a debugger: on one thread, with no timeouts, and writing nothing. */
  debug?: Debugging;
}

export const isOverridden = ({ overrides }: Pick<RunOptions, 'overrides'>): boolean =>
  Object.keys(overrides.settings).length + Object.keys(overrides.params).length > 0;
