// What a notebook can show without being run: its last whole run's outputs if those still hold, and otherwise its
// records.
import { resolve, sep } from 'node:path';
import { ENGINE } from '../calls/digest.ts';
import type { Report } from '../calls/table.ts';
import { realPath } from '../host/files.ts';
import type { Cell } from '../notebook/cell.ts';
import { folderOf } from '../records/inputs.ts';
import { readRecords } from '../records/read.ts';
import { recordsFolder } from '../records/record.ts';
import { homesOf, staleness, type CodeCell } from '../records/staleness.ts';
import { openCache } from './cache.ts';
import { sourceKey } from './compile/client.ts';
import type { KernelEvent } from './events.ts';
import { isOverridden, type RunOptions } from './run-options.ts';
import { stillHolds, type Footprint } from './stamps.ts';

export type LastingEvent = Extract<KernelEvent, { type: 'log' | 'show' | 'result' | 'basis' }>;

export interface RecordView {
  id: string;
  /** Undefined where its cell is gone. */
  cell: number | undefined;
  /** Absent if the record cannot be read. */
  shown?: { name: string; report: Report };
  /** Why it does not speak for the notebook as it is, or why it cannot be read. */
  notice?: string;
  isOtherEngine?: boolean;
}

const keyOf = (cells: readonly Cell[]): unknown => ['outputs', sourceKey(cells)];

export const isLasting = (event: KernelEvent): event is LastingEvent =>
  ['log', 'show', 'result', 'basis'].includes(event.type);

export function keepOutputs(
  cells: readonly Cell[],
  options: RunOptions,
): { add(event: KernelEvent): void; save(footprint: Footprint | undefined): void } {
  const events: LastingEvent[] = [];
  const isKept = options.upTo === undefined && !options.isDry && !isOverridden(options) && options.out === undefined;
  return {
    add: (event) => void (isKept && isLasting(event) && events.push(event)),
    save(footprint) {
      const cache = openCache(options);
      if (isKept && footprint) cache.put(keyOf(cells), { ...footprint, events });
      else if (isKept) cache.drop(keyOf(cells));
      cache.prune();
    },
  };
}

/** Undefined unless the code, the inputs and the records are all as that run left them. */
export function lastOutputs(path: string, cells: readonly Cell[]): LastingEvent[] | undefined {
  const kept = openCache({ path, cache: 'use' }).get<Footprint & { events: LastingEvent[] }>(keyOf(cells));
  if (!kept || !stillHolds(kept, folderOf(path))) return undefined;
  const made = new Map(kept.events.flatMap((event) => (event.type === 'result' ? [[event.id, event.record]] : [])));
  const stored = readRecords(recordsFolder(path));
  return stored.length === made.size && stored.every((one) => one.record && one.text === made.get(one.id))
    ? kept.events
    : undefined;
}

export interface Viewing {
  /** The folder is not trusted: a record cannot make ga-run look at any file outside it. */
  within?: string;
  /** The cell under which a record is on screen, for one that nothing else can place. */
  shownAt?(id: string): number | undefined;
}

export const hasRecords = (path: string): boolean => readRecords(recordsFolder(path)).length > 0;

export function recordViews(path: string, codeCells: readonly CodeCell[], { within, shownAt }: Viewing): RecordView[] {
  const [stored, folder] = [readRecords(recordsFolder(path)), folderOf(path)];
  const homes = homesOf(stored, codeCells).map((home, i) => home ?? shownAt?.(stored[i].id));
  const isWithin = (input: string): boolean => !within || resolve(folder, input).startsWith(realPath(within) + sep);
  return stored.map(({ id, record, fault }, i) => {
    if (!record) return { id, cell: homes[i], notice: fault };
    const inputs = Object.fromEntries(Object.entries(record.inputs).filter(([input]) => isWithin(input)));
    const reasons = staleness({ ...record, inputs }, codeCells, folder);
    const advice = homes[i] === undefined ? 'No cell makes it any more.' : 'Run the cell to renew it.';
    return {
      id,
      cell: homes[i],
      shown: { name: record.name, report: record },
      notice: reasons.length > 0 ? `Stale: ${reasons.join('; ')}. ${advice}` : undefined,
      isOtherEngine: record.engine !== ENGINE,
    };
  });
}
