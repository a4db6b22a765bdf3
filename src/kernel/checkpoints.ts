// Keeps a call's unfinished work. Its state is written anew each time, and of its archive only what has been added.
import type { Checkpoint } from '../host/host.ts';

export interface Store {
  get<T>(key: unknown): T | undefined;
  /** Says whether it was kept. */
  put(key: unknown, held: unknown): boolean;
  drop(key: unknown): void;
}

/** The archive's entries from one index up to another. */
type Span = [from: number, to: number];

export interface Checkpoints {
  load(): Checkpoint | undefined;
  /** Says whether it was kept. */
  save(checkpoint: Checkpoint): boolean;
  drop(): void;
}

export function checkpointsIn(store: Store, call: unknown): Checkpoints {
  // Two runs of one call play the same trials, so a span's key holds the same entries whichever run wrote it.
  const keyOf = (span?: Span): unknown => ['checkpoint', call, span];
  let spans: Span[] = [];
  return {
    load() {
      const head = store.get<{ state: unknown; spans: Span[] }>(keyOf());
      const parts = head?.spans.map((span) => store.get<Checkpoint['archive']>(keyOf(span)));
      if (!head || !parts?.every((part) => part !== undefined)) return undefined;
      spans = head.spans;
      return { state: head.state, archive: parts.flat() };
    },
    save({ state, archive }) {
      const added: Span = [spans.at(-1)?.[1] ?? 0, archive.length];
      if (added[1] > added[0]) {
        if (!store.put(keyOf(added), archive.slice(added[0]))) return false;
        spans = [...spans, added];
      }
      return store.put(keyOf(), { state, spans });
    },
    drop: () => [undefined, ...spans].forEach((span) => store.drop(keyOf(span))),
  };
}
