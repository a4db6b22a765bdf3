// Turns the kernel's events and a notebook's records into views, each placed under its cell.
import type { Report } from '../calls/table.ts';
import type { KernelEvent } from '../kernel/events.ts';
import type { RecordView } from '../kernel/stored-outputs.ts';
import { progressOf } from '../views/figures.ts';
import { reportView } from '../views/report-view.ts';
import { shownView } from '../views/shown-view.ts';
import { sentence, type View } from '../views/view.ts';

export interface Placed {
  /** Undefined for a record whose cell is gone. */
  cell: number | undefined;
  view: View;
  /** Set for a call. Two views with one mark say the same. */
  record?: { id: string; mark: string; digest?: string };
}

export const markOf = (report: Report | undefined, notice = ''): string => `${report?.result?.digest} ${notice}`;

export const noticeView = (text: string, tone: 'warning' | 'note' = 'warning'): View => ({
  blocks: [sentence(text, tone)],
});

/** A call's last view, once it is clear that the call will not finish. */
export const cutOff = ({ head, blocks }: View): View => ({
  head: head && {
    name: head.name,
    status: `unfinished, at ${Math.floor(100 * (head.progress?.share ?? 0))}%`,
    tone: 'warning',
  },
  blocks,
});

/** Gives a function for the events of one run, in their order. Some events have no view. */
export function createViewer(): (event: KernelEvent) => View | undefined {
  const calls = new Map<number, number>();
  let present: { id: string; since: number; from: number } | undefined;
  return (event) => {
    const earlier = calls.get(event.cell) ?? 0;
    if (event.type === 'show') return shownView(event.value);
    if (event.type === 'warning' || event.type === 'note') return noticeView(event.text, event.type);
    if (event.type === 'saved')
      return noticeView(
        `${event.written ? 'Saved' : 'This run writes nothing, so it did not save'} ${event.path}`,
        'note',
      );
    if (event.type === 'result') {
      calls.set(event.cell, earlier + 1);
      return reportView(event.report, {
        name: event.name,
        notice: event.unrepeatable,
        source: event.cached ? 'from the cache' : undefined,
        earlier,
      });
    }
    if (event.type !== 'progress' || !event.report) return undefined;
    const { id, name, share, report } = event;
    // A resumed call does not start from nothing.
    if (present?.id !== id) present = { id, since: performance.now(), from: share };
    const text = progressOf(share, share - present.from, (performance.now() - present.since) / 1000);
    return reportView(report, { name, progress: { share, text } });
  };
}

export function viewsOfRecords(records: readonly RecordView[]): Placed[] {
  return records.map(({ id, cell, shown, notice, isOtherEngine }, i) => {
    const earlier = records.slice(0, i).filter((other) => other.cell === cell).length;
    const record = { id, mark: markOf(shown?.report, notice), digest: shown?.report.result?.digest };
    const source = `from its record${isOtherEngine ? ', which another version of ga-run made' : ''}`;
    try {
      const view = shown
        ? reportView(shown.report, { name: shown.name, notice, source, earlier })
        : noticeView(notice!);
      return { record, cell, view };
    } catch {
      return { record, cell, view: noticeView(`The record ${id}.json is damaged: its parts do not fit together.`) };
    }
  });
}
