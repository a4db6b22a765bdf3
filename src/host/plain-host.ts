// The host of a plain script: everything on the calling thread, with no cache and no records.
import { resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { wholeTask } from '../trials/job.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import { bytesIfAny, bytesToWrite, refuseInput, writeAtomically } from './files.ts';
import type { Host } from './host.ts';
import { release, type Owned } from './owned.ts';

const used = new Set<string>();
const owned = new Set<Owned>();

let stopListening: (() => void) | undefined;

export const plainHost: Host = {
  async call(call) {
    const { value } = await call.perform({
      name: call.name ?? call.kind,
      play: (job) => call.serve(wholeTask(job)) as Outcomes | Promise<Outcomes>,
      warn: (message) => console.warn(`ga-run: ${message}`),
    });
    return value;
  },
  overrides: () => ({ settings: {}, params: {} }),
  show: (value) => (Array.isArray(value) ? console.table(value) : console.dir(value, { depth: 6 })),
  directory: () => process.cwd(),
  use(path) {
    used.add(resolve(path));
    return resolve(path);
  },
  unwatched: (work) => work(),
  async write(path, { make }) {
    const [content, full] = [await make(), resolve(path)];
    refuseInput(path, full, used);
    writeAtomically(full, bytesToWrite(content, bytesIfAny(full)));
  },
  own(thing) {
    if (owned.size === 0) stopListening = onExit(() => release(owned));
    owned.add(thing);
    return () => void (owned.delete(thing) && owned.size === 0 && stopListening?.());
  },
};
