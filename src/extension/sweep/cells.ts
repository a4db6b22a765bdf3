// The sweeps that the panel offers, and how it writes and runs one in the notebook.
import * as vscode from 'vscode';
import { cellWith, sweepCall, type Declared } from '../../actions/sweep-form.ts';
import type { SweepOptions } from '../../calls/sweep/plan.ts';
import type { LanguageClient } from '../../language/client.ts';
import type { WrittenSweep } from '../../language/sweeps.ts';
import { cellName, type Cell } from '../../notebook/cell.ts';
import { sourceOf } from '../../views/json-as-code.ts';
import { insertCell, openedOf, snapshotOf } from '../document.ts';
import type { Controller } from '../running/controller.ts';

/** What Run can write: a sweep that is `written` already, or a new one. */
export interface Target {
  key: string;
  label: string;
  problem: Declared;
  written?: WrittenSweep;
}

/** `unlisted` says why each other sweep is no target. */
export async function targetsIn(
  notebook: vscode.NotebookDocument,
  language: LanguageClient,
): Promise<{ targets: Target[]; unlisted: string[] }> {
  const [snapshot, { cells }] = [snapshotOf(notebook), openedOf(notebook)];
  const [problems, all] = await Promise.all([language.ask(snapshot, 'problems'), language.ask(snapshot, 'sweeps')]);
  const sweeps = all.filter((one) => 'options' in one);
  const unlisted = all.flatMap((one) => {
    const isKnown = 'problem' in one && problems.some(({ name }) => name === one.problem);
    const reason = 'reason' in one ? one.reason : `${one.problem} is not known to be a problem`;
    return isKnown
      ? []
      : `The sweep in ${cellName(cells, one.cell)} is not listed, since ${reason}. Change it in its cell.`;
  });
  const titles = sweeps.map(({ cell }) => cells[cell].title);
  const targets = [
    ...sweeps.flatMap((written, i) => {
      const problem = problems.find(({ name }) => name === written.problem);
      const nth = titles.slice(0, i + 1).filter((title) => title === titles[i]).length;
      const name = `${titles[i] ? `"${titles[i]}"` : `the sweep of ${written.problem}`}${nth > 1 ? ` (${nth})` : ''}`;
      return problem
        ? { key: JSON.stringify([problem.name, titles[i], nth]), label: `Change ${name}`, problem, written }
        : [];
    }),
    ...problems.map((problem) => ({ key: problem.name, label: `A new sweep of ${problem.name}`, problem })),
  ];
  return { targets, unlisted };
}

/** The cells as Run would leave them, and the sweep's among them. Undefined where that cell has another sweep too. */
export function cellsWith(
  cells: readonly Cell[],
  { problem, written }: Target,
  options: SweepOptions,
): [Cell[], number] | undefined {
  if (!written)
    return [[...cells, cellWith(cells, 'sweep', problem.name, sweepCall(problem.name, options))], cells.length];
  const { text, ...cell } = cells[written.cell];
  if (text.split(/\bsweep\s*\(/).length > 2) return undefined;
  const changed = text.slice(0, written.start) + sourceOf(options) + text.slice(written.end);
  return [cells.with(written.cell, { ...cell, text: changed }), written.cell];
}

/** Gives the sweep's cell. */
export async function writeSweep(
  notebook: vscode.NotebookDocument,
  { problem, written }: Target,
  options: SweepOptions,
): Promise<vscode.NotebookCell> {
  if (!written) {
    const [index, text] = [notebook.cellCount, sweepCall(problem.name, options)];
    await insertCell(notebook, index, cellWith(openedOf(notebook).cells, 'sweep', problem.name, text));
    return notebook.cellAt(index);
  }
  const cell = notebook.cellAt(written.cell);
  // Its offsets count a line's end as one character, whatever the file has.
  const { text } = openedOf(notebook).cells[written.cell];
  const [start, end] = [written.start, written.end].map((offset) => {
    const lines = text.slice(0, offset).split('\n');
    return new vscode.Position(lines.length - 1, lines.at(-1)!.length);
  });
  const edit = new vscode.WorkspaceEdit();
  if (sourceOf(options) !== sourceOf(written.options))
    edit.replace(cell.document.uri, new vscode.Range(start, end), sourceOf(options));
  await vscode.workspace.applyEdit(edit);
  return cell;
}

/** The outputs of the cells above push the cell out of sight, so it is shown again when its turn has come.
 * `tell` hears how far the run is, and an empty text at its end. */
export async function runInView(
  controller: Controller,
  cell: vscode.NotebookCell,
  tell: (progress: string) => void,
): Promise<void> {
  const reveal = (): void =>
    vscode.window.visibleNotebookEditors
      .find(({ notebook }) => notebook === cell.notebook && cell.index >= 0)
      ?.revealRange(new vscode.NotebookRange(cell.index, cell.index + 1), vscode.NotebookEditorRevealType.AtTop);
  let hasBegun = false;
  const watching = controller.progressed.event(() => {
    const [[running, text] = []] = [...controller.progress].filter(([{ notebook }]) => notebook === cell.notebook);
    if (running) tell(running === cell ? `Running: ${text}` : `Running a cell above first: ${text}`);
    if (hasBegun || !controller.progress.has(cell)) return;
    hasBegun = true;
    reveal();
  });
  reveal();
  tell('Starting…');
  await controller.run(cell.notebook, cell).finally(() => (watching.dispose(), tell('')));
  if (!hasBegun && cell.outputs.length > 0) reveal();
}
