// Shows a notebook's records under its cells without running code, and keeps the stale marks of all outputs true.
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { recordedViews } from '../../actions/recorded-views.ts';
import { viewsOfEvents } from '../../actions/report.ts';
import { codeCellsOf, sourceKey } from '../../kernel/compile/client.ts';
import { hasRecords, lastOutputs, type RecordView } from '../../kernel/stored-outputs.ts';
import { folderOf } from '../../records/inputs.ts';
import { recordsFolder } from '../../records/record.ts';
import type { CodeCell } from '../../records/staleness.ts';
import { debounced, isEdit, isOnDisk, openedOf, untrustedFolder } from '../document.ts';
import type { Controller } from './controller.ts';
import { callKey, entriesOf, isCall, placedEntry, showWithoutRun, type Entry } from './outputs.ts';
import { unsavedFiles } from './save-inputs.ts';
import { hasBasis, isStaleMark, setBasis, staleMarks, wasDebugged } from './stale-outputs.ts';

const QUIET_MS = 1000;

const signatureOf = (entries: readonly Entry[]): string => JSON.stringify(entries.map(({ key, mark }) => [key, mark]));

/** The calls' views give way to the records', and what else the cell printed stays. */
function merged(shown: readonly Entry[], records: readonly Entry[]): Entry[] {
  const kept = shown.flatMap((entry) => (isCall(entry) ? records.filter(({ key }) => key === entry.key) : [entry]));
  return [...kept, ...records.filter((entry) => !kept.includes(entry))];
}

export function registerRecords(controller: Controller): vscode.Disposable[] {
  /** What each cell's records said when last looked at. While that holds, its calls' views are left alone. */
  const seen = new WeakMap<vscode.NotebookCell, string>();
  const opened = new WeakSet<vscode.NotebookDocument>();
  /** The cells that were there when a notebook with records was opened. Nobody need be told that a new one has none. */
  const found = new WeakSet<vscode.NotebookCell>();
  const runsEnded = new WeakMap<vscode.NotebookDocument, number>();
  const strays = vscode.languages.createDiagnosticCollection('ga-run records');

  /** A record whose cell is gone goes under no other. The list of problems names it. */
  function listStrays(path: string, records: readonly RecordView[]): void {
    const folder = recordsFolder(path);
    strays.forEach((uri) => dirname(uri.fsPath) === folder && strays.delete(uri));
    for (const { id, shown, notice } of records.filter(({ cell }) => cell === undefined)) {
      const text = shown ? `No cell of ${basename(path)} makes this record. Run All sets it aside.` : notice!;
      const diagnostic = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), text, vscode.DiagnosticSeverity.Warning);
      strays.set(vscode.Uri.file(join(folder, `${id}.json`)), [diagnostic]);
    }
  }

  async function redraw(notebook: vscode.NotebookDocument, codeCells: readonly CodeCell[]): Promise<void> {
    const [cells, { path, cells: source }, within] = [
      notebook.getCells(),
      openedOf(notebook),
      untrustedFolder(notebook),
    ];
    const shownAt = (id: string): number | undefined =>
      cells.find((cell) => entriesOf(cell).some(({ key }) => key === callKey(id)))?.index;
    const unsaved = unsavedFiles();
    const recorded = recordedViews({ path, cells: source }, codeCells, { within, shownAt, unsaved });
    if (!opened.has(notebook) && recorded.placed.some(({ isGap }) => !isGap)) cells.forEach((cell) => found.add(cell));
    const records = recorded.placed.filter(({ cell, isGap }) => !isGap || found.has(cells[cell!]));
    // In a folder that is not trusted, the cache could have been planted.
    const events = opened.has(notebook) || within || unsaved.length > 0 ? undefined : lastOutputs(path, source);
    const placed = events ? viewsOfEvents(events) : records;
    for (const event of events ?? []) if (event.type === 'basis') setBasis(cells[event.cell], event);
    opened.add(notebook);
    listStrays(path, recorded.records);
    for (const [index, cell] of cells.entries()) {
      if (cell.index < 0 || cell.kind !== vscode.NotebookCellKind.Code) continue;
      const own = placed.filter((one) => one.cell === index).map(placedEntry);
      const onScreen = entriesOf(cell);
      const shown = onScreen.filter((entry) => !isStaleMark(entry));
      // What a run has shown here is newer than what is recorded of it.
      const hasRun = hasBasis(cell);
      const followed = hasRun ? own.filter(isCall) : own;
      // What a failed or stopped run left stands until the cell is run again.
      const isDebugged = wasDebugged(cell) && shown.length > 0;
      const stays = isDebugged || seen.get(cell) === signatureOf(followed) || shown.some(({ key }) => key === 'error');
      seen.set(cell, signatureOf(followed));
      const body = stays ? shown : hasRun && shown.length > 0 ? merged(shown, followed) : own;
      const marks =
        body.every(isCall) && !isDebugged
          ? []
          : staleMarks(cell, {
              folder: folderOf(path),
              codeCells,
              records,
              unsaved,
              fingerprint: recorded.fingerprint,
            });
      const wanted = [...marks, ...body];
      // A copy of a cell comes with the outputs of its original, which are not among its entries.
      if (signatureOf(wanted) === signatureOf(onScreen) && onScreen.length === cell.outputs.length) continue;
      await showWithoutRun(controller.kernel, cell, wanted);
    }
  }

  /** It compiles before it takes its turn, so that no run waits for that. */
  async function look(notebook: vscode.NotebookDocument): Promise<void> {
    if (notebook.metadata.unreadable) return;
    const { path, cells } = openedOf(notebook);
    const runsBefore = runsEnded.get(notebook);
    const isBare = opened.has(notebook) && notebook.getCells().every(({ outputs }) => outputs.length === 0);
    const codeCells = isBare && !hasRecords(path) ? [] : await codeCellsOf(path, cells, vscode.workspace.isTrusted);
    await controller.inTurn(notebook, async () => {
      // An edit or a run in the meantime has asked for another look.
      const isSame = (): boolean =>
        runsEnded.get(notebook) === runsBefore &&
        JSON.stringify(sourceKey(openedOf(notebook).cells)) === JSON.stringify(sourceKey(cells));
      if ((await controller.select(notebook)) && isSame()) await redraw(notebook, codeCells);
    });
  }

  const lookSoon = debounced(QUIET_MS, look);
  const visible = (): vscode.NotebookDocument[] =>
    vscode.window.visibleNotebookEditors.map(({ notebook }) => notebook).filter(isOnDisk);
  const onShown = (): void =>
    visible().forEach((notebook) => (opened.has(notebook) ? lookSoon(notebook) : void look(notebook)));

  function onFile({ fsPath }: vscode.Uri): void {
    if (/[\\/]\.(git|cache|removed)[\\/]/.test(fsPath)) return;
    visible().forEach(lookSoon);
  }

  let unsavedBefore = '';
  function onEditors(): void {
    const now = unsavedFiles().join('\n');
    if (now !== unsavedBefore) visible().forEach(lookSoon);
    unsavedBefore = now;
  }

  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  onShown();
  return [
    strays,
    watcher,
    watcher.onDidChange(onFile),
    watcher.onDidCreate(onFile),
    watcher.onDidDelete(onFile),
    vscode.window.onDidChangeVisibleNotebookEditors(onShown),
    vscode.window.tabGroups.onDidChangeTabs(onEditors),
    vscode.workspace.onDidChangeTextDocument(onEditors),
    vscode.workspace.onDidChangeNotebookDocument(
      (event) => isOnDisk(event.notebook) && isEdit(event) && lookSoon(event.notebook),
    ),
    vscode.workspace.onDidCloseNotebookDocument(
      (notebook) => isOnDisk(notebook) && listStrays(notebook.uri.fsPath, []),
    ),
    controller.ran.event((notebook) => {
      runsEnded.set(notebook, (runsEnded.get(notebook) ?? 0) + 1);
      lookSoon(notebook);
    }),
  ];
}
