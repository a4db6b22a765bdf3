import { basename, dirname, extname, join } from 'node:path';
import type { View } from '../charts/view.ts';
import { lastOutputs, recordViews, type LastingEvent } from '../kernel/outputs.ts';
import { refuseInput, writeAtomically } from '../study/files.ts';
import type { Opened } from './open.ts';
import { pageOf } from './page.ts';
import { createViewer, viewsOfRecords } from './views.ts';

export interface Placed {
  cell: number;
  view: View;
  /** The record's, where it has one. */
  id?: string;
}

export const reportPath = (notebook: string): string =>
  join(dirname(notebook), `${basename(notebook, extname(notebook))}.report.html`);

/** Lines of log that follow each other become one view. */
export function viewsOfEvents(events: readonly LastingEvent[]): Placed[] {
  const viewOf = createViewer();
  const placed: Placed[] = [];
  let log: { type: 'text'; text: string } | undefined;
  for (const event of events) {
    const { cell } = event;
    if (event.type !== 'log') {
      log = undefined;
      placed.push({ cell, view: viewOf(event.type === 'result' ? { ...event, cached: false } : event)! });
    } else if (log && placed.at(-1)!.cell === cell) log.text += event.text;
    else placed.push({ cell, view: { blocks: [(log = { type: 'text', text: event.text })] } });
  }
  return placed;
}

/** All outputs of the last run if it still holds, and otherwise the records. No code is run. */
export async function storedViews(
  { path, cells }: Opened,
  trustsCache = true,
): Promise<{ views: Placed[]; isWhole: boolean }> {
  const events = trustsCache ? lastOutputs(path, cells) : undefined;
  return {
    views: events ? viewsOfEvents(events) : viewsOfRecords(await recordViews(path, cells)),
    isWhole: events !== undefined,
  };
}

export function writeReport({ path, cells }: Opened, views: readonly Placed[], to: string): void {
  refuseInput(to, to, [path]);
  writeAtomically(to, pageOf(basename(path), cells, views));
}
