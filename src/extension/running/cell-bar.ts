// A cell's own commands, and the bar under it: its title, which names its records, and how far its search has come.
import * as vscode from 'vscode';
import { NOTEBOOK } from '../document.ts';
import type { Controller } from './controller.ts';

/** The cell that a command is meant for. A cell's own buttons name it. */
function chosenCell(given?: vscode.NotebookCell): vscode.NotebookCell | undefined {
  const editor = vscode.window.activeNotebookEditor;
  return given ?? editor?.notebook.cellAt(editor.selection.start);
}

async function retitle(given?: vscode.NotebookCell): Promise<void> {
  const cell = chosenCell(given);
  if (!cell) return;
  const title = await vscode.window.showInputBox({
    prompt: "The cell's title, which also names its records",
    value: cell.metadata.title as string | undefined,
    validateInput: (text) => (/^\s*\[markdown\]/i.test(text) ? 'That would make it a cell of prose.' : undefined),
  });
  if (title === undefined) return;
  const edit = new vscode.WorkspaceEdit();
  edit.set(cell.notebook.uri, [
    vscode.NotebookEdit.updateCellMetadata(cell.index, { ...cell.metadata, title: title.trim() }),
  ]);
  await vscode.workspace.applyEdit(edit);
}

export function registerCellBar(controller: Controller): vscode.Disposable[] {
  const alignment = vscode.NotebookCellStatusBarAlignment.Left;
  return [
    vscode.commands.registerCommand('ga-run.setTitle', retitle),
    vscode.commands.registerCommand('ga-run.debugCell', (given?: vscode.NotebookCell) => {
      const cell = chosenCell(given);
      return cell && controller.debug(cell);
    }),
    vscode.notebooks.registerNotebookCellStatusBarItemProvider(NOTEBOOK, {
      onDidChangeCellStatusBarItems: controller.progressed.event,
      provideCellStatusBarItems(cell) {
        if (cell.kind !== vscode.NotebookCellKind.Code) return [];
        const title = String(cell.metadata.title || 'Add a title').replaceAll('$(', '\\$(');
        const progress = controller.progress.get(cell);
        return [
          { text: `$(tag) ${title}`, alignment, command: 'ga-run.setTitle', tooltip: "Change the cell's title" },
          ...(progress ? [{ text: progress, alignment }] : []),
        ];
      },
    }),
  ];
}
