// Shows a notebook's records under its cells without running code, and keeps their stale marks true.
import { basename, dirname, sep } from 'node:path';
import * as vscode from 'vscode';
import { storedViews } from '../actions/report.ts';
import { viewsOfRecords } from '../actions/views.ts';
import { recordViews } from '../kernel/outputs.ts';
import { recordsFolder } from '../records/record.ts';
import type { Controller } from './controller.ts';
import { debounced, isEdit, isOnDisk, openedOf, untrustedFolder } from './document.ts';
import { entriesOf, isCall, placedEntry, showEntries, type Entry } from './outputs.ts';

const QUIET_MS = 1000;

const signatureOf = (entries: readonly Entry[]): string => JSON.stringify(entries.map(({ key, mark }) => [key, mark]));

/** The calls' views give way to the records', and what else the cell printed stays. */
function merged(shown: readonly Entry[], records: readonly Entry[]): Entry[] {
  const kept = shown.flatMap((entry) => (isCall(entry) ? records.filter(({ key }) => key === entry.key) : [entry]));
  return [...kept, ...records.filter((entry) => !kept.includes(entry))];
}

export function registerRecords(controller: Controller): vscode.Disposable[] {
  /** What each cell's records said when last looked at. While that holds, its outputs are left alone. */
  const seen = new WeakMap<vscode.NotebookCell, string>();
  const [opened, waiting] = [new WeakSet<vscode.NotebookDocument>(), new WeakSet<vscode.NotebookDocument>()];

  async function look(notebook: vscode.NotebookDocument): Promise<void> {
    if (waiting.has(notebook)) return;
    waiting.add(notebook);
    await controller.inTurn(notebook, async () => {
      waiting.delete(notebook);
      const [cells, now, folder] = [notebook.getCells(), openedOf(notebook), untrustedFolder(notebook)];
      const placed = opened.has(notebook)
        ? viewsOfRecords(await recordViews(now.path, now.cells, folder))
        : (await storedViews(now, folder)).views;
      if (!(await controller.select(notebook))) return;
      opened.add(notebook);
      for (const [index, cell] of cells.entries()) {
        const own = placed.filter((one) => one.cell === index).map(placedEntry);
        const [before, signature] = [seen.get(cell), signatureOf(own.filter(isCall))];
        seen.set(cell, signature);
        if (before === signature || cell.index < 0 || cell.kind !== vscode.NotebookCellKind.Code) continue;
        const shown = entriesOf(cell);
        // What a failed or stopped run left stands until the cell is run again.
        if (shown.some(({ key }) => key === 'error')) continue;
        const wanted = shown.length > 0 ? merged(shown, own.filter(isCall)) : own;
        if (signatureOf(wanted) === signatureOf(shown)) continue;
        const execution = controller.kernel.createNotebookCellExecution(cell);
        execution.start();
        await showEntries(execution, wanted);
        execution.end(undefined);
      }
    });
  }

  const lookSoon = debounced(QUIET_MS, look);
  const visible = (): vscode.NotebookDocument[] =>
    vscode.window.visibleNotebookEditors.map(({ notebook }) => notebook).filter(isOnDisk);
  const onShown = (): void =>
    visible().forEach((notebook) => (opened.has(notebook) ? lookSoon(notebook) : void look(notebook)));

  function onFile({ fsPath }: vscode.Uri): void {
    if (/[\\/]\.(git|cache)[\\/]/.test(fsPath)) return;
    const isRecord = basename(dirname(fsPath)).endsWith('.runs');
    for (const notebook of visible())
      if (!isRecord || fsPath.startsWith(recordsFolder(notebook.uri.fsPath) + sep)) lookSoon(notebook);
  }

  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  onShown();
  return [
    watcher,
    watcher.onDidChange(onFile),
    watcher.onDidCreate(onFile),
    watcher.onDidDelete(onFile),
    vscode.window.onDidChangeVisibleNotebookEditors(onShown),
    vscode.workspace.onDidChangeNotebookDocument(
      (event) => isOnDisk(event.notebook) && isEdit(event) && lookSoon(event.notebook),
    ),
    controller.ran.event(lookSoon),
  ];
}
