// One cell during a run: its execution in the editor, and the outputs that the kernel's events add up to.
import * as vscode from 'vscode';
import { cutOff, markOf, stoppedView } from '../../actions/event-views.ts';
import type { KernelEvent, ProgressEvent } from '../../kernel/events.ts';
import { warningsOf } from '../../views/report-view.ts';
import type { View } from '../../views/view.ts';
import { callKey, entriesOf, placedEntry, showEntries, viewEntry, type Entry } from './outputs.ts';
import { isStaleMark, setBasis } from './stale-outputs.ts';

const DRAW_MS = 80;

let updates = 0;

export class CellRun {
  private entries: Entry[] = [];
  private execution?: vscode.NotebookCellExecution;
  private started?: number;
  private success?: boolean;
  /** The call that is under way. */
  private live?: ProgressEvent;
  /** Outputs of the run before may stay below ours until it is clear that they will not come again. */
  private keepsOld = true;
  private timer?: NodeJS.Timeout;
  private drawing: Promise<void> = Promise.resolve();

  constructor(
    private readonly controller: vscode.NotebookController,
    readonly cell: vscode.NotebookCell,
    private readonly isDebugged: boolean,
  ) {
    this.execution = controller.createNotebookCellExecution(cell);
  }

  get isReached(): boolean {
    return this.started !== undefined;
  }

  start(): void {
    if (this.started !== undefined) return;
    this.execution?.start((this.started = Date.now()));
    setBasis(this.cell, undefined);
  }

  take(event: KernelEvent, view: View | undefined): void {
    this.start();
    if (event.type === 'basis') return setBasis(this.cell, { ...event, isDebugged: this.isDebugged });
    if (event.type === 'log') this.log(event.stream, event.text);
    else if (view && (event.type === 'progress' || event.type === 'result')) {
      const key = callKey(event.id);
      this.live = event.type === 'progress' ? event : undefined;
      const entry = viewEntry(view, key, event.type === 'result' ? markOf(event.report) : `update ${++updates}`);
      // The call's own view repeats its warnings.
      this.entries = this.entries.filter(
        (one) => !warningsOf(event.report).some((text) => one.key === `warning ${text}`),
      );
      const at = this.entries.findIndex((one) => one.key === key);
      this.entries[at < 0 ? this.entries.length : at] = entry;
      // A result that was just computed is drawn, even where its record is on screen already.
      entry.isNew = event.type === 'result' && !event.from;
      this.keepsOld &&= event.type === 'result';
    } else if (view) {
      this.entries.push({
        ...placedEntry({ view }),
        ...(event.type === 'warning' && { key: `warning ${event.text}` }),
      });
    }
    this.timer ??= setTimeout(() => this.draw(), DRAW_MS);
  }

  private log(stream: 'stdout' | 'stderr', more: string): void {
    const text = (this.entries.at(-1)?.key === stream ? this.entries.pop()!.mark : '') + more;
    this.entries.push({ key: stream, mark: text, items: () => [vscode.NotebookCellOutputItem[stream](text)] });
  }

  private draw(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.queue(async () => {
      // A call that nobody awaited reports after its cell has ended.
      const execution = this.execution ?? this.controller.createNotebookCellExecution(this.cell);
      if (!this.execution) execution.start(this.started);
      const before = this.keepsOld ? entriesOf(this.cell).filter((entry) => !isStaleMark(entry)) : [];
      const old = before.slice(this.entries.length);
      await showEntries(execution, [...this.entries, ...old]);
      if (!this.execution) execution.end(this.success, Date.now());
    });
  }

  /** The editor refuses every change to a cell that the user has deleted meanwhile. */
  private queue(work: () => void | Promise<void>): void {
    this.drawing = this.drawing.then(work).catch(() => {});
  }

  /** For when the run has ended early. It may leave a call unfinished, also in a cell that did not await it. */
  breakOff(isStopped: boolean): void {
    const { live } = this;
    if (!live) return;
    const entry = viewEntry(isStopped ? stoppedView(live) : cutOff(live), callKey(live.id), 'cut off');
    this.entries = this.entries.map((one) => (one.key === entry.key ? entry : one));
    this.timer ??= setTimeout(() => this.draw(), DRAW_MS);
  }

  /** A cell that was never reached keeps its outputs. */
  end(success: boolean | undefined, error?: Entry): Promise<void> {
    if (error !== undefined) {
      this.start();
      this.entries.push(error);
    }
    const time = Date.now();
    if (this.started !== undefined && (this.execution || this.timer || error !== undefined)) {
      [this.keepsOld, this.success] = [false, success];
      this.draw();
    }
    this.queue(() => {
      const { execution } = this;
      this.execution = undefined;
      execution?.end(this.success, this.started && time);
    });
    return this.drawing;
  }
}
