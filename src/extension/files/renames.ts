// When a notebook is renamed or moved in the editor, its records go with it, and so does a run that is under way. It
// offers to mend the paths that the move has broken.
import { existsSync, mkdtempSync, renameSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { realPath } from '../../host/files.ts';
import { listed, messageOf } from '../../input/messages.ts';
import { brokenPaths, type BrokenPath } from '../../notebook/moved.ts';
import { isNotebook, recordsFolder } from '../../records/record.ts';
import { moveFolderAside } from '../../records/set-aside.ts';
import { isOnDisk } from '../document.ts';
import type { Controller } from '../running/controller.ts';

async function moveRecords(oldPath: string, newPath: string): Promise<void> {
  const [from, to] = [recordsFolder(oldPath), recordsFolder(newPath)];
  if (from === to || !existsSync(from) || !statSync(newPath).isFile()) return;
  // Where letter case does not count, the folder itself seems to be in the way.
  const displaced = existsSync(to) && realPath(to) !== realPath(from) ? mkdtempSync(`${to}-`) : undefined;
  if (displaced) renameSync(to, `${displaced}/old`);
  await vscode.workspace.fs.rename(vscode.Uri.file(from), vscode.Uri.file(to));
  const moved = displaced ? moveFolderAside(newPath, displaced) : [];
  if (moved.length > 0)
    void vscode.window.showInformationMessage(
      `${basename(to)} held other files, which are kept as ${moved.join(', ')}.`,
    );
}

/** Where a rename of the file, or of a folder above it, takes it. */
export function renamedUri(uri: vscode.Uri, { files }: Pick<vscode.FileRenameEvent, 'files'>): vscode.Uri | undefined {
  const rename = files.find(({ oldUri }) => `${uri.toString()}/`.startsWith(`${oldUri.toString()}/`));
  return rename?.newUri.with({ path: rename.newUri.path + uri.path.slice(rename.oldUri.path.length) });
}

const MEND = 'Update the Paths';

async function offerPaths(oldUri: vscode.Uri, newUri: vscode.Uri, event: vscode.FileRenameEvent): Promise<void> {
  const [from, to] = [dirname(oldUri.fsPath), dirname(newUri.fsPath)];
  if (from === to || !statSync(newUri.fsPath).isFile()) return;
  const follow = (path: string): string => renamedUri(vscode.Uri.file(path), event)?.fsPath ?? path;
  const brokenIn = (notebook: vscode.NotebookDocument): (BrokenPath & { document: vscode.TextDocument })[] =>
    notebook
      .getCells()
      .filter(({ kind }) => kind === vscode.NotebookCellKind.Code)
      .flatMap(({ document }) =>
        brokenPaths(document.getText(), from, to, follow).map((one) => ({ ...one, document })),
      );
  const paths = [...new Set(brokenIn(await vscode.workspace.openNotebookDocument(newUri)).map(({ was }) => was))];
  if (paths.length === 0) return;
  const text = `${basename(newUri.fsPath)} has moved away from what it imports or reads: ${listed(paths, 6)}.`;
  if ((await vscode.window.showWarningMessage(text, MEND)) !== MEND) return;
  // The notebook may have been edited or closed while the question stood.
  const notebook = await vscode.workspace.openNotebookDocument(newUri);
  const [edit, wasSaved] = [new vscode.WorkspaceEdit(), !notebook.isDirty];
  for (const { document, offset, was, now } of brokenIn(notebook))
    edit.replace(
      document.uri,
      new vscode.Range(document.positionAt(offset), document.positionAt(offset + was.length)),
      now,
    );
  if ((await vscode.workspace.applyEdit(edit)) && wasSaved) await notebook.save();
}

export function registerRenames(controller: Controller): vscode.Disposable[] {
  /** The runs that were stopped for the rename that is under way, by where their notebooks go. */
  const suspended = new Map<vscode.Uri, Awaited<ReturnType<Controller['suspend']>>>();

  async function suspendRuns(event: vscode.FileWillRenameEvent): Promise<void> {
    suspended.clear();
    for (const notebook of vscode.workspace.notebookDocuments.filter(isOnDisk)) {
      const to = renamedUri(notebook.uri, event);
      if (to) suspended.set(to, await controller.suspend(notebook));
    }
  }

  async function follow(event: vscode.FileRenameEvent): Promise<void> {
    const runs = [...suspended];
    suspended.clear();
    for (const { oldUri, newUri } of event.files) {
      if (![oldUri, newUri].every(({ scheme, fsPath }) => scheme === 'file' && isNotebook(fsPath))) continue;
      await moveRecords(oldUri.fsPath, newUri.fsPath).catch((error: unknown) => {
        const folder = basename(recordsFolder(oldUri.fsPath));
        void vscode.window.showErrorMessage(`Move ${folder} yourself, to go with its notebook: ${messageOf(error)}`);
      });
      // A notebook that cannot be read says so when it is opened.
      offerPaths(oldUri, newUri, event).catch(() => {});
    }
    for (const [uri, resume] of runs) {
      if (!resume || !isNotebook(uri.fsPath)) continue;
      const notebook = await vscode.workspace.openNotebookDocument(uri);
      await vscode.window.showNotebookDocument(notebook, { preserveFocus: true });
      void resume(notebook);
    }
  }

  return [
    vscode.workspace.onWillRenameFiles((event) => event.waitUntil(suspendRuns(event))),
    vscode.workspace.onDidRenameFiles(follow),
  ];
}
