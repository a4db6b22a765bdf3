// The parts of a host that are the same on the lead and on a worker.
import { resolve } from 'node:path';
import { deserialize } from 'node:v8';
import { guardLacking } from '../../calls/recheck/lacking.ts';
import { callRowOf } from '../../calls/table.ts';
import type { Call, Host } from '../../host/host.ts';
import { deepFreeze } from '../../input/json.ts';
import { suggest } from '../../input/messages.ts';
import { createNamer } from '../../records/record.ts';
import { cachedAnswers } from '../answers/answers.ts';
import { errorOf } from '../fault.ts';
import type { Settled } from './messages.ts';
import { noteRead, noteWrite, placeToRead, unwatched } from './reads.ts';
import { watchName } from './result-name.ts';
import {
  abort,
  cellNow,
  folder,
  foundData,
  options,
  post,
  program,
  refuseInTrial,
  scratch,
  scratchFolders,
  trialScope,
} from './state.ts';

/** Ends the run. Outside `verify` it starts again, and does not then take that call's result from its record alone. */
export const reportLacking = (id: string, what: string): never =>
  abort(errorOf({ message: `the notebook reads ${what} of "${id}", which its record lacks`, lacking: id }));

export function unsettle<T>(settled: Settled, kind: Call<T>['kind']): T {
  if (settled.fault) throw errorOf(settled.fault);
  const value = deserialize(settled.value) as T;
  callRowOf(kind)!.genomesIn(value).forEach(deepFreeze);
  if (settled.recordOf !== undefined) guardLacking(value, (field) => reportLacking(settled.recordOf!, field));
  watchName(value);
  return value;
}

export interface Identity {
  /** Its name and occurrence; also its record's file name. */
  id: string;
  name: string;
  cell: number;
  /** Its options, to compare between threads. */
  options: string;
}

const nameRecord = createNamer();
let unrecorded = 0;

export const isRecordedCall = ({ kind }: Call<unknown>): boolean => callRowOf(kind)!.schema !== undefined;

export function identify<T>(call: Call<T>): Identity {
  refuseInTrial(call.kind);
  const cell = cellNow();
  const title = program.cells.find((one) => one.cell === cell)?.title || call.kind;
  const id = isRecordedCall(call) ? nameRecord(call.name ?? title.toLowerCase()) : `${call.kind} ${++unrecorded}`;
  return { id, name: call.name ?? title, cell, options: JSON.stringify([call.kind, call.options]) };
}

const offered = { settings: new Set<string>(), params: new Set<string>() };

/** An override that no call took was probably misspelt, and the run did not show what was asked. */
export function requireOverridesTaken(): void {
  for (const sort of ['settings', 'params'] as const) {
    const unused = Object.keys(options.overrides[sort]).find((name) => !offered[sort].has(name));
    if (unused === undefined) continue;
    const hint = sort === 'params' ? ` ${suggest(unused, [...offered.params])}` : '';
    throw new Error(
      `--set ${sort === 'params' ? 'params.' : ''}${unused} changed nothing: no call of the notebook has it.${hint}`,
    );
  }
}

export const commonHost: Omit<Host, 'call' | 'show' | 'warn' | 'write'> = {
  overrides(settings, params) {
    const pick = (sort: 'settings' | 'params', names: readonly string[]): Record<string, unknown> => {
      for (const name of names) offered[sort].add(name);
      return Object.fromEntries(Object.entries(options.overrides[sort]).filter(([name]) => names.includes(name)));
    };
    return { settings: pick('settings', settings), params: pick('params', params) };
  },
  directory: () => folder,
  use(path, sort) {
    const full = resolve(folder, path);
    // A program is built for one machine, so no record lists it unless its simulator's files do.
    noteRead(full, 'content', sort === 'command' ? { isLocal: true } : { declared: sort ?? 'data' });
    if (sort === 'simulator' || sort === 'argument') noteRead(full, 'installed');
    return placeToRead(full) ?? full;
  },
  placeToRead: (full) => placeToRead(full) ?? full,
  usePlaces(data) {
    if (!trialScope.getStore()) foundData.set(JSON.stringify(data), data);
  },
  sharedScratch: () => scratch,
  unwatched,
  cachedAnswers,
  own(thing) {
    if ('folder' in thing) {
      noteWrite(thing.folder, true);
      scratchFolders.add(thing.folder);
    }
    post({ type: 'own', thing });
    return () => {
      if ('folder' in thing) scratchFolders.delete(thing.folder);
      post({ type: 'disown', thing });
    };
  },
};
