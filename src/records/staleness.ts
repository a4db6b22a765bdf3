// Where a record belongs in the notebook as it is now, and whether it still speaks for it.
import { fingerprintOf } from './fingerprint.ts';
import { changedInputs } from './inputs.ts';
import type { CellClue, Stored } from './read.ts';
import type { RunRecord } from './record.ts';

/** A cell that holds code. */
export interface CodeCell {
  /** Its place among all cells. */
  cell: number;
  title: string;
  /** A hash of the code down to its end, and one of its own code. */
  code: string;
  own: string;
  /** Hashes of only the code that can affect what it shows, and each of its calls. */
  keys: string[];
  /** The names of the functions that it calls. */
  callees: string[];
  /**
   * Its calls of ga-run, each with its problem as code, unless that needs a local name, and with the constant that holds
   * its result, if one does. One that `isNested` may run at any time, or any number of times.
   */
  calls: { call: string; problem?: string; run?: string; isNested: boolean }[];
  /** It does not compile, so what it calls is not known. */
  isBroken?: true;
  /** The local files and the packages that its calls may depend on. Known only if the notebook was bundled. */
  files?: string[];
  packages?: string[];
}

/** Of equal candidates, the one nearest to where the record's cell stood. */
function nearest(cells: readonly CodeCell[], index: number, fits: (cell: CodeCell) => boolean): CodeCell | undefined {
  const places = [...cells.keys()].filter((i) => fits(cells[i]));
  return cells[places.sort((a, b) => Math.abs(a - index) - Math.abs(b - index))[0]];
}

/** Whether what was made under this hash still follows from the cell. Formats 1 and 2 have only its `code`. */
export const isKnownBy = ({ code, keys }: CodeCell, hash: string): boolean => hash === code || keys.includes(hash);

export function sureHome({ cell, code }: CellClue, cells: readonly CodeCell[]): CodeCell | undefined {
  return (
    cells.find((one) => isKnownBy(one, code)) ??
    nearest(cells, cell.index, ({ own, title }) => own === cell.own && title === cell.title) ??
    nearest(cells, cell.index, ({ title }) => title !== '' && title === cell.title) ??
    nearest(cells, cell.index, ({ own }) => own === cell.own)
  );
}

/**
 * The cell of each record, among all cells, or undefined where it is gone. A cell that was edited and has no title to
 * go by is known by its place, if it makes such a call and no other record is surely its own.
 */
export function homesOf(stored: readonly Stored[], cells: readonly CodeCell[]): (number | undefined)[] {
  const clues = stored.map((one): CellClue[] => (one.record ? [one.record] : (one.clues ?? [])));
  const sure = clues.map((all) => all.map((clues) => sureHome(clues, cells)).find(Boolean));
  const byPlace = ({ cell: { index, title }, kind }: CellClue): CodeCell | undefined => {
    const there = cells[index] as CodeCell | undefined;
    return there?.title === title && (there.isBroken || there.callees.includes(kind!)) && !sure.includes(there)
      ? there
      : undefined;
  };
  return clues.map((all, i) => (sure[i] ?? all.map(byPlace).find(Boolean))?.cell);
}

/** Why a record is stale; empty if it is not. */
export function staleness(
  record: RunRecord,
  cells: readonly CodeCell[],
  folder: string,
  fingerprint = fingerprintOf,
): string[] {
  const same = cells.find((one) => isKnownBy(one, record.code));
  const changes = changedInputs(record, folder, fingerprint);
  if (!same) return ['the code has changed, in its cell or one above', ...changes];
  // Engine 1 listed fewer inputs.
  if (record.engine === 1 || changes.length > 0) return changes;
  return [
    ...(same.files ?? []).filter((path) => !Object.hasOwn(record.inputs, path)),
    ...(same.packages ?? []).filter((name) => !Object.hasOwn(record.packages, name)),
  ].map((name) => `the notebook now loads ${name}`);
}
