// A run starts again when the notebook reads something that a record lacks. Its listener hears of nothing twice.
import type { KernelEvent } from './events.ts';

export interface Restarts {
  tell(event: KernelEvent): void;
  /** The run starts again, to get the whole result of the call with this id. */
  restart(id: string): void;
}

export function hideRestarts(listener: (event: KernelEvent) => void): Restarts {
  /** The furthest cell of any start, and how many events of each type were told of it. */
  let told = { cell: -1, counts: new Map<string, number>() };
  let now = told;
  let wanted: string | undefined;
  return {
    restart(id) {
      [wanted, now] = [id, { cell: -1, counts: new Map() }];
    },
    tell(event) {
      if (event.type === 'cell') now = { cell: event.cell, counts: new Map() };
      const count = (now.counts.get(event.type) ?? 0) + 1;
      now.counts.set(event.type, count);
      if (now.cell > told.cell) told = now;
      const isNew = now === told || (now.cell === told.cell && count > (told.counts.get(event.type) ?? 0));
      if (isNew) told.counts.set(event.type, count);
      if (isNew || event.type === 'progress' || (event.type === 'result' && event.id === wanted)) listener(event);
    },
  };
}
