// Whether what a cell printed and showed still follows from the notebook, its inputs and the results above it.
import type * as vscode from 'vscode';
import { noticeView, type Placed } from '../../actions/event-views.ts';
import type { Basis } from '../../kernel/events.ts';
import type { Applied } from '../../records/applied.ts';
import { changedInputs, unsavedInputs } from '../../records/inputs.ts';
import { isKnownBy, type CodeCell } from '../../records/staleness.ts';
import { viewEntry, type Entry } from './outputs.ts';

/** A run under the debugger writes no record, so its results stand by themselves. */
type CellBasis = Basis & { hasFailedAbove?: boolean; isDebugged?: boolean };

const bases = new WeakMap<vscode.NotebookCell, CellBasis>();

export const setBasis = (cell: vscode.NotebookCell, basis: CellBasis | undefined): void =>
  void (basis ? bases.set(cell, basis) : bases.delete(cell));

export const hasBasis = (cell: vscode.NotebookCell): boolean => bases.has(cell);

export const wasDebugged = (cell: vscode.NotebookCell): boolean => bases.get(cell)?.isDebugged ?? false;

/** It holds until the cell is run again. */
export function noteFailureAbove(cell: vscode.NotebookCell): void {
  const basis = bases.get(cell);
  if (basis) bases.set(cell, { ...basis, hasFailedAbove: true });
}

export interface Present {
  folder: string;
  codeCells: readonly CodeCell[];
  records: readonly Placed[];
  unsaved: readonly string[];
  fingerprint: Applied['fingerprint'];
}

function reasonFor(
  cell: vscode.NotebookCell,
  { folder, codeCells, records, unsaved, fingerprint }: Present,
): string | undefined {
  const basis = bases.get(cell);
  if (!basis) return undefined;
  if (basis.hasFailedAbove) return 'a cell above has failed since';
  if (!codeCells.some((one) => one.cell === cell.index && isKnownBy(one, basis.code)))
    return 'the code has changed, in this cell or one above';
  const [renewed] =
    basis.digests.find(
      ([id, digest]) =>
        !basis.isDebugged && !records.some(({ record }) => record?.id === id && record.digest === digest),
    ) ?? [];
  return (
    changedInputs(basis, folder, fingerprint)[0] ??
    unsavedInputs(basis, folder, unsaved)[0] ??
    (renewed && `the result of "${renewed}" has changed`)
  );
}

export const isStaleMark = ({ key }: Entry): boolean => key === 'stale';

/** None, or one to stand above the cell's outputs. */
export function staleMarks(cell: vscode.NotebookCell, present: Present): Entry[] {
  const reason = reasonFor(cell, present);
  const text = `This cell's output is from an earlier run: ${reason}. Run the cell to renew it.`;
  return reason ? [viewEntry(noticeView(text), 'stale', text)] : [];
}
