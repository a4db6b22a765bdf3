// How every call is resumed. The journal holds the outcomes of a call's jobs, in order. A broken run starts its procedure
// again from the top, and each job is answered from the journal for as long as that lasts.
//
// It is stored as a chain of parts, each of which is written once and names the next. Two runs of one call may then
// write at the same time, and a reader still gets the outcomes of one run alone.
import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Context } from '../host/host.ts';
import { hashOf } from '../numeric/keys.ts';
import type { Job } from '../trials/job.ts';
import type { Outcomes } from '../trials/outcomes.ts';

export interface Store {
  get<T>(key: unknown): T | undefined;
  /** Says whether it was kept. */
  put(key: unknown, held: unknown): boolean;
  drop(key: unknown): void;
}

/** A job's fingerprint, and what it gave. */
type Entry = [job: number, outcomes: Outcomes];

interface Part {
  entries: Uint8Array;
  next: string;
}

export interface Journal extends Pick<Context, 'play'> {
  /** Whether it holds outcomes that this run has yet to come to. */
  isAhead(): boolean;
  drop(): void;
}

/** Half of the cache, so that pruning leaves a journal whole. Past it, a broken run goes on from where it was full. */
const MOST_BYTES = 250_000_000;
/** A part is written after so many ms, times what the last one took, and this share of the run so far. */
const WAIT = { ms: 100, times: 30, share: 0.005 };
/** Or at once, when so many numbers are waiting. */
const MOST_WAITING = 1_000_000;

const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } };

/** A user's own operator may read a clock, and so ask for other genomes the second time. Those must be played. */
export const jobFingerprint = ({ batch, cases, skip, size }: Job): number => hashOf([batch, cases, skip, size]);

/** `onSaved` is called whenever a broken run would go on from here. */
export function openJournal(store: Store, call: unknown, play: Context['play'], onSaved: () => void): Journal {
  const keyOf = (part: string): unknown => ['journal', call, part];
  /** The last is the one that is being read, or that is to be written. */
  const parts = ['first'];
  let bytes = 0;
  /** The part that is being read. */
  let stored = load();
  /** The entries of the last part so far, and how many numbers they hold. */
  let [waiting, numbers]: [Entry[], number] = [[], 0];
  let isWritable = true;
  const began = performance.now();
  let dueAt = began + WAIT.ms;

  function load(): { entries: Entry[]; part: Part } | undefined {
    const part = store.get<Part>(keyOf(parts.at(-1)!));
    return part && { entries: deserialize(brotliDecompressSync(part.entries)) as Entry[], part };
  }

  function close({ entries, next }: Part): void {
    [waiting, numbers] = [[], 0];
    bytes += entries.length;
    parts.push(next);
    onSaved();
  }

  function save(): void {
    const start = performance.now();
    const part = { entries: brotliCompressSync(serialize(waiting), FASTEST), next: randomUUID() };
    isWritable = bytes + part.entries.length <= MOST_BYTES && store.put(keyOf(parts.at(-1)!), part);
    if (isWritable) close(part);
    const now = performance.now();
    dueAt = now + Math.max(WAIT.ms, WAIT.times * (now - start), WAIT.share * (now - began));
  }

  function note(fingerprint: number, outcomes: Outcomes): Outcomes {
    waiting.push([fingerprint, outcomes]);
    numbers += outcomes.rows * outcomes.columns.length;
    if (numbers >= MOST_WAITING || performance.now() >= dueAt) save();
    return outcomes;
  }

  /** From the first job that is not the stored one, the rest of the journal is of no use. */
  function recall(fingerprint: number): Outcomes | undefined {
    const entry = stored?.entries[waiting.length];
    if (entry?.[0] !== fingerprint) return (stored = undefined);
    if (waiting.push(entry) === stored!.entries.length) {
      close(stored!.part);
      stored = load();
    }
    return entry[1];
  }

  return {
    isAhead: () => stored !== undefined,
    play(job) {
      if (!isWritable) return play(job);
      const fingerprint = jobFingerprint(job);
      const recalled = recall(fingerprint);
      if (recalled) return recalled;
      const outcomes = play(job);
      return outcomes instanceof Promise ? outcomes.then((own) => note(fingerprint, own)) : note(fingerprint, outcomes);
    },
    drop: () => parts.forEach((part) => store.drop(keyOf(part))),
  };
}
