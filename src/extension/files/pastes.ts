// Splits a cell into which text with `// %%` markers was pasted, and gives the parts their titles.
import * as vscode from 'vscode';
import { cellsAfterPaste } from '../../notebook/pasted.ts';
import { cellAt, dataOf, NOTEBOOK } from '../document.ts';

async function split({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
  // An undo or a redo has a reason, and puts back what was there.
  if (document.languageId !== NOTEBOOK || reason !== undefined || contentChanges.length !== 1) return;
  const [{ rangeOffset, text }] = contentChanges;
  const cell = text.includes('%%') ? cellAt(document) : undefined;
  if (!cell) return;
  const own = { title: String(cell.metadata.title ?? ''), text: document.getText() };
  const parts = cellsAfterPaste(own, [rangeOffset, rangeOffset + text.length]);
  if (!parts) return;
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.NotebookRange(cell.index, cell.index + 1);
  edit.set(cell.notebook.uri, [vscode.NotebookEdit.replaceCells(range, parts.map(dataOf))]);
  await vscode.workspace.applyEdit(edit);
}

export const registerPastes = (): vscode.Disposable => vscode.workspace.onDidChangeTextDocument(split);
