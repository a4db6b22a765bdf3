// Turns the kernel's events and a notebook's records into views, each placed under its cell.
import type { Report } from '../calls/table.ts';
import type { FoundData, FoundPlace } from '../host/places.ts';
import type { KernelEvent, ProgressEvent } from '../kernel/events.ts';
import type { RecordView } from '../kernel/stored-outputs.ts';
import { appliedText } from '../views/apply.ts';
import { counted, percent, progressOf } from '../views/figures.ts';
import { reportView } from '../views/report-view.ts';
import { shownView } from '../views/shown-view.ts';
import { viewRowOf } from '../views/table.ts';
import { sentence, type View } from '../views/view.ts';

export interface Placed {
  /** Undefined for a record whose cell is gone. */
  cell: number | undefined;
  view: View;
  /** Set for a call. Two views with one mark say the same. */
  record?: { id: string; kind?: string; mark: string; digest?: string };
  /** It only says that something is not recorded. */
  isGap?: boolean;
}

export const markOf = (report: Report | undefined, notice = ''): string => `${report?.result?.digest} ${notice}`;

export const noticeView = (text: string, tone: 'warning' | 'note' = 'warning'): View => ({
  blocks: [sentence(text, tone)],
});

const SOURCES = { cache: 'from the cache', record: 'from its record' };

const placesOf = (data: readonly FoundData[] = []): FoundPlace[] => data.flatMap(({ places }) => places);

const reusedText = (trials: number): string | undefined =>
  trials > 0 ? `${counted(trials, 'trial')} from the cache` : undefined;

/** A call's last view, once it is clear that the call will not finish. */
export const cutOff = ({ name, share, report }: ProgressEvent): View => ({
  head: { name, status: `unfinished, at ${percent(share)}`, tone: 'warning' },
  blocks: reportView(report, { name }).blocks,
});

/** The same after Stop, with what the call has found. */
export function stoppedView(last: ProgressEvent): View {
  const { share, report, resumesAt } = last;
  const { head, blocks } = cutOff(last);
  const from = resumesAt && (percent(resumesAt) === percent(share) ? 'where it stopped' : percent(resumesAt));
  const after = sentence(`No record was written.${from ? ` Running again goes on from ${from}.` : ''}`);
  return { head, blocks: [...(viewRowOf(report).soFar?.(report) ?? []), after, ...blocks] };
}

/** Gives a function for the events of one run, in their order. Some events have no view. */
export function createViewer(): (event: KernelEvent) => View | undefined {
  const calls = new Map<number, number>();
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
        source: event.from ? SOURCES[event.from] : reusedText(event.reused),
        places: placesOf(event.data),
        earlier,
      });
    }
    if (event.type !== 'progress') return undefined;
    const { name, share, pace, report, reused } = event;
    return reportView(report, { name, progress: { share, text: progressOf(share, pace) }, source: reusedText(reused) });
  };
}

export function viewsOfRecords(records: readonly RecordView[]): Placed[] {
  return records.map(({ id, cell, shown, notice, applied, isOtherEngine }, i) => {
    const earlier = records.slice(0, i).filter((other) => other.cell === cell).length;
    const record = {
      id,
      kind: shown?.report.kind,
      mark: markOf(shown?.report, (notice ?? '') + (applied ? appliedText(applied) : '')),
      digest: shown?.report.result?.digest,
    };
    const source = `${SOURCES.record}${isOtherEngine ? ', which another version of ga-run made' : ''}`;
    try {
      const view = shown
        ? reportView(shown.report, { name: shown.name, notice, source, earlier, applied, places: placesOf(shown.data) })
        : noticeView(notice!);
      return { record, cell, view };
    } catch {
      return { record, cell, view: noticeView(`The record ${id}.json is damaged: its parts do not fit together.`) };
    }
  });
}
