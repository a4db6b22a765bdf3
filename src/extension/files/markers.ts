// A `// %%` marker that is pasted or typed into a cell titles or splits it, as it would in the file.
import * as vscode from 'vscode';
import { MARKER } from '../../notebook/cell.ts';
import { cellsAfterPaste } from '../../notebook/pasted.ts';
import { cellAt, dataOf, NOTEBOOK } from '../document.ts';

/** `span` is where the new text lies. The cell itself stays where it can, and the cursor stays with its text. */
async function split(document: vscode.TextDocument, span: [number, number], cursor?: number): Promise<void> {
  const [cell, text] = [cellAt(document), document.getText()];
  const parts = cell && cellsAfterPaste({ title: String(cell.metadata.title ?? ''), text }, span);
  if (!cell || !parts) return;
  const { notebook, index } = cell;
  const [first, ...others] = parts;
  const at =
    first.kind === 'code'
      ? text
          .replaceAll('\r\n', '\n')
          .indexOf(first.text, text.search(/\S|$/) < span[0] ? 0 : text.indexOf('\n', span[0]) + 1 || text.length)
      : -1;
  const edit = new vscode.WorkspaceEdit();
  if (at >= 0 && document.eol === vscode.EndOfLine.LF) {
    const cut = (from: number, to: number): void =>
      edit.delete(document.uri, new vscode.Range(document.positionAt(from), document.positionAt(to)));
    if (others.length > 0) cut(at + first.text.length, text.length);
    cut(0, at);
    edit.set(notebook.uri, [
      vscode.NotebookEdit.updateCellMetadata(index, { ...cell.metadata, title: first.title }),
      vscode.NotebookEdit.insertCells(index + 1, others.map(dataOf)),
    ]);
  } else
    edit.set(notebook.uri, [
      vscode.NotebookEdit.replaceCells(new vscode.NotebookRange(index, index + 1), parts.map(dataOf)),
    ]);
  if (!(await vscode.workspace.applyEdit(edit)) || cursor === undefined) return;
  const last = notebook.cellAt(index + others.length);
  if (last.document === document) return;
  const place = last.document.positionAt(
    last.document.getText().trimEnd().length - text.slice(cursor).trimEnd().length,
  );
  await vscode.window.showTextDocument(last.document, { selection: new vscode.Range(place, place) });
}

export function registerMarkers(): vscode.Disposable[] {
  /** A marker that is being typed counts once the cursor has left its line. */
  let typed: { document: vscode.TextDocument; line: number } | undefined;

  function finish(cursor?: vscode.Position): Promise<void> | undefined {
    const now = typed;
    typed = undefined;
    if (!now || now.document.isClosed || now.line >= now.document.lineCount) return undefined;
    const { document, line } = now;
    const { start, end } = document.lineAt(line).range;
    const after = cursor && cursor.line > line ? document.offsetAt(cursor) : undefined;
    return split(document, [document.offsetAt(start), document.offsetAt(end)], after);
  }

  function onEdit({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    // An undo or a redo has a reason, and puts back what was there.
    if (document.languageId !== NOTEBOOK || reason !== undefined || contentChanges.length !== 1) return;
    const [{ range, rangeOffset, text }] = contentChanges;
    const span: [number, number] = [rangeOffset, rangeOffset + text.length];
    if (text.includes('%%') && text.includes('\n')) void split(document, span, span[1]);
    else if (text !== '' && !text.includes('\n') && MARKER.test(document.lineAt(range.start.line).text))
      typed = { document, line: range.start.line };
  }

  return [
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document }, selections: [{ active }] }) => {
      if (document === typed?.document && active.line !== typed.line) void finish(active);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor?.document !== typed?.document && finish()),
    vscode.workspace.onWillSaveNotebookDocument((event) => event.waitUntil(Promise.resolve(finish()))),
  ];
}
