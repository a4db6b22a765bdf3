// One call on the lead: from the cache if it is there, and otherwise computed, audited, cached and recorded.
import { deserialize, serialize } from 'node:v8';
import { messageOf } from '../../input/messages.ts';
import { printRecord } from '../../records/print.ts';
import { FORMAT, keyOfName, type RunRecord } from '../../records/record.ts';
import { ENGINE } from '../../calls/digest.ts';
import type { Call, Context } from '../../host/host.ts';
import type { Report } from '../../calls/report.ts';
import { openCache } from '../cache.ts';
import type { ProgramCell } from '../process/messages.ts';
import type { Footprint } from '../stamps.ts';
import type { Identity, Settled } from '../thread/common-host.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import type { WorkerPool } from './worker-pool.ts';
import { createEvaluator } from './evaluator.ts';
import { adopt, footprintOf, inputsOf, markUnsteady } from './provenance.ts';
import { unwatched } from '../thread/reads.ts';
import { requireRecordPlace, writeRecord } from './record-writer.ts';
import { cellNow, codeCellAt, options, post, program } from '../thread/thread.ts';

interface Finished {
  value: Uint8Array;
  report: Report;
  unrepeatable?: string;
}

/** Work that is only for show or for safety waits at least this long, and this many times what it took last. */
const VIEW = { ms: 200, times: 15 };
const CHECKPOINT = { ms: 100, times: 30 };

function throttle({ ms, times }: typeof VIEW, firstAfter = ms): (work: () => void) => void {
  let next = performance.now() + firstAfter;
  return (work) => {
    const start = performance.now();
    if (start < next) return;
    work();
    next = performance.now() + Math.max(ms, times * (performance.now() - start));
  };
}

let hasWarned = false;
const cache = openCache(options, (error) => {
  if (!hasWarned) post({ type: 'warning', cell: cellNow(), text: `The cache is not being kept. ${messageOf(error)}` });
  hasWarned = true;
});

/** Of the calls so far, which later ones may depend on, by their ids. */
export const digests: [string, string][] = [];

/** Entries carry their inputs, since a trial may read a file that was unknown when the key was made. */
function storeFor(cell: ProgramCell): { get<T>(key: unknown): T | undefined; put(key: unknown, held: unknown): void } {
  return {
    get<T>(key: unknown) {
      const entry = unwatched(() => cache.get<Footprint & { held: T }>(key));
      return entry && adopt(entry, cell) ? entry.held : undefined;
    },
    put(key, held) {
      const footprint = footprintOf(cell);
      if (footprint) unwatched(() => cache.put(key, { ...footprint, held }));
    },
  };
}

async function compute(
  pool: WorkerPool,
  call: Call<unknown>,
  identity: Identity,
  cell: ProgramCell,
  keys: { call: unknown; runs: unknown },
): Promise<Finished> {
  const { id, name } = identity;
  const store = storeFor(cell);
  const [viewing, saving] = [throttle(VIEW, 50), throttle(CHECKPOINT)];
  let seen: { share: number; report: () => Report } | undefined;
  const view = (share: number, report?: () => Report): void =>
    viewing(() => post({ type: 'progress', cell: cell.cell, id, name, share, report: report?.() }));
  // A measurement is one batch, so its progress is the batch's.
  const evaluator = createEvaluator(
    pool,
    (share) => seen && view(call.kind === 'measure' ? share : seen.share, seen.report),
    options.isRemote ? createDispatcher(pool, cell) : undefined,
  );
  const context: Context = {
    ...evaluator,
    name,
    warn: (text) => post({ type: 'warning', cell: cell.cell, text }),
    watch(share, report) {
      seen = { share, report };
      view(share, report);
    },
    checkpoint: {
      load: () => store.get(['checkpoint', keys.call]),
      save: (state) => void (options.cache !== 'off' && saving(() => store.put(['checkpoint', keys.call], state))),
    },
    store: {
      get: (task) => store.get([keys.runs, task]),
      put: (task, summary) => store.put([keys.runs, task], summary),
    },
  };
  const { value, report } = await call.perform(context);
  return {
    value: serialize(value),
    report: deserialize(serialize(report)) as Report,
    unrepeatable: await evaluator.audit(),
  };
}

/** Under `verify`, where an earlier engine made the call's record. */
async function recheck(
  pool: WorkerPool,
  call: Call<unknown>,
  { id, name }: Identity,
  cell: ProgramCell,
  record: RunRecord,
): Promise<Settled> {
  const evaluator = createEvaluator(pool, () => {}, options.isRemote ? createDispatcher(pool, cell) : undefined);
  const { value, ...finding } = await call.recheck!(record, { ...evaluator, name, warn() {} });
  digests.push([id, record.result!.digest]);
  post({ type: 'rechecked', cell: cell.cell, id, ...finding });
  return { value: serialize(value), recordOf: id };
}

/** Gives the encoded result, so that a fresh one and a cached one are equal. */
export async function leadCall(pool: WorkerPool, call: Call<unknown>, identity: Identity): Promise<Settled> {
  const { id, name } = identity;
  pool.begin(call, identity);
  if (call.kind === 'replay')
    return { value: serialize((await call.perform({ name, warn() {}, ...createEvaluator(pool, () => {}) })).value) };

  const cell = codeCellAt(identity.cell);
  const earlier = options.earlier?.get(keyOfName(id));
  if (earlier?.kind === call.kind) return recheck(pool, call, identity, cell, earlier);

  requireRecordPlace(id);
  unwatched(markUnsteady);
  // If nobody awaited the call, the cells below it have run on meanwhile.
  const reached = codeCellAt(cellNow());
  const scope = [ENGINE, id, name, inputsOf(reached), reached.links, [...digests], options.overrides];
  const keys = { call: [scope, reached.code, identity.options], runs: [scope, reached.looseCode] };
  const store = storeFor(reached);
  const cached = store.get<Finished>(keys.call);
  const finished = cached ?? (await compute(pool, call, identity, cell, keys));
  if (!cached) {
    store.put(keys.call, finished);
    unwatched(() => cache.drop(['checkpoint', keys.call]));
  }

  const { report, unrepeatable } = finished;
  const origin = {
    format: FORMAT,
    engine: ENGINE,
    name,
    cell: { index: program.cells.indexOf(cell), title: cell.title, call: digests.length, own: cell.own },
    code: cell.code,
  };
  const record = printRecord({ ...origin, ...inputsOf(cell), ...report });
  digests.push([id, report.result!.digest]);
  writeRecord(id, record);
  post({ type: 'result', cell: cell.cell, id, name, report, record, cached: cached !== undefined, unrepeatable });
  return { value: finished.value };
}
