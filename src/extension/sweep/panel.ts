// The extension's side of the sweep panel.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { costText, formOf, optionsOf, preview, sweepCall, workLeft } from '../../actions/sweep-form.ts';
import { valuesText } from '../../actions/typed-values.ts';
import type { SweepOptions } from '../../calls/sweep/plan.ts';
import { messageOf } from '../../input/messages.ts';
import { codeCellsOf } from '../../kernel/compile/client.ts';
import { costAbove } from '../../kernel/stored-outputs.ts';
import type { LanguageClient } from '../../language/client.ts';
import { isNotebook } from '../../records/record.ts';
import { percent } from '../../views/figures.ts';
import type { FromPanel, PanelState, SweepForm, ToPanel } from '../../views/sweep/panel-messages.ts';
import { registerCommand } from '../commands.ts';
import { chosenNotebook, debounced, isEdit, openedOf, requireTrust } from '../document.ts';
import { renamedUri } from '../files/renames.ts';
import { faultOnDisk, offerEditors } from '../files/unreadable.ts';
import type { Controller } from '../running/controller.ts';
import { computingOptions } from '../settings.ts';
import { cellsWith, runInView, targetsIn, writeSweep, type Target } from './cells.ts';

const PANEL = 'ga-run.sweep';
const QUIET_MS = 500;

interface Services {
  dist: vscode.Uri;
  controller: Controller;
  language: LanguageClient;
}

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

function servePanel(
  panel: vscode.WebviewPanel,
  notebook: vscode.NotebookDocument,
  { dist, controller, language }: Services,
): void {
  const selected = vscode.window.visibleNotebookEditors.find((editor) => editor.notebook === notebook)?.selection.start;
  let planning = new AbortController();
  let [isOpen, isWriting, isMoving] = [true, false, false];
  /** The params of each problem, as last seen. They decide how "30%" is read. */
  const defaults = new Map<string, object>();
  const send = (message: ToPanel): void => void (isOpen && panel.webview.postMessage(message));

  /** `written` is the cell that Run has just written. */
  async function offer(written?: number): Promise<void> {
    const { targets, unlisted } = await targetsIn(notebook, language);
    const sweeps = targets.filter((one) => one.written);
    const first = sweeps.findLast((one) => one.written!.cell === (written ?? selected)) ?? sweeps.at(-1) ?? targets[0];
    send({
      type: 'offers',
      uri: notebook.uri.toString(),
      notebook: basename(notebook.uri.fsPath),
      offers: targets.map(({ key, label, written }) => ({ label, form: formOf(key, written?.options) })),
      unlisted,
      key: first?.key,
      isForced: written !== undefined,
    });
  }

  async function targetOf({ key }: SweepForm): Promise<Target> {
    if (!existsSync(notebook.uri.fsPath))
      throw new Error(
        `${basename(notebook.uri.fsPath)} was renamed or removed. Close this panel, and open it again from the notebook.`,
      );
    const target = (await targetsIn(notebook, language)).targets.find((one) => one.key === key);
    if (!target) throw new Error('The notebook no longer has this sweep or its problem.');
    return target;
  }

  async function plan(form: SweepForm): Promise<void> {
    planning.abort();
    const { signal } = (planning = new AbortController());
    try {
      const [target, opened] = [await targetOf(form), openedOf(notebook)];
      const { problem, written } = target;
      const request: Parameters<typeof preview>[0] = {
        ...opened,
        ...(await computingOptions(notebook)),
        connect: undefined,
        signal,
        onEvent(event) {
          if (event.type === 'progress')
            send({
              type: 'waiting',
              form,
              text: `The problem comes after "${event.name}", which has to run first: ${percent(event.share)}`,
            });
        },
      };
      const read = (): SweepOptions => optionsOf(form, written?.options, defaults.get(problem.name));
      const learn = (params: object): void => {
        defaults.set(problem.name, params);
        send({
          type: 'params',
          form,
          params: Object.entries(params).map(([name, value]) => [name, valuesText([value])]),
        });
      };
      if (!defaults.has(problem.name) && form.params.length > 0)
        learn((await preview(request, problem, { over: {} })).params);
      const planned = await preview(request, problem, read());
      learn(planned.params);
      const above = costAbove(
        opened.path,
        await codeCellsOf(opened.path, opened.cells, true),
        written?.cell ?? Infinity,
      );
      const code = sweepCall(problem.name, read());
      send({ type: 'plan', form, summary: costText(planned, above), code });
      const asRun = planned.seconds === 0 && !controller.progress.size && cellsWith(opened.cells, target, read());
      const left = asRun && (await workLeft({ ...request, cells: asRun[0] }, asRun[1]));
      if (left && !signal.aborted) send({ type: 'plan', form, summary: costText(planned, above, left), code });
    } catch (error) {
      if (!signal.aborted) send({ type: 'refusal', form, text: messageOf(error) });
    }
  }

  async function run(form: SweepForm): Promise<void> {
    const cause = faultOnDisk(notebook);
    if (cause) return void Promise.all([offerEditors(notebook, cause), offer()]);
    if (isWriting) return;
    isWriting = true;
    try {
      const target = await targetOf(form);
      const cell = await writeSweep(
        notebook,
        target,
        optionsOf(form, target.written?.options, defaults.get(target.problem.name)),
      );
      await notebook.save();
      await offer(target.written ? undefined : cell.index);
      void runInView(controller, cell, (text) => send({ type: 'progress', text }));
    } catch (error) {
      send({ type: 'refusal', form, text: messageOf(error) });
    } finally {
      isWriting = false;
    }
  }

  const offerSoon = debounced(QUIET_MS, () => isOpen && !isWriting && offer());
  const listeners = [
    panel.webview.onDidReceiveMessage((message: FromPanel) =>
      message.type === 'ready' ? offer() : (message.type === 'run' ? run : plan)(message.form),
    ),
    vscode.workspace.onDidChangeNotebookDocument(
      (event) =>
        event.notebook === notebook &&
        (isEdit(event) || event.cellChanges.some(({ metadata }) => metadata)) &&
        offerSoon(notebook),
    ),
    controller.ran.event((one) => one === notebook && offerSoon(notebook)),
    vscode.workspace.onDidCloseNotebookDocument((closed) => closed === notebook && !isMoving && panel.dispose()),
    vscode.workspace.onWillRenameFiles((event) => (isMoving = renamedUri(notebook.uri, event) !== undefined)),
    vscode.workspace.onDidRenameFiles(async (event) => {
      const uri = renamedUri(notebook.uri, event);
      if (!uri) return;
      if (!isNotebook(uri.fsPath)) return void panel.dispose();
      planning.abort();
      [notebook, isMoving] = [await vscode.workspace.openNotebookDocument(uri), false];
      await offer();
    }),
  ];
  panel.onDidDispose(() => {
    isOpen = false;
    planning.abort();
    for (const listener of listeners) listener.dispose();
  });
  panel.webview.options = { enableScripts: true, localResourceRoots: [dist] };
  panel.webview.html = pageOf(panel.webview, dist);
}

export function registerSweepPanel(
  root: vscode.Uri,
  controller: Controller,
  language: LanguageClient,
): vscode.Disposable {
  const services = { dist: vscode.Uri.joinPath(root, 'dist'), controller, language };
  return vscode.Disposable.from(
    registerCommand('sweep', (from) => {
      requireTrust();
      const notebook = chosenNotebook(from);
      const panel = vscode.window.createWebviewPanel(PANEL, 'Sweep', vscode.ViewColumn.Beside, {
        retainContextWhenHidden: true,
      });
      servePanel(panel, notebook, services);
    }),
    vscode.window.registerWebviewPanelSerializer(PANEL, {
      async deserializeWebviewPanel(panel, state?: PanelState) {
        try {
          requireTrust();
          servePanel(panel, await vscode.workspace.openNotebookDocument(vscode.Uri.parse(state!.uri)), services);
        } catch {
          // Its notebook is gone, or may no longer be run.
          panel.dispose();
        }
      },
    }),
  );
}
