// The cache as a call sees it: an entry is served only while all that it was made from is unchanged.
import { randomUUID } from 'node:crypto';
import { sameJson } from '../../input/json.ts';
import { messageOf } from '../../input/messages.ts';
import type { RunRecord } from '../../records/record.ts';
import type { PlayedTrial } from '../../trials/trial-sample.ts';
import { openCache } from '../cache.ts';
import type { Store } from '../journal.ts';
import { adopt, footprintOf } from '../lead/provenance.ts';
import type { ProgramCell } from '../program.ts';
import type { Footprint } from '../stamps.ts';
import { hasReadName, unwatched } from '../thread/reads.ts';
import { options, warnOnce } from '../thread/state.ts';

let hasWarned = false;

const cache = openCache(options, (error) => {
  if (!hasWarned) warnOnce(`The cache is not being kept. ${messageOf(error)}`);
  hasWarned = true;
});

/** A run under a debugger writes nothing, and reads only what lies above the cell that is debugged. */
const earlier = options.debug && openCache({ path: options.path, cache: 'use' });

/** Entries carry their inputs, since a trial may read a file that was unknown when the key was made. */
function storeFor(cell: ProgramCell): Store {
  const source = earlier && cell.cell < options.debug!.from ? earlier : cache;
  return {
    get<T>(key: unknown) {
      const entry = unwatched(() => source.get<Footprint & { held: T }>(key));
      return entry && adopt(entry, cell) ? entry.held : undefined;
    },
    put(key, held) {
      const footprint = footprintOf(cell);
      return footprint !== undefined && unwatched(() => cache.put(key, { ...footprint, held }));
    },
    drop: (key) => unwatched(() => cache.drop(key)),
  };
}

/** Entries that rest on a simulator hold only while this is the same. */
const epochs = openCache({ path: options.path, cache: 'use' });
let epoch = unwatched(() => epochs.get<string>('epoch'));

const firstEpoch = epoch;

export function outdateGames(): void {
  epoch = randomUUID();
  unwatched(() => epochs.put('epoch', epoch));
}

/** An entry that rests on a simulator holds some of its trials, by which to tell whether the game still plays so. */
export interface Sampling {
  toKeep?(): PlayedTrial[] | undefined;
  onServed?(trials: PlayedTrial[]): void;
}

/** An entry that was made after the notebook had read a result's name holds only under the same `names`. */
export function callStore(cell: ProgramCell, names: readonly string[], { toKeep, onServed }: Sampling = {}): Store {
  const store = storeFor(cell);
  return {
    ...store,
    get<T>(key: unknown) {
      const entry = store.get<{ held: T; under?: string[]; sample?: PlayedTrial[]; epoch?: string }>(key);
      if (!entry || !sameJson(entry.under ?? names, names) || (entry.sample && entry.epoch !== epoch)) return undefined;
      if (entry.sample) onServed?.(entry.sample);
      return entry.held;
    },
    put: (key, held) => store.put(key, { held, under: hasReadName() ? names : undefined, sample: toKeep?.(), epoch }),
  };
}

const machineKey = ({ key, inputs, result }: RunRecord): unknown => ['machine', key, inputs, result!.digest];

/** A record cannot list a game's program or the installed packages, so the cache notes those that it was used with. */
export const noteMachine = (record: RunRecord, cell: ProgramCell): void =>
  void storeFor(cell).put(machineKey(record), { epoch });

/** Whether one of those has changed since, or a spot check has shown that a game has. */
export function hasMachineChanged(record: RunRecord, cell: ProgramCell): boolean {
  const isNoted = unwatched(() => epochs.get(machineKey(record))) !== undefined;
  const now = storeFor(cell).get<{ epoch?: string }>(machineKey(record));
  return epoch !== firstEpoch || (isNoted && (!now || now.epoch !== epoch));
}
