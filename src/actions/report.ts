// Gathers a notebook's outputs without running it, and writes them as an HTML report.
import { basename, dirname, extname, join } from 'node:path';
import { bytesIfAny, writeAtomically } from '../host/files.ts';
import { codeCellsOf } from '../kernel/compile/client.ts';
import { hasRecords, lastOutputs, type LastingEvent } from '../kernel/stored-outputs.ts';
import { importedBy } from '../views/cell-calls.ts';
import { createViewer, markOf, type Placed } from './event-views.ts';
import type { Opened } from './open.ts';
import { pageOf, POLICY } from './page.ts';
import { recordedViews } from './recorded-views.ts';

export const reportPath = (notebook: string): string =>
  join(dirname(notebook), `${basename(notebook, extname(notebook))}.report.html`);

/** Lines of log that follow each other become one view. */
export function viewsOfEvents(events: readonly LastingEvent[]): Placed[] {
  const viewOf = createViewer();
  const placed: Placed[] = [];
  let log: { type: 'text'; text: string } | undefined;
  for (const event of events) {
    const { cell } = event;
    if (event.type === 'basis') continue;
    if (event.type !== 'log') {
      log = undefined;
      const record =
        event.type === 'result' ? { id: event.id, kind: event.report.kind, mark: markOf(event.report) } : undefined;
      placed.push({
        cell,
        record,
        view: viewOf(event.type === 'result' ? { ...event, from: undefined, reused: 0 } : event)!,
      });
    } else if (log && placed.at(-1)!.cell === cell) log.text += event.text;
    else placed.push({ cell, view: { blocks: [(log = { type: 'text', text: event.text })] } });
  }
  return placed;
}

/** All outputs of the last run if it still holds, and otherwise the records. No code is run. In a folder that is
 *  `untrusted`, the cache could have been planted, so only the records count. */
export async function storedViews(opened: Opened, untrusted?: string): Promise<Placed[]> {
  const { path, cells } = opened;
  const events = untrusted ? undefined : lastOutputs(path, cells);
  if (events) return viewsOfEvents(events);
  return recordedViews(opened, await codeCellsOf(path, cells, !untrusted && hasRecords(path)), { within: untrusted })
    .placed;
}

/** Tells each call's view which call in its cell made it, as far as the code shows that. */
async function withOrigins({ path, cells }: Opened, views: readonly Placed[]): Promise<Placed[]> {
  const codeCells = await codeCellsOf(path, cells, false);
  const imported = importedBy(codeCells.map(({ cell }) => cells[cell].text));
  return views.map((placed) => {
    const { cell, record } = placed;
    const made = views.filter((other) => other.cell === cell && other.record && other.record.kind === record?.kind);
    // A function of an earlier cell may have made it.
    const calls = codeCells
      .flatMap((one) => one.calls.filter(({ isNested }) => one.cell === cell || (isNested && one.cell < cell!)))
      .filter(({ call }) => call === record?.kind);
    const isInOrder = calls.length === made.length && !calls.some(({ isNested }) => isNested);
    const isOneProblem = new Set(calls.map(({ problem }) => problem)).size === 1;
    const { problem, run } =
      (isInOrder ? calls[made.indexOf(placed)] : isOneProblem ? { ...calls[0], run: undefined } : undefined) ?? {};
    return record ? { ...placed, view: { ...placed.view, origin: { problem, run, imported } } } : placed;
  });
}

/** Gives the page. */
export async function writeReport(
  opened: Opened,
  views: readonly Placed[],
  to: string,
  within?: string,
): Promise<string> {
  const { path, cells } = opened;
  const old = bytesIfAny(to);
  if (old?.length && !old.includes(POLICY))
    throw new Error(
      `Cannot write ${to}: there is a file already, and it is no report. Choose another path, or remove it.`,
    );
  const page = pageOf(basename(path), cells, await withOrigins(opened, views), { folder: dirname(path), within });
  writeAtomically(to, page);
  return page;
}
