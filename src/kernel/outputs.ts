// What a notebook can show without being run: its last whole run's outputs if those still hold, and otherwise its records.
import { dirname, resolve, sep } from 'node:path';
import type { Cell } from '../notebook/cell.ts';
import { changedInputs, type Inputs } from '../records/inputs.ts';
import { readRecords } from '../records/read.ts';
import { recordsFolder } from '../records/record.ts';
import { standingOf } from '../records/standing.ts';
import type { Report } from '../study/report.ts';
import { openCache } from './cache.ts';
import { hashCells, sourceKey } from './compile/client.ts';
import { isOverridden, type KernelEvent, type RunOptions } from './protocol.ts';

export type LastingEvent = Extract<KernelEvent, { type: 'log' | 'show' | 'result' }>;

export interface RecordView {
  id: string;
  cell: number;
  /** Absent if the record cannot be read. */
  shown?: { name: string; report: Report };
  /** Why it does not speak for the notebook as it is, or why it cannot be read. */
  notice?: string;
}

const keyOf = (cells: readonly Cell[]): unknown => ['outputs', sourceKey(cells)];

export const isLasting = (event: KernelEvent): event is LastingEvent => ['log', 'show', 'result'].includes(event.type);

export function keepOutputs(
  cells: readonly Cell[],
  options: RunOptions,
): { add(event: KernelEvent): void; save(inputs: Inputs): void } {
  const events: LastingEvent[] = [];
  const isKept = options.whole && !options.isDry && !isOverridden(options) && options.out === undefined;
  return {
    add: (event) => void (isKept && isLasting(event) && events.push(event)),
    save({ inputs, packages }) {
      const cache = openCache(options);
      if (isKept) cache.put(keyOf(cells), { events, inputs, packages });
      cache.prune();
    },
  };
}

/** Undefined unless the code, the inputs and the records are all as that run left them. */
export function lastOutputs(path: string, cells: readonly Cell[]): LastingEvent[] | undefined {
  const kept = openCache({ path, cache: 'use' }).get<Inputs & { events: LastingEvent[] }>(keyOf(cells));
  if (!kept || changedInputs(kept, dirname(path)).length > 0) return undefined;
  const made = new Map(kept.events.flatMap((event) => (event.type === 'result' ? [[event.id, event.record]] : [])));
  const stored = readRecords(recordsFolder(path));
  return stored.length === made.size && stored.every((one) => one.record && one.text === made.get(one.id))
    ? kept.events
    : undefined;
}

/** With `within`, a record cannot make it look at any file outside that folder. */
export async function recordViews(path: string, cells: Cell[], within?: string): Promise<RecordView[]> {
  const stored = readRecords(recordsFolder(path));
  const hashes = stored.length > 0 ? await hashCells(cells) : [];
  const last = hashes.at(-1)?.cell ?? 0;
  return stored.map(({ id, record, fault }) => {
    if (!record) return { id, cell: last, notice: fault };
    const isWithin = (input: string): boolean => !within || resolve(dirname(path), input).startsWith(within + sep);
    const inputs = Object.fromEntries(Object.entries(record.inputs).filter(([input]) => isWithin(input)));
    const { cell = last, stale, otherEngine } = standingOf({ ...record, inputs }, hashes, dirname(path));
    const reasons = [
      ...stale,
      ...(otherEngine ? [`it was made by engine ${record.engine}, and a run now gives other results`] : []),
    ];
    const notice = reasons.length > 0 ? `Stale: ${reasons.join('; ')}. Run the cell to renew it.` : undefined;
    return { id, cell, shown: { name: record.name, report: record }, notice };
  });
}
