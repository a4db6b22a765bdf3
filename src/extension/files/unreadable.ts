// Guards an open notebook whose file can no longer be read as one, as after a merge that left conflict markers in it.
// Its old cells must then neither run nor be saved over the file.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { bytesIfAny } from '../../host/files.ts';
import { messageOf } from '../../input/messages.ts';
import { parseNotebook } from '../../notebook/parse.ts';
import { isOnDisk } from '../document.ts';

const [TEXT_EDITOR, MERGE_EDITOR] = ['Open in Text Editor', 'Open in Merge Editor'];
const OPEN_MERGE = 'git.openMergeEditor';

const openNotebooks = (): vscode.NotebookDocument[] => vscode.workspace.notebookDocuments.filter(isOnDisk);

/** Whether these bytes are being read for a notebook that is open already. The editor does not say. */
export const isReload = (bytes: Uint8Array): boolean =>
  openNotebooks().some(({ uri }) => bytesIfAny(uri.fsPath)?.equals(bytes));

const noticeOf = (cause: string): string => `# This file cannot be shown\n\n${cause}`;

/**
 * Takes the place of the old cells. If reading just failed, the editor would keep those, and save them over the file.
 */
export const placeholderFor = (cause: string, bytes: Uint8Array): vscode.NotebookData => ({
  cells: [new vscode.NotebookCellData(vscode.NotebookCellKind.Markup, noticeOf(cause), 'markdown')],
  metadata: { unreadable: cause, bytes: Buffer.from(bytes).toString('base64') },
});

/** Saving gives the file's own bytes back. If it failed, the editor would not read the file again once it is mended. */
export function bytesOfPlaceholder({ cells, metadata }: vscode.NotebookData): Uint8Array {
  const { unreadable, bytes } = metadata as Record<string, string>;
  if (cells.length !== 1 || cells[0].value !== noticeOf(unreadable))
    throw new Error(`${unreadable} The file is unchanged.`);
  return Buffer.from(bytes, 'base64');
}

/** From the file, since a notebook with unsaved edits is not read again. */
export function faultOnDisk({ uri, metadata }: vscode.NotebookDocument): string | undefined {
  try {
    if (existsSync(uri.fsPath)) parseNotebook(bytesIfAny(uri.fsPath)!);
    return metadata.unreadable ? 'It has been mended. Choose File: Revert File to read it again.' : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export async function offerEditors({ uri }: vscode.NotebookDocument, cause: string): Promise<void> {
  const canMerge = cause.includes('conflict') && (await vscode.commands.getCommands()).includes(OPEN_MERGE);
  const choice = await vscode.window.showErrorMessage(
    `${basename(uri.fsPath)}: ${cause} Until then it does not run.`,
    TEXT_EDITOR,
    ...(canMerge ? [MERGE_EDITOR] : []),
  );
  if (choice === TEXT_EDITOR) await vscode.commands.executeCommand('vscode.openWith', uri, 'default');
  if (choice === MERGE_EDITOR) await vscode.commands.executeCommand(OPEN_MERGE, uri);
}

export function requireReadable(notebook: vscode.NotebookDocument): void {
  const cause = faultOnDisk(notebook);
  if (cause) throw new Error(cause);
}

export function registerUnreadable(): vscode.Disposable[] {
  const told = new WeakSet<vscode.NotebookDocument>();
  function look(uri: vscode.Uri): void {
    const notebook = openNotebooks().find((one) => one.uri.fsPath === uri.fsPath);
    const cause = notebook && faultOnDisk(notebook);
    if (!notebook) return;
    if (cause && !told.has(notebook)) void offerEditors(notebook, cause);
    told[cause ? 'add' : 'delete'](notebook);
  }
  const watcher = vscode.workspace.createFileSystemWatcher('**/*.ga-run');
  return [
    watcher,
    watcher.onDidChange(look),
    watcher.onDidCreate(look),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook, metadata }) => metadata && look(notebook.uri)),
  ];
}
