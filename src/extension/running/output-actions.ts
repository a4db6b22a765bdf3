// Carries out what an output's buttons ask for: copying a winner, saving a chart, adding a cell.
import * as vscode from 'vscode';
import { callCell } from '../../actions/sweep-form.ts';
import type { LanguageClient } from '../../language/client.ts';
import type { OutputAction } from '../../views/view.ts';
import { insertCell, openedOf, snapshotOf } from '../document.ts';

type Message = OutputAction & { origin?: { token?: string } };

async function save({ uri }: vscode.NotebookDocument, name: string, text: string): Promise<void> {
  const safe = name.replace(/[^\p{L}\p{N}.]+/gu, '-').replace(/^[-.]+/, '');
  const target = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(uri, '..', safe) });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(text));
}

async function addEvolveCell(language: LanguageClient, cell: vscode.NotebookCell, options: object): Promise<void> {
  const { notebook, index } = cell;
  const swept = [...new Set(await language.ask(snapshotOf(notebook), 'sweptIn', index))];
  const problem =
    swept.length > 1
      ? await vscode.window.showQuickPick(swept, { placeHolder: 'The problem that this sweep ran' })
      : (swept[0] ?? (await vscode.window.showInputBox({ prompt: 'The name of the problem that this sweep ran' })));
  if (!problem) return;
  // At the end, where it leaves every record as it is.
  await insertCell(notebook, notebook.cellCount, callCell(openedOf(notebook).cells, 'evolve', problem, options));
}

export const registerOutputActions = (language: LanguageClient): vscode.Disposable =>
  vscode.notebooks
    .createRendererMessaging('ga-run.view')
    .onDidReceiveMessage(async ({ editor: { notebook }, message }) => {
      const action = message as Message;
      if (action.type === 'save') return save(notebook, action.name, action.text);
      if (action.type === 'copy') {
        await vscode.env.clipboard.writeText(action.text);
        return void vscode.window.setStatusBarMessage('Copied the winner', 3000);
      }
      const cell = notebook
        .getCells()
        .find(({ outputs }) => outputs.some(({ metadata }) => metadata?.token === action.origin?.token));
      if (cell) await addEvolveCell(language, cell, action.options);
    });
