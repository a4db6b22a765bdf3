// A call's result from what was committed: worked out again from its trials, or else as far as its record holds it.
import { serialize } from 'node:v8';
import { withRestarts } from '../../calls/driver.ts';
import { clearChange, type PlayedJob } from '../../calls/recheck/play-anew.ts';
import { callRowOf } from '../../calls/table.ts';
import type { Context } from '../../host/host.ts';
import { hashOf } from '../../numeric/keys.ts';
import { parseTrials } from '../../records/trials.ts';
import { jobFingerprint } from '../journal.ts';
import { createEvaluator } from '../lead/evaluator.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import { options, post } from '../thread/state.ts';
import type { Committed } from './committed.ts';
import { cacheResult, finishedOf, type Asked, type Finished } from './finished.ts';

export function fromRecord({ call, identity }: Asked, { record }: Committed): Finished {
  const { restarts } = record;
  const value = callRowOf(call.kind)!.resultOf!(record, identity.name);
  const report = { ...record, remarks: undefined };
  return { value: serialize(restarts ? withRestarts(value, restarts) : value), report, isBare: true };
}

class OtherTrials extends Error {}

/** The call's own computing, with every job answered from the file. Undefined if it asks for any other. */
async function workOut(asked: Asked, { record, trials }: Committed): Promise<[Finished, PlayedJob[]] | undefined> {
  if (trials === undefined) return undefined;
  const { jobs, runs } = parseTrials(trials);
  const [played, summaries] = [[] as PlayedJob[], new Map(runs)];
  const context: Context = {
    name: asked.identity.name,
    budgets: record.budgets,
    pastTrials: asked.pastTrials,
    store: { get: (task) => summaries.get(hashOf(task)), put() {} },
    warn() {},
    watch() {},
    play(job) {
      const [fingerprint, outcomes] = jobs[played.length] ?? [];
      if (fingerprint !== jobFingerprint(job)) throw new OtherTrials();
      played.push({ job, outcomes });
      return outcomes;
    },
  };
  try {
    return [{ ...finishedOf(await asked.call.perform(context)), trials }, played];
  } catch (error) {
    if (error instanceof OtherTrials) return undefined;
    throw error;
  }
}

export async function fromTrials(asked: Asked, committed: Committed): Promise<Finished | undefined> {
  const [finished] = (await workOut(asked, committed)) ?? [];
  if (!finished || finished.report.result!.digest !== committed.record.result!.digest) return undefined;
  cacheResult(asked, finished);
  return finished;
}

/** Under `verify`, for a game that does not repeat. It never searches, which could only find something else. */
export async function verifyFromTrials(asked: Asked, committed: Committed | undefined): Promise<Finished> {
  const { pool, call, identity, cell } = asked;
  if (committed?.record.kind !== call.kind) {
    post({ type: 'rechecked', cell: cell.cell, id: identity.id, status: 'different', cause: "it is not this call's" });
    throw new Error(`"${identity.name}" has no record to verify. Run the notebook, and commit its .runs folder.`);
  }
  const [finished, played] = (await workOut(asked, committed)) ?? [];
  if (!finished) {
    const why =
      committed.trials === undefined
        ? 'is missing or was edited. Restore it from git'
        : 'holds other trials than this call plays';
    return {
      ...fromRecord(asked, committed),
      objection: `its game does not repeat, and trials/${identity.id}.json ${why}`,
    };
  }
  const dispatch = options.isRemote ? createDispatcher(pool, cell) : undefined;
  return { ...finished, objection: await clearChange(played!, createEvaluator(pool, { dispatch }).play) };
}
