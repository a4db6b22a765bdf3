// A run's error in the editor: its output, the lines that it underlines, and where its links lead.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { describeFault, namedPlaces, type FailedTrial, type Fault, type Place } from '../../kernel/fault.ts';
import type { Cell } from '../../notebook/cell.ts';
import { FAULT_MIME, type FaultAction, type FaultView } from '../../views/fault/view.ts';
import { isEdit } from '../document.ts';
import type { Entry } from './outputs.ts';

type Notebook = vscode.NotebookDocument;

/** A notebook as it stood when it was run. */
export interface Ran {
  notebook: Notebook;
  cells: readonly vscode.NotebookCell[];
  source: readonly Cell[];
}

interface Links {
  id: string;
  places: vscode.Location[];
  trial?: FailedTrial;
}

function locationOf({ cell, file, line, column }: Place, { notebook, cells }: Ran): vscode.Location {
  const uri = file === undefined ? cells[cell].document.uri : vscode.Uri.joinPath(notebook.uri, '..', file);
  return new vscode.Location(uri, new vscode.Range(line, column, line, Number.MAX_SAFE_INTEGER));
}

async function reveal({ uri, range: { start } }: vscode.Location): Promise<void> {
  await vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(start, start) });
}

export class Faults {
  /** Each notebook has its own, since two may fail in one file. */
  private readonly underlines = new Map<Notebook, vscode.DiagnosticCollection>();
  private readonly links = new WeakMap<vscode.NotebookCell, Links>();
  private readonly listeners = [
    vscode.workspace.onDidCloseNotebookDocument((notebook) => this.clear(notebook)),
    vscode.workspace.onDidChangeNotebookDocument((event) => isEdit(event) && this.clear(event.notebook)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) for (const one of this.underlines.values()) one.delete(document.uri);
    }),
    vscode.notebooks
      .createRendererMessaging('ga-run.fault')
      .onDidReceiveMessage(({ editor, message }) => this.follow(editor.notebook, message as FaultAction)),
  ];

  constructor(private readonly debug: (cell: vscode.NotebookCell, trial: FailedTrial) => Promise<void>) {}

  clear(notebook: Notebook): void {
    this.underlines.get(notebook)?.dispose();
    this.underlines.delete(notebook);
  }

  /** The innermost place, and the innermost in a cell. */
  underline({ message, places }: Fault, ran: Ran): void {
    this.clear(ran.notebook);
    const collection = vscode.languages.createDiagnosticCollection();
    this.underlines.set(ran.notebook, collection);
    const inCell = places.find(({ cell }) => cell !== undefined);
    for (const place of new Set([...places.slice(0, 1), ...(inCell ? [inCell] : [])])) {
      const { uri, range } = locationOf(place, ran);
      collection.set(uri, [Object.assign(new vscode.Diagnostic(range, message), { source: 'ga-run' })]);
    }
  }

  /** The output for the cell that is blamed. */
  entryOf(fault: Fault, isStop: boolean, cell: vscode.NotebookCell, ran: Ran): Entry {
    const [named, { message, trial }, id] = [namedPlaces(fault, ran.source), fault, randomUUID()];
    this.links.set(cell, { id, places: named.map(({ place }) => locationOf(place, ran)), trial });
    const view: FaultView = { id, message, places: named.map(({ name }) => name), hasTrial: !!trial, isStop };
    const items = (): vscode.NotebookCellOutputItem[] => [
      vscode.NotebookCellOutputItem.json(view, FAULT_MIME),
      vscode.NotebookCellOutputItem.text(describeFault(fault, ran.source)),
    ];
    return { key: 'error', mark: id, items };
  }

  private async follow(notebook: Notebook, action: FaultAction): Promise<void> {
    const cell = notebook.getCells().find((one) => this.links.get(one)?.id === action.id);
    const links = cell && this.links.get(cell);
    if (!links) return;
    await (action.type === 'open' ? reveal(links.places[action.place]) : this.debug(cell, links.trial!));
  }

  dispose(): void {
    for (const part of [...this.underlines.values(), ...this.listeners]) part.dispose();
  }
}
