// When a notebook is renamed or moved in the editor, its records go with it.
import { existsSync, mkdtempSync, renameSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { realPath } from '../../host/files.ts';
import { messageOf } from '../../input/messages.ts';
import { isNotebook, recordsFolder } from '../../records/record.ts';
import { moveFolderAside } from '../../records/set-aside.ts';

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

export const registerRenames = (): vscode.Disposable =>
  vscode.workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files) {
      if (![oldUri, newUri].every(({ scheme, fsPath }) => scheme === 'file' && isNotebook(fsPath))) continue;
      await moveRecords(oldUri.fsPath, newUri.fsPath).catch((error: unknown) => {
        const folder = basename(recordsFolder(oldUri.fsPath));
        void vscode.window.showErrorMessage(`Move ${folder} yourself, to go with its notebook: ${messageOf(error)}`);
      });
    }
  });
