// Underlines type errors in the notebooks that are on screen.
import * as vscode from 'vscode';
import type { LanguageClient } from '../../language/client.ts';
import { debounced, isEdit, isOurs, snapshotOf } from '../document.ts';
import { rangeOf } from './providers.ts';

const QUIET_MS = 400;

export function registerDiagnostics(language: LanguageClient): vscode.Disposable[] {
  const collection = vscode.languages.createDiagnosticCollection('ga-run types');

  const checkSoon = debounced(QUIET_MS, async (notebook) => {
    const cells = notebook.getCells().map(({ document }) => ({ document, version: document.version }));
    const findings = await language.ask(snapshotOf(notebook), 'diagnostics');
    for (const [index, { document, version }] of cells.entries()) {
      if (document.isClosed || document.version !== version) continue;
      const own = findings.filter(({ cell }) => cell === index);
      collection.set(
        document.uri,
        own.map(({ span, message, code }) =>
          Object.assign(new vscode.Diagnostic(rangeOf(span), message), { code, source: 'ts' }),
        ),
      );
    }
  });

  // The old side of a diff is no place for errors.
  const isEditable = (notebook: vscode.NotebookDocument): boolean =>
    isOurs(notebook) && ['file', 'untitled'].includes(notebook.uri.scheme);
  const checkVisible = (): void =>
    vscode.window.visibleNotebookEditors
      .map(({ notebook }) => notebook)
      .filter(isEditable)
      .forEach(checkSoon);

  checkVisible();
  return [
    collection,
    vscode.window.onDidChangeVisibleNotebookEditors(checkVisible),
    vscode.workspace.onDidSaveTextDocument(checkVisible),
    vscode.workspace.onDidChangeNotebookDocument(
      (event) => isEditable(event.notebook) && isEdit(event) && checkSoon(event.notebook),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
    vscode.workspace.onDidCloseNotebookDocument(
      (notebook) => isEditable(notebook) && language.close(notebook.uri.fsPath),
    ),
  ];
}
