// Carries out what an output's buttons ask for: copying a winner, saving a chart, adding a cell, applying a result.
import * as vscode from 'vscode';
import { cellWith } from '../../actions/sweep-form.ts';
import type { LanguageClient } from '../../language/client.ts';
import { callSource } from '../../views/cell-calls.ts';
import type { CellAction, OutputAction } from '../../views/view.ts';
import { insertCell, openedOf, snapshotOf } from '../document.ts';
import { applyResult } from './apply.ts';

type Message = OutputAction & { origin?: { token?: string; cell?: string } };

export async function saveBeside({ uri }: vscode.NotebookDocument, name: string, text: string): Promise<void> {
  const safe = name.replace(/[^\p{L}\p{N}.]+/gu, '-').replace(/^[-.]+/, '');
  const target = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(uri, '..', safe) });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(text));
}

/** The calls whose outputs have each button. */
const SOURCES = { evolve: ['sweep'], explain: ['evolve', 'patch'], measure: ['explain'] };

/** To name a call's result changes no record. */
async function nameResult({ notebook, document }: vscode.NotebookCell, offset: number): Promise<string> {
  const code = notebook.getCells().map((cell) => cell.document.getText());
  let name = 'run';
  for (let n = 2; code.some((text) => new RegExp(`(?<![\\w$-])${name}(?![\\w$])`).test(text)); n++) name = `run${n}`;
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, document.positionAt(offset), `const ${name} = `);
  await vscode.workspace.applyEdit(edit);
  return name;
}

async function addCell(language: LanguageClient, cell: vscode.NotebookCell, action: CellAction): Promise<void> {
  const { notebook, index } = cell;
  const [call, sources] = action.type === 'goOn' ? [action.call, [action.call]] : [action.type, SOURCES[action.type]];
  const calls = await language.ask(snapshotOf(notebook), 'callsIn', index, sources);
  const problems = [...new Set(calls.map(({ problem }) => problem))];
  const problem =
    problems.length > 1
      ? await vscode.window.showQuickPick(problems, { placeHolder: 'The problem that this output is about' })
      : (problems[0] ??
        (await vscode.window.showInputBox({ prompt: 'The name of the problem that this output is about' })));
  if (!problem) return;
  // Of several runs of one problem, only the genome itself says which is meant.
  const own = calls.filter((one) => one.problem === problem);
  const { result, unnamedAt } = own.length === 1 ? own[0] : {};
  const run = action.type === 'goOn' && unnamedAt !== undefined ? await nameResult(cell, unnamedAt) : result;
  const text = callSource(action, problem, run);
  // At the end, where it leaves every record as it is.
  await insertCell(notebook, notebook.cellCount, cellWith(openedOf(notebook).cells, call, problem, text));
}

export const registerOutputActions = (language: LanguageClient): vscode.Disposable =>
  vscode.notebooks
    .createRendererMessaging('ga-run.view')
    .onDidReceiveMessage(async ({ editor: { notebook }, message }) => {
      const action = message as Message;
      if (action.type === 'save') return saveBeside(notebook, action.name, action.text);
      if (action.type === 'copy') return vscode.env.clipboard.writeText(action.text);
      if (action.type === 'apply') return applyResult(notebook, action);
      // An output may have been drawn anew since the press, under another token.
      const cells = notebook.getCells();
      const cell =
        cells.find(({ outputs }) => outputs.some(({ metadata }) => metadata?.token === action.origin?.token)) ??
        cells.find(({ document }) => document.uri.toString() === action.origin?.cell);
      if (cell) await addCell(language, cell, action);
    });
