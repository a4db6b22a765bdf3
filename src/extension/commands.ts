// The commands of the palette and the toolbar: New Notebook, Verify, Export Report and the like.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { diffNotebook, diffViews } from '../actions/diff.ts';
import { pageOf } from '../actions/page.ts';
import { reportPath, storedViews, writeReport } from '../actions/report.ts';
import { copySample, sampleNames, sampleTitle, writeStarter } from '../actions/samples.ts';
import { messageOf } from '../input/messages.ts';
import { describeFault } from '../kernel/fault.ts';
import { findingText, passes, verifyNotebook } from '../kernel/verify.ts';
import { counted, percent } from '../views/figures.ts';
import { chosenNotebook, NOTEBOOK, openedOf, requireTrust, untrustedFolder } from './document.ts';
import { requireReadable } from './files/unreadable.ts';
import type { Controller } from './running/controller.ts';
import { saveBeside } from './running/output-actions.ts';
import { saveInputs, unsavedFiles } from './running/save-inputs.ts';
import { computingOptions } from './settings.ts';

const { window } = vscode;

async function chooseFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length > 0) return (folders.length > 1 ? await window.showWorkspaceFolderPick() : folders[0])?.uri.fsPath;
  const title = 'A folder for the notebook and its records';
  return (await window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false }))?.[0].fsPath;
}

const open = (path: string): Thenable<unknown> =>
  vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(path), NOTEBOOK, { preview: false });

async function newNotebook(): Promise<void> {
  const folder = await chooseFolder();
  if (folder) await open(writeStarter(folder));
}

/** Opens the copy in the user's folder, which is made if it is not there. Gives false if no folder was chosen. */
export async function openCopyOf(sample: string): Promise<boolean> {
  const folder = await chooseFolder();
  if (!folder) return false;
  const copy = join(folder, sample, `${sample}.ga-run`);
  await open(existsSync(copy) ? copy : copySample(sample, join(folder, sample)));
  return true;
}

async function openSample(): Promise<void> {
  const choices = sampleNames().map((label) => ({ label, description: sampleTitle(label) }));
  const sample = await window.showQuickPick(choices, { placeHolder: 'The sample to copy into your folder' });
  if (sample) await openCopyOf(sample.label);
}

async function verify(
  notebook: vscode.NotebookDocument,
  print: (text: string) => void,
  toSave: readonly string[] = [],
): Promise<void> {
  requireTrust();
  requireReadable(notebook);
  await saveInputs(toSave);
  const opened = openedOf(notebook);
  const title = `Verifying ${basename(opened.path)}`;
  const { findings, files, result } = await window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      return verifyNotebook({
        ...opened,
        ...(await computingOptions(notebook)),
        unsaved: unsavedFiles().filter((path) => !toSave.includes(path)),
        signal: stop.signal,
        onEvent: (event) =>
          event.type === 'progress' && progress.report({ message: `${percent(event.share)} of ${event.id}` }),
      });
    },
  );
  if (result.status === 'stopped') return;
  if (result.status === 'failed' && result.fault.unsaved)
    return verify(notebook, print, [...toSave, ...result.fault.unsaved]);
  const [all, records] = [[...findings, ...files], counted(findings.length, 'record')];
  if (result.status === 'done' && all.every(({ cause }) => cause === undefined))
    return void window.showInformationMessage(`Verified: ${records}, the same to the bit.`);
  const error = result.status === 'done' ? [] : [describeFault(result.fault, opened.cells)];
  print([...all.map(findingText), ...error].join('\n'));
  if (result.status === 'done' && all.every(passes))
    return void window.showInformationMessage(
      `Verified: ${records}, as far as can be for those of an earlier ga-run. The output says how far.`,
    );
  const checked = files.length > 0 ? `${records} and ${counted(files.length, 'saved file')}` : records;
  const faults = all.filter((one) => !passes(one));
  void window.showErrorMessage(`Not verified: ${faults.length} of ${checked} did not hold. The output says why.`);
}

/** A file's URL may mean nothing to the user's browser, as where the folder is remote. */
function showReport(notebook: vscode.NotebookDocument, title: string, html: string): void {
  const { webview } = window.createWebviewPanel('ga-run.report', title, vscode.ViewColumn.Active, {
    enableScripts: true,
    enableFindWidget: true,
    localResourceRoots: [],
    retainContextWhenHidden: true,
  });
  webview.onDidReceiveMessage(({ name, text }: { name: string; text: string }) => saveBeside(notebook, name, text));
  webview.html = html;
}

async function exportReport(notebook: vscode.NotebookDocument): Promise<void> {
  requireReadable(notebook);
  const [opened, within] = [openedOf(notebook), untrustedFolder(notebook)];
  const path = reportPath(opened.path);
  const html = await writeReport(opened, await storedViews(opened, within), path, within);
  void window
    .showInformationMessage(`Wrote ${basename(path)}.`, 'Open')
    .then((choice) => choice && showReport(notebook, basename(path), html));
}

async function compareWithHead(notebook: vscode.NotebookDocument): Promise<void> {
  // A repository's own settings can make git start programs.
  requireTrust();
  requireReadable(notebook);
  const opened = openedOf(notebook);
  const title = `${basename(opened.path)} since HEAD`;
  const views = diffViews(await diffNotebook(opened, 'HEAD'), 'HEAD').map((view) => ({ cell: 0, view }));
  const heading = { kind: 'markdown' as const, title: '', text: '## What has changed since the last commit' };
  showReport(notebook, title, pageOf(title, [heading], views, { folder: dirname(opened.path) }));
}

type Command = (from?: Parameters<typeof chosenNotebook>[0]) => unknown;

/** A notebook's toolbar would swallow the command's error. */
export const registerCommand = (name: string, run: Command): vscode.Disposable =>
  vscode.commands.registerCommand(`ga-run.${name}`, async (...[from]: Parameters<Command>) => {
    try {
      await run(from);
    } catch (error) {
      void window.showErrorMessage(messageOf(error));
    }
  });

export function registerCommands(controller: Controller): vscode.Disposable[] {
  const channel = window.createOutputChannel('ga-run');
  function print(text: string): void {
    channel.replace(`${text}\n`);
    channel.show(true);
  }
  const commands: Record<string, Command> = {
    newNotebook,
    openSample,
    runFresh: (from) => controller.run(chosenNotebook(from), undefined, 'fresh'),
    verify: (from) => verify(chosenNotebook(from), print),
    exportReport: (from) => exportReport(chosenNotebook(from)),
    compareWithHead: (from) => compareWithHead(chosenNotebook(from)),
  };
  return [channel, ...Object.entries(commands).map(([name, run]) => registerCommand(name, run))];
}
