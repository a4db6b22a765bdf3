// What a running notebook tells the command or the editor.
import type { Report } from '../calls/table.ts';
import type { Rechecked, WorkLeft } from '../host/host.ts';
import type { FoundData } from '../host/places.ts';
import type { Inputs } from '../records/inputs.ts';

export type KernelEvent =
  | { type: 'cell'; cell: number }
  | { type: 'log'; cell: number; text: string; stream: 'stdout' | 'stderr' }
  | { type: 'show'; cell: number; value: unknown }
  | { type: 'warning' | 'note'; cell: number; text: string }
  /** It waits for a debugger at this address. */
  | { type: 'inspector'; cell: number; url: string }
  | ProgressEvent
  /** `record` is the record's text. */
  | {
      type: 'result';
      cell: number;
      id: string;
      name: string;
      report: Report;
      record: string;
      data?: FoundData[];
      /** Absent where it was played. */
      from?: 'cache' | 'record';
      /** How many trials had their simulator's answers from the cache. */
      reused: number;
      /** Under `verify`: why its record does not hold, whatever that says. */
      objection?: string;
    }
  /** Under `onlyCounts`, in place of a sweep's result. */
  | { type: 'left'; cell: number; left: WorkLeft }
  /** In place of a result, for a record of an earlier engine. */
  | ({ type: 'rechecked'; cell: number; id: string } & Omit<Rechecked, 'value'>)
  /** Under `verify`, `isSame` compares it with the file that is there, if one is. */
  | { type: 'saved'; cell: number; path: string; written: boolean; isSame?: boolean }
  | ({ type: 'basis'; cell: number } & Basis);

/** In seconds: one trial on its thread, and the rest of the call. */
export interface Pace {
  trial: number;
  left?: number;
}

/** A call that is under way. */
export interface ProgressEvent {
  type: 'progress';
  cell: number;
  id: string;
  name: string;
  share: number;
  report: Report;
  pace?: Pace;
  reused: number;
  /** The share from which another run would go on, if the cache holds any of this one. */
  resumesAt?: number;
}

/** What a cell's logs and shown values follow from. It is sent when the cell starts and when it ends. */
export interface Basis extends Inputs {
  code: string;
  /** Of the calls whose results it may read, by their ids. */
  digests: [string, string][];
}
