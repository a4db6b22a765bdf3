// One call on the lead: where its result comes from, and its record.
import { deserialize, serialize } from 'node:v8';
import { ENGINE } from '../../calls/digest.ts';
import { callRowOf } from '../../calls/table.ts';
import type { Call, Context } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { FORMAT, keyOfName, type RunRecord } from '../../records/record.ts';
import { areTrialsOf, hashOfTrials } from '../../records/trials.ts';
import { createEvaluator } from '../lead/evaluator.ts';
import { footprintOf, inputsOf, requireSteady, variableNames, variablesRead } from '../lead/provenance.ts';
import type { WorkerPool } from '../lead/worker-pool.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import { isOverridden } from '../run-options.ts';
import { isRecordedCall, reportLacking, type Identity } from '../thread/common-host.ts';
import type { Settled } from '../thread/messages.ts';
import { codeCellAt, foundData, options, post, program, remarks, warnOnce } from '../thread/state.ts';
import { keysOf, madeCalls, type MadeCall } from './call-keys.ts';
import { currentRecord, keepReplaced, recordNamed, standsIn, type Committed } from './committed.ts';
import { compute, fromCache } from './compute.ts';
import type { Asked, Finished } from './finished.ts';
import { fromRecord, fromTrials, verifyFromTrials } from './from-record.ts';
import { requireRecordPlace, writeRecord } from './record-writer.ts';
import { noteMachine } from './store.ts';

/** What `after` reads of the calls so far, encoded, by their digests. */
const pastsByDigest = new Map<string, Uint8Array>();

/** The ids of those whose results came from a record alone, by their digests. */
const bareRecords = new Map<string, string>();

const pastTrials: Context['pastTrials'] = ({ digest }) => {
  if (pastsByDigest.has(digest)) return deserialize(pastsByDigest.get(digest)!);
  return bareRecords.has(digest) ? reportLacking(bareRecords.get(digest)!, 'the trials') : undefined;
};

/** Under `verify`, where an earlier engine made the call's record. */
async function recheck({ pool, call, identity, cell }: Asked, record: RunRecord): Promise<Settled> {
  const { id, name } = identity;
  const evaluator = createEvaluator(pool, { dispatch: options.isRemote ? createDispatcher(pool, cell) : undefined });
  const { value, ...finding } = await call.recheck!(record, { ...evaluator, name, warn() {} });
  post({ type: 'rechecked', cell: cell.cell, id, ...finding });
  return { value: serialize(value), recordOf: id };
}

interface Found {
  finished: Finished;
  from?: 'cache' | 'record';
  /** The record that holds this very result, and may be kept as it is. */
  kept?: Committed;
}

/** A current record comes before the cache, since a game that does not repeat may have left another result there. */
async function resultOf(asked: Asked, current: Committed | undefined): Promise<Found> {
  const { call, identity, cell, keys } = asked;
  if (callRowOf(call.kind)!.isGate) return { finished: await compute(asked) };
  const cached = await fromCache(asked);
  const mayReuse = options.debug ? cell.cell < options.debug.from : options.cache === 'use';
  const kept = mayReuse && current && standsIn(current, keys) ? current : undefined;
  function isAsRecorded({ report, trials }: Finished): boolean {
    if (!kept) return !asked.budgets || sameJson(report.budgets, asked.budgets);
    // By luck, other outcomes may have the same means, and so the same digest.
    return call.isRepeatable ? report.result!.digest === kept.record.result!.digest : areTrialsOf(kept.record, trials);
  }
  if (cached && isAsRecorded(cached)) return { finished: cached, from: 'cache', kept };

  // A debugger cannot follow a run that starts again.
  const isWantedWhole = options.debug !== undefined || options.wantedWhole?.includes(identity.id);
  const lacksPasts = (call.options.after ?? []).some((digest) => bareRecords.has(digest));
  const whole = kept && (isWantedWhole || !lacksPasts) ? await fromTrials(asked, kept) : undefined;
  const finished = whole ?? (kept && !isWantedWhole ? fromRecord(asked, kept) : undefined);
  return finished ? { finished, from: 'record', kept } : { finished: await compute(asked) };
}

function recordOf({ identity, cell, keys }: Asked, { finished, kept }: Found, trials: string | undefined): RunRecord {
  const place = { index: program.cells.indexOf(cell), title: cell.title, call: madeCalls.length - 1, own: cell.own };
  const head = { format: FORMAT, engine: ENGINE, name: identity.name, cell: place };
  const outcomes = trials === undefined ? {} : { outcomes: hashOfTrials(trials) };
  const data = foundData.size > 0 ? [...foundData.values()] : undefined;
  // Reading a record puts its fields in another order. A new call above it may have read more inputs.
  if (kept) return { ...(JSON.parse(kept.text) as RunRecord), ...head, ...inputsOf(cell), data, ...outcomes };
  const { report, isNameBound } = finished;
  const isPortable = footprintOf(cell) !== undefined && variablesRead().length === 0;
  const [variables, digests] = [variableNames(), keys.needed.flatMap(({ digest }) => digest ?? [])];
  return {
    ...head,
    code: keys.code,
    key:
      isPortable && !callRowOf(report.kind)!.isGate
        ? keys[isNameBound && keys.needed.length > 0 ? 'named' : 'call']
        : undefined,
    ...inputsOf(cell),
    ...report,
    data,
    ...(remarks.size > 0 && { remarks: [...remarks] }),
    ...(digests.length > 0 && { digests }),
    ...(variables.length > 0 && { variables }),
    ...outcomes,
  };
}

/** Gives the encoded result, so that a fresh one and a cached one are equal. `stack` is that of the call itself. */
export async function leadCall(
  pool: WorkerPool,
  call: Call<unknown>,
  identity: Identity,
  stack: string | undefined,
): Promise<Settled> {
  const { id, name } = identity;
  pool.begin(call, identity);
  if (!isRecordedCall(call))
    return { value: serialize((await call.perform({ name, warn() {}, ...createEvaluator(pool) })).value) };

  const [cell, keys] = [codeCellAt(identity.cell), keysOf(call, identity, stack)];
  const made: MadeCall = { id, name, site: keys.site };
  madeCalls.push(made);
  const current = currentRecord(id, keys);
  const { budgets } = (options.earlier ? recordNamed(id) : isOverridden(options) ? undefined : current)?.record ?? {};
  const asked: Asked = { pool, call, identity, cell, keys, pastTrials, budgets };
  const earlier = options.earlier?.get(keyOfName(id));
  if (earlier?.kind === call.kind) {
    made.digest = earlier.result!.digest;
    return recheck(asked, earlier);
  }

  requireRecordPlace(id);
  requireSteady();
  const isFromTrials = options.earlier && !call.isRepeatable;
  const found: Found = isFromTrials
    ? { finished: await verifyFromTrials(asked, recordNamed(id)) }
    : await resultOf(asked, current);
  const { finished, from, kept } = found;
  const { report, value, pasts, isBare, objection, reused = 0 } = finished;
  const digest = (made.digest = report.result!.digest);
  if (pasts) pastsByDigest.set(digest, pasts);
  else if (isBare) bareRecords.set(digest, id);

  const trials = kept?.trials ?? finished.trials;
  const record = recordOf(asked, found, trials);
  if (kept && !call.isRepeatable && trials === undefined)
    warnOnce(`trials/${id}.json is missing or was edited, so verify will fail. Restore it from git.`);
  keepReplaced(id, record);
  const text = writeRecord(id, record, trials);
  if (record.key !== undefined) noteMachine(record, keys.reached);
  post({ type: 'result', cell: cell.cell, id, name, report, record: text, data: record.data, from, reused, objection });
  return { value, recordOf: isBare ? id : undefined };
}
