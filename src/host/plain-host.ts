// The host of a plain script: everything on the calling thread, with no cache and no records.
import { resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { wholeTask } from '../trials/job.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import type { PastTrials } from '../trials/past-trials.ts';
import { bytesIfAny, bytesToWrite, refuseInput, writeAtomically } from './files.ts';
import type { Host } from './host.ts';
import { release, type Owned } from './owned.ts';
import { newScratchPath } from './scratch.ts';

const used = new Set<string>();
const owned = new Set<Owned>();

/** A result's trials last as long as it does. A copy of it finds them only while it is among the latest. */
const pastsByResult = new WeakMap<object, PastTrials[]>();
const LATEST_CALLS = 50;
let latestPasts: PastTrials[][] = [];

let stopListening: (() => void) | undefined;

const warn = (message: string): void => console.warn(`ga-run: ${message}`);

export const plainHost: Host = {
  async call(call) {
    const { value, pasts } = await call.perform({
      name: call.name ?? call.kind,
      play: (job) => call.serve(wholeTask(job)) as Outcomes | Promise<Outcomes>,
      warn,
      pastTrials: (result) => pastsByResult.get(result) ?? latestPasts.find(([own]) => own.digest === result.digest),
    });
    if (pasts) {
      pastsByResult.set(value as object, pasts);
      latestPasts = [pasts, ...latestPasts].slice(0, LATEST_CALLS);
    }
    return value;
  },
  overrides: () => ({ settings: {}, params: {} }),
  show: (value) => (Array.isArray(value) ? console.table(value) : console.dir(value, { depth: 6 })),
  warn,
  directory: () => process.cwd(),
  use(path) {
    used.add(resolve(path));
    return resolve(path);
  },
  placeToRead: (full) => full,
  usePlaces() {},
  sharedScratch: newScratchPath,
  unwatched: (work) => work(),
  cachedAnswers: (_, ask) => ask,
  async write(path, { make }) {
    const full = resolve(path);
    const content = await make(() => bytesIfAny(full));
    refuseInput(path, full, used);
    writeAtomically(full, bytesToWrite(content, bytesIfAny(full)));
  },
  own(thing) {
    if (owned.size === 0) stopListening = onExit(() => release(owned));
    owned.add(thing);
    return () => void (owned.delete(thing) && owned.size === 0 && stopListening?.());
  },
};
