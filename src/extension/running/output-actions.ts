// Carries out what an output's buttons ask for: copying a winner, saving a chart, adding a cell.
import * as vscode from 'vscode';
import { cellWith } from '../../actions/sweep-form.ts';
import type { LanguageClient } from '../../language/client.ts';
import { callSource } from '../../views/cell-calls.ts';
import type { CellAction, OutputAction } from '../../views/view.ts';
import { insertCell, openedOf, snapshotOf } from '../document.ts';

type Message = OutputAction & { origin?: { token?: string } };

export async function saveBeside({ uri }: vscode.NotebookDocument, name: string, text: string): Promise<void> {
  const safe = name.replace(/[^\p{L}\p{N}.]+/gu, '-').replace(/^[-.]+/, '');
  const target = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(uri, '..', safe) });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(text));
}

/** The calls whose outputs have each button. */
const SOURCES = { evolve: ['sweep'], explain: ['evolve', 'patch'], measure: ['explain'] };

async function addCell(language: LanguageClient, cell: vscode.NotebookCell, action: CellAction): Promise<void> {
  const { notebook, index } = cell;
  const calls = await language.ask(snapshotOf(notebook), 'callsIn', index, SOURCES[action.type]);
  const problems = [...new Set(calls.map(({ problem }) => problem))];
  const problem =
    problems.length > 1
      ? await vscode.window.showQuickPick(problems, { placeHolder: 'The problem that this output is about' })
      : (problems[0] ??
        (await vscode.window.showInputBox({ prompt: 'The name of the problem that this output is about' })));
  if (!problem) return;
  // Of several runs of one problem, only the genome itself says which is meant.
  const [only, ...others] = calls.filter((call) => call.problem === problem);
  const text = callSource(action, problem, others.length === 0 ? only?.result : undefined);
  // At the end, where it leaves every record as it is.
  await insertCell(notebook, notebook.cellCount, cellWith(openedOf(notebook).cells, action.type, problem, text));
}

export const registerOutputActions = (language: LanguageClient): vscode.Disposable =>
  vscode.notebooks
    .createRendererMessaging('ga-run.view')
    .onDidReceiveMessage(async ({ editor: { notebook }, message }) => {
      const action = message as Message;
      if (action.type === 'save') return saveBeside(notebook, action.name, action.text);
      if (action.type === 'copy') return vscode.env.clipboard.writeText(action.text);
      const cell = notebook
        .getCells()
        .find(({ outputs }) => outputs.some(({ metadata }) => metadata?.token === action.origin?.token));
      if (cell) await addCell(language, cell, action);
    });
