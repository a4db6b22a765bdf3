// The lead thread runs the notebook. Its calls queue, and run one at a time in the order in which they were made.
import { setImmediate as macrotask } from 'node:timers/promises';
import { inspect } from 'node:util';
import { installHost, type Call } from '../../study/host.ts';
import { rawFault } from '../protocol.ts';
import { leadCall } from './calls.ts';
import { commonHost, identify, requireOverridesTaken, unsettle, type Settled } from './common-host.ts';
import { Crew } from './crew.ts';
import { refuseSavedInputs, removeOrphans, write } from './keeper.ts';
import { loadNotebook } from './load.ts';
import { hashReads, inputsOf } from './provenance.ts';
import { cellNow, options, post, program, refuseInTrial } from './thread.ts';

const MOST_SHOWN = 20_000_000;

/** As JSON; what JSON has no form for becomes text. */
function shown(value: unknown): unknown {
  const asText = (_: string, part: unknown): unknown =>
    part instanceof Map ||
    part instanceof Set ||
    ['bigint', 'function', 'symbol'].includes(typeof part) ||
    (typeof part === 'number' && !Number.isFinite(part))
      ? inspect(part)
      : part;
  const text = JSON.stringify(value, asText) ?? '"undefined"';
  if (text.length > MOST_SHOWN)
    throw new Error('show was given more than its limit of 20 MB. Show a summary, and save the rest.');
  return JSON.parse(text);
}

export async function leadNotebook(): Promise<void> {
  const crew = new Crew();
  let queue: Promise<unknown> = Promise.resolve();
  const pending = new Set<Promise<unknown>>();
  function track<T>(work: Promise<T>): Promise<T> {
    const over: Promise<unknown> = work.catch(() => {}).finally(() => pending.delete(over));
    pending.add(over);
    return work;
  }

  installHost({
    ...commonHost,
    use(path, sort) {
      const full = commonHost.use(path, sort);
      hashReads();
      return full;
    },
    async call<T>(call: Call<T>) {
      const identity = identify(call);
      const site = new Error().stack;
      const settling = queue.then(async (): Promise<Settled> => {
        await macrotask();
        const settled = await leadCall(crew, call, identity).then(
          (value) => ({ value }),
          (error: unknown) => {
            const fault = rawFault(error, identity.cell);
            return { fault: { ...fault, stack: `${fault.stack}\n${site}` } };
          },
        );
        crew.settle(identity.id, settled);
        return settled;
      });
      queue = settling;
      return unsettle<T>(await track(settling), call.kind);
    },
    show(value) {
      refuseInTrial('show');
      post({ type: 'show', cell: cellNow(), value: shown(value) });
    },
    write: (path, content) => track(write(path, content)),
  });

  try {
    await loadNotebook();
    // Calls that nobody awaited still finish, and their errors still count.
    do {
      await Promise.all(pending);
      await macrotask();
    } while (pending.size > 0);
    refuseSavedInputs();
    if (options.whole) {
      requireOverridesTaken();
      removeOrphans();
    }
    post({ type: 'done', ...inputsOf(program.cells.at(-1)) });
  } catch (error) {
    post({ type: 'failed', fault: rawFault(error) });
  }
}
