// The extension's side of the sweep panel.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { callCell, optionsOf, preview } from '../actions/sweep-form.ts';
import { messageOf } from '../input/messages.ts';
import type { LanguageClient } from '../language/client.ts';
import { count, counted } from '../views/figures.ts';
import type { FromPanel, SweepForm, ToPanel } from '../views/sweep/panel-messages.ts';
import { chosenNotebook, insertCell, openedOf, requireTrust, snapshotOf } from './document.ts';
import { faultOnDisk, offerEditors } from './files/unreadable.ts';
import type { Controller } from './running/controller.ts';
import { computingOptions } from './settings.ts';

function pageOf(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${url('sweep-panel.css')}">
<body><script nonce="${nonce}" src="${url('sweep-panel.js')}"></script></body>
</html>`;
}

function openPanel(
  notebook: vscode.NotebookDocument,
  dist: vscode.Uri,
  controller: Controller,
  language: LanguageClient,
): void {
  const panel = vscode.window.createWebviewPanel('ga-run.sweep', 'Sweep', vscode.ViewColumn.Beside, {
    enableScripts: true,
    localResourceRoots: [dist],
    retainContextWhenHidden: true,
  });
  let planning = new AbortController();
  const send = (message: ToPanel): void => void panel.webview.postMessage(message);

  async function plan(form: SweepForm): Promise<void> {
    planning.abort();
    const { signal } = (planning = new AbortController());
    try {
      const declared = (await language.ask(snapshotOf(notebook), 'problems')).find(({ name }) => name === form.problem);
      if (!declared) throw new Error(`The notebook no longer names the problem ${form.problem}.`);
      const [opened, options] = [openedOf(notebook), optionsOf(form)];
      const request = { ...opened, ...(await computingOptions(notebook)), connect: undefined, signal };
      const { params, points, runs, trials } = await preview(request, declared, options);
      send({
        type: 'plan',
        form,
        params: Object.entries(params).map(([name, value]) => [name, JSON.stringify(value)]),
        summary: `${counted(points, 'point')}, ${counted(runs, 'run')}, up to ${count(trials)} trials`,
        code: callCell(opened.cells, 'sweep', form.problem, options).text,
      });
    } catch (error) {
      if (!signal.aborted) send({ type: 'refusal', form, text: messageOf(error) });
    }
  }

  async function run(form: SweepForm): Promise<void> {
    const cause = faultOnDisk(notebook);
    if (cause) return offerEditors(notebook, cause);
    const index = notebook.cellCount;
    await insertCell(notebook, index, callCell(openedOf(notebook).cells, 'sweep', form.problem, optionsOf(form)));
    await notebook.save();
    await controller.run(notebook, notebook.cellAt(index));
  }

  panel.webview.onDidReceiveMessage(async (message: FromPanel) => {
    if (message.type !== 'ready') return (message.type === 'run' ? run : plan)(message.form);
    const problems = await language.ask(snapshotOf(notebook), 'problems');
    send({ type: 'problems', notebook: basename(notebook.uri.fsPath), problems: problems.map(({ name }) => name) });
  });
  const closing = vscode.workspace.onDidCloseNotebookDocument((closed) => closed === notebook && panel.dispose());
  panel.onDidDispose(() => (planning.abort(), closing.dispose()));
  panel.webview.html = pageOf(panel.webview, dist);
}

export const registerSweepPanel = (
  root: vscode.Uri,
  controller: Controller,
  language: LanguageClient,
): vscode.Disposable =>
  vscode.commands.registerCommand('ga-run.sweep', (from?: Parameters<typeof chosenNotebook>[0]) => {
    requireTrust();
    openPanel(chosenNotebook(from), vscode.Uri.joinPath(root, 'dist'), controller, language);
  });
