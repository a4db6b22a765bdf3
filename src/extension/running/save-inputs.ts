// A run reads files from the disk, so edits to them are saved first, as VS Code does before a task.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isNotebook } from '../../records/record.ts';

/** Which files a run will read is not known beforehand. Notebooks are left alone: they run as they are on screen. */
export async function saveInputs(): Promise<void> {
  const texts = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty);
  // Such as a workbook in another extension's editor.
  const others = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ isDirty, input }) => (isDirty && input instanceof vscode.TabInputCustom ? input.uri : []))
    .filter(({ fsPath }) => !texts.some(({ uri }) => uri.fsPath === fsPath))
    .map((uri) => ({ uri, save: () => vscode.workspace.save(uri) }));
  for (const file of [...texts, ...others]) {
    const { scheme, fsPath } = file.uri;
    if (scheme === 'file' && !isNotebook(fsPath) && !(await file.save()))
      throw new Error(`${basename(fsPath)} has changes that could not be saved, and the run might read it.`);
  }
}
