// Converts between VS Code's notebook documents and ga-run's cells, and finds the notebook that a command means.
import * as vscode from 'vscode';
import type { Opened } from '../actions/open.ts';
import type { Snapshot } from '../language/places.ts';
import type { Cell } from '../notebook/cell.ts';

/** The notebook's type, and the language of its cells. */
export const NOTEBOOK = 'ga-run';

export const isOurs = ({ notebookType }: vscode.NotebookDocument): boolean => notebookType === NOTEBOOK;

export const isOnDisk = (notebook: vscode.NotebookDocument): boolean =>
  isOurs(notebook) && notebook.uri.scheme === 'file';

export function cellOf(kind: vscode.NotebookCellKind, text: string, { title = '', raw }: Partial<Cell> = {}): Cell {
  return {
    kind: kind === vscode.NotebookCellKind.Code ? 'code' : 'markdown',
    title,
    raw,
    text: text.replaceAll('\r\n', '\n'),
  };
}

export function dataOf({ kind, title, text, raw }: Cell): vscode.NotebookCellData {
  const data =
    kind === 'code'
      ? new vscode.NotebookCellData(vscode.NotebookCellKind.Code, text, NOTEBOOK)
      : new vscode.NotebookCellData(vscode.NotebookCellKind.Markup, text, 'markdown');
  return Object.assign(data, { metadata: { ...(title && { title }), ...(raw !== undefined && { raw }) } });
}

/** As it stands in the editor, saved or not. */
export const openedOf = (notebook: vscode.NotebookDocument): Opened => ({
  path: notebook.uri.fsPath,
  cells: notebook.getCells().map(({ kind, document, metadata }) => cellOf(kind, document.getText(), metadata)),
});

export const snapshotOf = (notebook: vscode.NotebookDocument): Snapshot => ({
  ...openedOf(notebook),
  drafts: vscode.workspace.textDocuments
    .filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file' && /\.[cm]?[jt]sx?$/.test(uri.path))
    .map((document) => [document.uri.fsPath, document.getText()]),
});

/** The cell that the document is the text of. */
export const cellAt = (document: vscode.TextDocument): vscode.NotebookCell | undefined =>
  vscode.workspace.notebookDocuments
    .flatMap((notebook) => notebook.getCells())
    .find((cell) => cell.document === document);

export const isEdit = ({ contentChanges, cellChanges }: vscode.NotebookDocumentChangeEvent): boolean =>
  contentChanges.length > 0 || cellChanges.some(({ document }) => document);

/** The notebook that a command is meant for. A toolbar's button names it. */
export function chosenNotebook(from?: { notebookEditor?: { notebookUri?: vscode.Uri } }): vscode.NotebookDocument {
  const named = from?.notebookEditor?.notebookUri?.toString();
  const notebook =
    vscode.workspace.notebookDocuments.find(({ uri }) => uri.toString() === named) ??
    vscode.window.activeNotebookEditor?.notebook;
  if (!notebook || !isOnDisk(notebook)) throw new Error('Open a saved .ga-run notebook first.');
  return notebook;
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new Error('This runs code from the folder, which Restricted Mode does not allow. Trust the folder first.');
}

/** The folder to stay within, if its contents are not trusted. */
export const untrustedFolder = ({ uri }: vscode.NotebookDocument): string | undefined =>
  vscode.workspace.isTrusted
    ? undefined
    : (vscode.workspace.getWorkspaceFolder(uri)?.uri ?? vscode.Uri.joinPath(uri, '..')).fsPath;

export async function insertCell(notebook: vscode.NotebookDocument, index: number, cell: Cell): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.set(notebook.uri, [vscode.NotebookEdit.insertCells(index, [dataOf(cell)])]);
  await vscode.workspace.applyEdit(edit);
  const viewColumn = vscode.window.visibleNotebookEditors.find((editor) => editor.notebook === notebook)?.viewColumn;
  const range = new vscode.NotebookRange(index, index + 1);
  const editor = await vscode.window.showNotebookDocument(notebook, { viewColumn, selections: [range] });
  editor.revealRange(range, vscode.NotebookEditorRevealType.AtTop);
}

/** Gives a function that has `work` done for a notebook once it has not been called for it for a while. */
export function debounced(
  ms: number,
  work: (notebook: vscode.NotebookDocument) => unknown,
): (notebook: vscode.NotebookDocument) => void {
  const timers = new WeakMap<vscode.NotebookDocument, NodeJS.Timeout>();
  return (notebook) => {
    clearTimeout(timers.get(notebook));
    timers.set(
      notebook,
      setTimeout(() => notebook.isClosed || work(notebook), ms),
    );
  };
}
