// Where a record belongs in the notebook as it is now, and whether it still speaks for it.
import { ENGINE } from '../study/digest.ts';
import { changedInputs } from './inputs.ts';
import type { RunRecord } from './record.ts';

/** A cell that holds code. */
export interface CodeCell {
  /** Its place among all cells. */
  cell: number;
  title: string;
  /** A hash of the code down to its end. */
  code: string;
}

export interface Standing {
  /** Undefined in a notebook without code. */
  cell?: number;
  /** Why it is stale; empty if it is not. */
  stale: string[];
  otherEngine: boolean;
}

export function standingOf(record: RunRecord, cells: readonly CodeCell[], folder: string): Standing {
  const same = cells.find(({ code }) => code === record.code);
  const titled = cells.filter(({ title }) => title !== '' && title === record.cell.title);
  const home = same ?? (titled.length === 1 ? titled[0] : (cells[record.cell.index] ?? cells.at(-1)));
  return {
    cell: home?.cell,
    stale: [...(same ? [] : ['the code has changed, in its cell or one above']), ...changedInputs(record, folder)],
    otherEngine: record.engine !== ENGINE,
  };
}
