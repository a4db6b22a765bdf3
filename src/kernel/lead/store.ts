// The cache as a call sees it: an entry is served only while all that it was made from is unchanged.
import { messageOf } from '../../input/messages.ts';
import { openCache } from '../cache.ts';
import type { Store } from '../checkpoints.ts';
import type { ProgramCell } from '../program.ts';
import type { Footprint } from '../stamps.ts';
import { unwatched } from '../thread/reads.ts';
import { options, warnOnce } from '../thread/state.ts';
import { adopt, footprintOf } from './provenance.ts';

let hasWarned = false;

const cache = openCache(options, (error) => {
  if (!hasWarned) warnOnce(`The cache is not being kept. ${messageOf(error)}`);
  hasWarned = true;
});

/** A run under a debugger writes nothing, and reads only what lies above the cell that is debugged. */
const earlier = options.debug && openCache({ path: options.path, cache: 'use' });

/** Entries carry their inputs, since a trial may read a file that was unknown when the key was made. */
export function storeFor(cell: ProgramCell): Store {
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
