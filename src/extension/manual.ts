// The manual that ships with the extension: it opens in the Markdown preview, and its samples as copies.
import * as vscode from 'vscode';
import { installedSampleAt } from '../actions/samples.ts';
import { messageOf } from '../input/messages.ts';
import { openCopyOf } from './commands.ts';

const COPY = 'Copy to My Folder';

/** A link in the manual can only lead to the installed file, where an update would take edits and records away. */
async function offerCopy({ uri }: vscode.NotebookDocument): Promise<void> {
  const sample = installedSampleAt(uri.fsPath);
  if (!sample || vscode.workspace.getWorkspaceFolder(uri)) return;
  const detail = 'This is the copy that was installed with ga-run. An update would remove your edits and runs.';
  const choice = await vscode.window.showInformationMessage(
    `Work on your own copy of the ${sample} sample?`,
    { modal: true, detail },
    COPY,
  );
  if (choice !== COPY || !(await openCopyOf(sample))) return;
  const { tabGroups } = vscode.window;
  const isInstalled = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputNotebook && input.uri.fsPath === uri.fsPath;
  await tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isInstalled)));
}

export function registerManual(extension: vscode.Uri): vscode.Disposable[] {
  /** Each is asked about once for as long as it is in sight. */
  let shown = new Set<vscode.NotebookDocument>();
  function onShown(): void {
    const before = shown;
    shown = new Set(vscode.window.visibleNotebookEditors.map(({ notebook }) => notebook));
    for (const notebook of shown)
      if (!before.has(notebook))
        offerCopy(notebook).catch((error: unknown) => vscode.window.showErrorMessage(messageOf(error)));
  }
  onShown();
  return [
    vscode.window.onDidChangeVisibleNotebookEditors(onShown),
    vscode.commands.registerCommand('ga-run.openManual', () =>
      vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.joinPath(extension, 'docs/README.md')),
    ),
  ];
}
