// One call on the lead: from the cache if it is there, and otherwise computed, audited, cached and recorded.
import { deserialize, serialize } from 'node:v8';
import { ENGINE } from '../../calls/digest.ts';
import type { Report } from '../../calls/table.ts';
import type { Call, Context, RunResult, RunTask } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { FORMAT, keyOfName, type RunRecord } from '../../records/record.ts';
import { emptyAnswers } from '../answers/answer-files.ts';
import { checkGames } from '../answers/answers.ts';
import { madeKey } from '../cache.ts';
import { checkpointsIn, type Store } from '../checkpoints.ts';
import type { ProgramCell } from '../program.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import { isRecordedCall, type Identity } from '../thread/common-host.ts';
import type { Settled } from '../thread/messages.ts';
import { hasReadName, unwatched } from '../thread/reads.ts';
import { hasName } from '../thread/result-name.ts';
import { cellNow, codeCellAt, options, post, program } from '../thread/state.ts';
import { throttle } from '../throttle.ts';
import { createEvaluator } from './evaluator.ts';
import { createProgress } from './progress.ts';
import { inputsOf, markUnsteady } from './provenance.ts';
import { requireRecordPlace, writeRecord } from './record-writer.ts';
import { storeFor } from './store.ts';
import type { WorkerPool } from './worker-pool.ts';

interface Finished {
  value: Uint8Array;
  report: Report;
  pasts?: Uint8Array;
  unrepeatable?: string;
}

const CHECKPOINT = { ms: 100, times: 30 };

const STALE_ANSWERS = ' Or its cached answers were out of date. They have been dropped, so run again.';

/** Of the calls so far, which later ones may depend on, by their ids. */
export const digests: [string, string][] = [];

/** Their trials, encoded, by their digests. */
const pastsByDigest = new Map<string, Uint8Array>();

/** Of every call so far, also of one that failed. A call is known by its place here, so a new title costs nothing. */
const names: string[] = [];

/** An entry that was made after the notebook had read a result's name holds only under the same names. */
function storeAt(cell: ProgramCell): Store {
  const [store, earlier] = [storeFor(cell), names.slice(0, -1)];
  return {
    ...store,
    get<T>(key: unknown) {
      const entry = store.get<{ held: T; under?: string[] }>(key);
      return entry && sameJson(entry.under ?? earlier, earlier) ? entry.held : undefined;
    },
    put: (key, held) => store.put(key, { held, under: hasReadName() ? earlier : undefined }),
  };
}

function renamed(encoded: Uint8Array, name: string): Uint8Array {
  const value: unknown = deserialize(encoded);
  return hasName(value) && value.name !== name ? serialize(Object.assign(value, { name })) : encoded;
}

async function compute(
  pool: WorkerPool,
  call: Call<unknown>,
  identity: Identity,
  cell: ProgramCell,
  keys: { call: unknown; runs: unknown },
): Promise<Finished & { reused: number }> {
  const { id, name } = identity;
  const store = storeAt(cell);
  const checkpoints = checkpointsIn(store, keys.call);
  const saving = throttle(CHECKPOINT);
  const hasKept = (): boolean => pool.hearts.some((heart) => heart.hasKept);
  const progress = createProgress({ cell: cell.cell, id, name }, () => !options.isRemote && hasKept());
  const evaluator = createEvaluator(pool, progress, options.isRemote ? createDispatcher(pool, cell) : undefined);
  const runKeys: unknown[] = [];
  // The order in which settings are written changes no run.
  const keyOf = ({ settings, params }: RunTask): unknown => [keys.runs, Object.entries(settings).sort(), params];
  const context: Context = {
    ...evaluator,
    name,
    warn: (text) => post({ type: 'warning', cell: cell.cell, text }),
    watch: progress.watch,
    pastTrials: ({ digest }) => (pastsByDigest.has(digest) ? deserialize(pastsByDigest.get(digest)!) : undefined),
    checkpoint: {
      load() {
        const checkpoint = checkpoints.load();
        if (checkpoint) progress.noteSaved();
        return checkpoint;
      },
      save(checkpoint) {
        if (options.cache !== 'off') saving(() => checkpoints.save(checkpoint) && progress.noteSaved());
      },
    },
    store: {
      get(task) {
        const summary = store.get<RunResult>(keyOf(task));
        if (!summary) progress.expectRun(task);
        return summary;
      },
      put(task, summary) {
        runKeys.push(keyOf(task));
        progress.finishRun(task, summary);
        if (store.put(keyOf(task), summary)) progress.noteSaved();
      },
    },
  };
  const { value, report, pasts } = await call.perform(context).finally(() => {
    progress.close();
    if (hasKept()) checkGames();
  });
  const finished: Finished = {
    value: serialize(value),
    report: deserialize(serialize(report)) as Report,
    pasts: pasts && serialize(pasts),
    unrepeatable: await evaluator.audit(),
  };
  const reused = progress.reused();
  if (finished.unrepeatable && hasKept()) unwatched(() => emptyAnswers(options.path));
  if (finished.unrepeatable && reused > 0) {
    finished.unrepeatable += STALE_ANSWERS;
    runKeys.forEach(store.drop);
  } else if (store.put(keys.call, finished))
    storeFor(cell).put(madeKey(cell.code, finished.report.result!.digest), true);
  checkpoints.drop();
  return { ...finished, reused };
}

/** Under `verify`, where an earlier engine made the call's record. */
async function recheck(
  pool: WorkerPool,
  call: Call<unknown>,
  { id, name }: Identity,
  cell: ProgramCell,
  record: RunRecord,
): Promise<Settled> {
  const evaluator = createEvaluator(pool, undefined, options.isRemote ? createDispatcher(pool, cell) : undefined);
  const { value, ...finding } = await call.recheck!(record, { ...evaluator, name, warn() {} });
  digests.push([id, record.result!.digest]);
  post({ type: 'rechecked', cell: cell.cell, id, ...finding });
  return { value: serialize(value), recordOf: id };
}

/** Gives the encoded result, so that a fresh one and a cached one are equal. */
export async function leadCall(pool: WorkerPool, call: Call<unknown>, identity: Identity): Promise<Settled> {
  const { id, name } = identity;
  names.push(name);
  pool.begin(call, identity);
  if (!isRecordedCall(call))
    return { value: serialize((await call.perform({ name, warn() {}, ...createEvaluator(pool) })).value) };

  const cell = codeCellAt(identity.cell);
  const earlier = options.earlier?.get(keyOfName(id));
  if (earlier?.kind === call.kind) return recheck(pool, call, identity, cell, earlier);

  requireRecordPlace(id);
  unwatched(markUnsteady);
  // If nobody awaited the call, the cells below it have run on meanwhile.
  const reached = codeCellAt(cellNow());
  const results = digests.map(([, digest]) => digest);
  const scope = [ENGINE, names.length, inputsOf(reached), reached.links, results, options.overrides];
  const keys = { call: [scope, reached.code, identity.options], runs: [scope, reached.looseCode] };
  const cached = storeAt(reached).get<Finished>(keys.call);
  const finished = cached
    ? { ...cached, value: renamed(cached.value, name), reused: 0 }
    : await compute(pool, call, identity, cell, keys);

  const { report, unrepeatable, reused } = finished;
  const origin = {
    format: FORMAT,
    engine: ENGINE,
    name,
    cell: { index: program.cells.indexOf(cell), title: cell.title, call: digests.length, own: cell.own },
    code: cell.code,
  };
  const record = writeRecord(id, { ...origin, ...inputsOf(cell), ...report });
  digests.push([id, report.result!.digest]);
  if (finished.pasts) pastsByDigest.set(report.result!.digest, finished.pasts);
  post({
    type: 'result',
    cell: cell.cell,
    id,
    name,
    report,
    record,
    cached: cached !== undefined,
    reused,
    unrepeatable,
  });
  return { value: finished.value };
}
