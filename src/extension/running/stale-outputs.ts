// Whether what a cell printed and showed still follows from the notebook, its inputs and the results above it.
import type * as vscode from 'vscode';
import { noticeView, type Placed } from '../../actions/event-views.ts';
import type { Basis } from '../../kernel/events.ts';
import { changedInputs } from '../../records/inputs.ts';
import type { CodeCell } from '../../records/staleness.ts';
import { viewEntry, type Entry } from './outputs.ts';

const bases = new WeakMap<vscode.NotebookCell, Basis & { hasFailedAbove?: boolean }>();

export const setBasis = (cell: vscode.NotebookCell, basis: Basis | undefined): void =>
  void (basis ? bases.set(cell, basis) : bases.delete(cell));

export const hasBasis = (cell: vscode.NotebookCell): boolean => bases.has(cell);

/** It holds until the cell is run again. */
export function noteFailureAbove(cell: vscode.NotebookCell): void {
  const basis = bases.get(cell);
  if (basis) bases.set(cell, { ...basis, hasFailedAbove: true });
}

export interface Present {
  folder: string;
  codeCells: readonly CodeCell[];
  records: readonly Placed[];
}

function reasonFor(cell: vscode.NotebookCell, { folder, codeCells, records }: Present): string | undefined {
  const basis = bases.get(cell);
  if (!basis) return undefined;
  if (basis.hasFailedAbove) return 'a cell above has failed since';
  if (codeCells.find((one) => one.cell === cell.index)?.code !== basis.code)
    return 'the code has changed, in this cell or one above';
  const [renewed] =
    basis.digests.find(
      ([id, digest]) => !records.some(({ record }) => record?.id === id && record.digest === digest),
    ) ?? [];
  return changedInputs(basis, folder)[0] ?? (renewed && `the result of "${renewed}" has changed`);
}

export const isStaleMark = ({ key }: Entry): boolean => key === 'stale';

/** None, or one to stand above the cell's outputs. */
export function staleMarks(cell: vscode.NotebookCell, present: Present): Entry[] {
  const reason = reasonFor(cell, present);
  const text = `This cell's output is from an earlier run: ${reason}. Run the cell to renew it.`;
  return reason ? [viewEntry(noticeView(text), 'stale', text)] : [];
}
