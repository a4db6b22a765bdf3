// A notebook as its committed files show it: records and shown values in their order, and a mark for what they lack.
import { makesRecords, recordViews, shownViews, type Viewing } from '../kernel/stored-outputs.ts';
import { MOST_SHOWN_BYTES, type Shown } from '../records/shown.ts';
import type { CodeCell } from '../records/staleness.ts';
import { plain } from '../views/figures.ts';
import { shownView } from '../views/shown-view.ts';
import type { View } from '../views/view.ts';
import { noticeView, viewsOfRecords, type Placed } from './event-views.ts';
import type { Opened } from './open.ts';

const megabytes = (bytes: number): string => `${plain(bytes / 1e6, 2)} MB`;

const itemView = ({ value = null, leftOut }: Shown['shown'][0]): View =>
  leftOut === undefined
    ? shownView(value)
    : noticeView(
        `An output of ${megabytes(leftOut)} is left out here, since only ${megabytes(MOST_SHOWN_BYTES)} is recorded of a cell. Run the cell to see it.`,
        'note',
      );

export function recordedViews(
  { path, cells }: Opened,
  codeCells: readonly CodeCell[],
  viewing: Viewing,
): ReturnType<typeof recordViews> & { placed: Placed[] } {
  const recorded = recordViews(path, codeCells, viewing);
  const [{ records }, shown] = [recorded, shownViews(path, codeCells, recorded, viewing)];
  const ordered: [order: number, Placed][] = [
    ...shown.flatMap(({ cell, items, notice }) => [
      ...(notice ? [[(items[0]?.after ?? 0) - 0.5, { cell, view: noticeView(notice) }] as [number, Placed]] : []),
      ...items.map((item): [number, Placed] => [item.after - 0.5, { cell, view: itemView(item) }]),
    ]),
    ...viewsOfRecords(records).map((view, i): [number, Placed] => [records[i].call ?? -1, view]),
  ];
  const reached = Math.max(-1, ...[...records, ...shown].map(({ cell }) => cell ?? -1));
  const gaps = codeCells.flatMap((code): Placed[] => {
    const { cell, callees } = code;
    const lacking = [
      makesRecords(code) && cell > reached && 'results',
      callees.includes('show') && !shown.some((one) => one.cell === cell) && 'tables and charts',
      // A replay is there for what the game logs.
      (/\bconsole\.\w/.test(cells[cell].text) || (callees.includes('replay') && !callees.includes('show'))) &&
        'printed text',
    ].filter(Boolean);
    const text = `Not recorded: this cell's ${lacking.join(', ')}. Run it to see all.`;
    return lacking.length > 0 ? [{ cell, view: noticeView(text, 'note'), isGap: true }] : [];
  });
  return { ...recorded, placed: [...ordered.sort(([a], [b]) => a - b).map(([, view]) => view), ...gaps] };
}
