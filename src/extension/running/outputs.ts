// A cell's outputs. They are brought in line with what is wanted by as few changes as can be, so that a live chart
// keeps its drawing, and a cell whose results come from the cache does not flicker.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Placed } from '../../actions/event-views.ts';
import { viewText } from '../../views/text.ts';
import { VIEW_MIME, type View } from '../../views/view.ts';

export interface Entry {
  /** Entries with one key, at one place, share an output. */
  key: string;
  /** Entries with one mark say the same. */
  mark: string;
  isNew?: boolean;
  items(): vscode.NotebookCellOutputItem[];
}

type Slot = Entry & { output: vscode.NotebookCellOutput };

const slotsByCell = new WeakMap<vscode.NotebookCell, Slot[]>();

export const viewEntry = (view: View, key: string, mark: string): Entry => ({
  key,
  mark,
  items: () => [
    vscode.NotebookCellOutputItem.json(view, VIEW_MIME),
    vscode.NotebookCellOutputItem.text(viewText(view)),
  ],
});

export const callKey = (id: string): string => `call ${id}`;

export const isCall = ({ key }: Entry): boolean => key.startsWith(callKey(''));

export const placedEntry = ({ view, record }: Omit<Placed, 'cell'>): Entry =>
  record ? viewEntry(view, callKey(record.id), record.mark) : viewEntry(view, 'view', JSON.stringify(view));

/** Nothing, once the user has cleared them. */
export const entriesOf = (cell: vscode.NotebookCell): Slot[] =>
  cell.outputs.length > 0 ? (slotsByCell.get(cell) ?? []) : [];

/**
 * It only ever clears, appends or changes one output. `replaceOutput` keeps any output that it finds unchanged under its
 * old id, which no later change then reaches, and the editor makes one of those of a clearing and an append that come
 * together.
 */
export async function showEntries(execution: vscode.NotebookCellExecution, entries: readonly Entry[]): Promise<void> {
  const { cell } = execution;
  const onScreen = entriesOf(cell);
  const isKept = onScreen.length === cell.outputs.length && onScreen.every(({ key }, i) => key === entries[i]?.key);
  const before = isKept ? onScreen : [];
  if (!isKept) await execution.clearOutput();
  const changes: Thenable<void>[] = [];
  const slots = entries.map((entry, i): Slot => {
    if (i >= before.length)
      return {
        ...entry,
        output: new vscode.NotebookCellOutput(entry.items(), {
          token: randomUUID(),
          cell: cell.document.uri.toString(),
        }),
      };
    const { output, mark, items } = before[i];
    if (mark !== entry.mark || (entry.isNew && items !== entry.items))
      changes.push(execution.replaceOutputItems(entry.items(), output));
    return { ...entry, output };
  });
  slotsByCell.set(cell, slots);
  const added = slots.slice(before.length).map(({ output }) => output);
  await Promise.all([...changes, added.length > 0 && execution.appendOutput(added)]);
}

/** Only an execution may write outputs, and while one is open the toolbar shows Interrupt in place of Run All. */
export async function showWithoutRun(
  kernel: vscode.NotebookController,
  cell: vscode.NotebookCell,
  entries: readonly Entry[],
): Promise<void> {
  // If the cell is being deleted just now, VS Code keeps its first execution open for good, until a second one ends it.
  kernel.createNotebookCellExecution(cell).end(undefined);
  const execution = kernel.createNotebookCellExecution(cell);
  execution.start();
  await showEntries(execution, entries).finally(() => execution.end(undefined));
}
