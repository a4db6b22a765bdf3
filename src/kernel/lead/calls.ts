// One call on the lead: from the cache if it is there, and otherwise computed, audited, cached and recorded.
import { deserialize, serialize } from 'node:v8';
import { ENGINE } from '../../calls/digest.ts';
import type { Report } from '../../calls/table.ts';
import type { AnyReport, Call, Context } from '../../host/host.ts';
import { FORMAT, keyOfName, type RunRecord } from '../../records/record.ts';
import { checkpointsIn } from '../checkpoints.ts';
import type { ProgramCell } from '../program.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import { isRecordedCall, type Identity } from '../thread/common-host.ts';
import type { Settled } from '../thread/messages.ts';
import { unwatched } from '../thread/reads.ts';
import { cellNow, codeCellAt, options, post, program } from '../thread/state.ts';
import { createEvaluator } from './evaluator.ts';
import { inputsOf, markUnsteady } from './provenance.ts';
import { requireRecordPlace, writeRecord } from './record-writer.ts';
import { storeFor } from './store.ts';
import type { WorkerPool } from './worker-pool.ts';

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

/** Of the calls so far, which later ones may depend on, by their ids. */
export const digests: [string, string][] = [];

async function compute(
  pool: WorkerPool,
  call: Call<unknown>,
  identity: Identity,
  cell: ProgramCell,
  keys: { call: unknown; runs: unknown },
): Promise<Finished> {
  const { id, name } = identity;
  const store = storeFor(cell);
  const checkpoints = checkpointsIn(store, keys.call);
  const [viewing, saving] = [throttle(VIEW, 50), throttle(CHECKPOINT)];
  let seen: { share: number; report: () => AnyReport; gain: number } | undefined;
  const view = (share: number, report: () => AnyReport): void =>
    viewing(() => post({ type: 'progress', cell: cell.cell, id, name, share, report: report() as Report }));
  const evaluator = createEvaluator(
    pool,
    (played) => seen && view(seen.share + played * seen.gain, seen.report),
    options.isRemote ? createDispatcher(pool, cell) : undefined,
  );
  const context: Context = {
    ...evaluator,
    name,
    warn: (text) => post({ type: 'warning', cell: cell.cell, text }),
    watch(share, report, gain = 0) {
      seen = { share, report, gain };
      view(share, report);
    },
    checkpoint: {
      load: checkpoints.load,
      save: (checkpoint) => void (options.cache !== 'off' && saving(() => checkpoints.save(checkpoint))),
    },
    store: {
      get: (task) => store.get([keys.runs, task]),
      put: (task, summary) => store.put([keys.runs, task], summary),
    },
  };
  const { value, report } = await call.perform(context);
  const finished = {
    value: serialize(value),
    report: deserialize(serialize(report)) as Report,
    unrepeatable: await evaluator.audit(),
  };
  store.put(keys.call, finished);
  checkpoints.drop();
  return finished;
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
  if (!isRecordedCall(call))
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
  const cached = storeFor(reached).get<Finished>(keys.call);
  const finished = cached ?? (await compute(pool, call, identity, cell, keys));

  const { report, unrepeatable } = finished;
  const origin = {
    format: FORMAT,
    engine: ENGINE,
    name,
    cell: { index: program.cells.indexOf(cell), title: cell.title, call: digests.length, own: cell.own },
    code: cell.code,
  };
  const record = writeRecord(id, { ...origin, ...inputsOf(cell), ...report });
  digests.push([id, report.result!.digest]);
  post({ type: 'result', cell: cell.cell, id, name, report, record, cached: cached !== undefined, unrepeatable });
  return { value: finished.value };
}
