// What a notebook can show without being run: its last whole run's outputs if those still hold, and otherwise its
// records, and what its cells showed.
import { resolve, sep } from 'node:path';
import { ENGINE } from '../calls/digest.ts';
import { callRowOf, type Report } from '../calls/table.ts';
import { realPath } from '../host/files.ts';
import type { FoundData } from '../host/places.ts';
import type { Cell } from '../notebook/cell.ts';
import { appliedOf, type Applied } from '../records/applied.ts';
import { changedInputs, folderOf, unsavedInputs, type Inputs } from '../records/inputs.ts';
import { readRecords } from '../records/read.ts';
import { recordsFolder } from '../records/record.ts';
import { readShown, type Shown } from '../records/shown.ts';
import { homesOf, isKnownBy, staleness, sureHome, type CodeCell } from '../records/staleness.ts';
import { openCache } from './cache.ts';
import { sourceKey } from './compile/client.ts';
import type { KernelEvent } from './events.ts';
import { isOverridden, type RunOptions } from './run-options.ts';
import { keepShown } from './shown-writer.ts';
import { stillHolds, type Footprint } from './stamps.ts';

export type LastingEvent = Extract<KernelEvent, { type: 'log' | 'show' | 'result' | 'basis' }>;

export interface RecordView {
  id: string;
  /** Undefined where its cell is gone. */
  cell: number | undefined;
  /** Absent if the record cannot be read. */
  shown?: { name: string; report: Report; data?: FoundData[] };
  /** The values that the game's files have from it. */
  applied?: Record<string, number>;
  /** How many calls came before it. */
  call?: number;
  /** Why it does not speak for the notebook as it is, or why it cannot be read. */
  notice?: string;
  isOtherEngine?: boolean;
}

const keyOf = (cells: readonly Cell[]): unknown => ['outputs', sourceKey(cells)];

export const isLasting = (event: KernelEvent): event is LastingEvent =>
  ['log', 'show', 'result', 'basis'].includes(event.type);

export function keepOutputs(
  cells: readonly Cell[],
  codeCells: readonly CodeCell[],
  options: RunOptions,
  tell: (event: KernelEvent) => void,
): { add(event: KernelEvent): void; save(footprint: Footprint | undefined): void } {
  const events: LastingEvent[] = [];
  const shown = keepShown(codeCells, options, tell);
  const isKept = options.upTo === undefined && !options.isDry && !isOverridden(options) && options.out === undefined;
  return {
    add(event) {
      shown.add(event);
      if (isKept && isLasting(event)) events.push(event);
    },
    save(footprint) {
      shown.finish();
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
  /** The files with edits in the editor. */
  unsaved?: readonly string[];
}

export const hasRecords = (path: string): boolean =>
  readRecords(recordsFolder(path)).length > 0 || readShown(path).length > 0;

const inputsWithin = ({ inputs }: Inputs, folder: string, within?: string): Inputs['inputs'] =>
  Object.fromEntries(
    Object.entries(inputs).filter(([input]) => !within || resolve(folder, input).startsWith(realPath(within) + sep)),
  );

export function recordViews(
  path: string,
  codeCells: readonly CodeCell[],
  { within, shownAt, unsaved }: Viewing,
): { records: RecordView[]; fingerprint: Applied['fingerprint'] } {
  const [stored, folder] = [readRecords(recordsFolder(path)), folderOf(path)];
  const homes = homesOf(stored, codeCells).map((home, i) => home ?? shownAt?.(stored[i].id));
  const digests = new Set(stored.map(({ record }) => record?.result!.digest));
  const seen = stored.map(({ record }) => record && { ...record, inputs: inputsWithin(record, folder, within) });
  const { results, fingerprint } = appliedOf(
    seen.flatMap((record) => record ?? []),
    folder,
  );
  const records = stored.map(({ id, record, fault }, i): RecordView => {
    if (!record) return { id, cell: homes[i], notice: fault };
    const reasons = [
      ...staleness(seen[i]!, codeCells, folder, fingerprint),
      ...unsavedInputs(seen[i]!, folder, unsaved),
    ];
    // A game that does not repeat may give another result for the same code.
    if (reasons.length === 0 && record.digests?.some((digest) => !digests.has(digest)))
      reasons.push('a result above has changed');
    const advice = homes[i] === undefined ? 'No cell makes it any more.' : 'Run the cell to renew it.';
    return {
      id,
      cell: homes[i],
      shown: { name: record.name, report: record, data: record.data },
      applied: results.get(seen[i]!),
      call: record.cell.call,
      notice: reasons.length > 0 ? `Stale: ${reasons.join('; ')}. ${advice}` : undefined,
      isOtherEngine: record.engine !== ENGINE,
    };
  });
  return { records, fingerprint };
}

export interface ShownView {
  cell: number;
  items: Shown['shown'];
  /** Why it does not speak for the notebook as it is, or why it cannot be read. */
  notice?: string;
}

/** At most one for each cell. What a cell that is gone once showed is no result, and is passed over. */
export function shownViews(
  path: string,
  codeCells: readonly CodeCell[],
  { records, fingerprint }: ReturnType<typeof recordViews>,
  { within, unsaved }: Viewing,
): ShownView[] {
  const folder = folderOf(path);
  const digests = new Set(records.map(({ shown }) => shown?.report.result?.digest));
  const views = readShown(path).flatMap(({ clues, shown, fault }): ShownView[] => {
    const home = clues.map((clue) => sureHome(clue, codeCells)).find(Boolean);
    if (!home || !shown) return home ? [{ cell: home.cell, items: [], notice: fault }] : [];
    const inputs = inputsWithin(shown, folder, within);
    const [reason] = [
      ...(isKnownBy(home, shown.code) ? [] : ['the code has changed, in its cell or one above']),
      ...changedInputs({ ...shown, inputs }, folder, fingerprint),
      ...unsavedInputs({ inputs }, folder, unsaved),
      ...(shown.digests.every((digest) => digests.has(digest)) ? [] : ['a result above has changed']),
    ];
    const notice =
      reason && shown.shown.length > 0 ? `Stale: ${reason}. Run the cell to renew what it shows.` : undefined;
    return [{ cell: home.cell, items: shown.shown, notice }];
  });
  const best = views.toSorted((a, b) => Number(Boolean(b.notice)) - Number(Boolean(a.notice)));
  return [...new Map(best.map((view) => [view.cell, view])).values()];
}

/**
 * What it would take to run the cells above one: the recorded trials of the calls that would be played, and the cells
 * that make such a call and have no record to go by.
 */
export function costAbove(
  path: string,
  codeCells: readonly CodeCell[],
  cell: number,
): { trials: number; unknown: number } {
  const stored = readRecords(recordsFolder(path));
  const homes = homesOf(stored, codeCells);
  let trials = 0;
  for (const [i, { record }] of stored.entries()) {
    const home = codeCells.find((one) => one.cell === homes[i]);
    if (!record || !home || home.cell >= cell) continue;
    if (record.key === undefined || staleness(record, codeCells, folderOf(path)).length > 0)
      trials += record.result!.trials;
  }
  return {
    trials,
    unknown: codeCells.filter((one) => one.cell < cell && makesRecords(one) && !homes.includes(one.cell)).length,
  };
}

export const makesRecords = ({ callees }: CodeCell): boolean => callees.some((name) => callRowOf(name)?.schema);
