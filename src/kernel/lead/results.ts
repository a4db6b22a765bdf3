// A call's result: from the cache if it is there and passes a spot check, and otherwise computed, audited and cached.
import { deserialize, serialize } from 'node:v8';
import { callRowOf, type Report } from '../../calls/table.ts';
import type { Call, Context, RunResult, RunTask } from '../../host/host.ts';
import type { PlayedTrial } from '../../trials/trial-sample.ts';
import { emptyAnswers } from '../answers/answer-files.ts';
import { checkGames, heard } from '../answers/answers.ts';
import { madeKey } from '../cache.ts';
import { openJournal, type Store } from '../journal.ts';
import type { ProgramCell } from '../program.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import type { Identity } from '../thread/common-host.ts';
import { unwatched } from '../thread/reads.ts';
import { hasName } from '../thread/result-name.ts';
import { options, post } from '../thread/state.ts';
import { createEvaluator, type Mismatch } from './evaluator.ts';
import { createProgress } from './progress.ts';
import { requireSteady } from './provenance.ts';
import { callStore, outdateGames, storeFor } from './store.ts';
import type { WorkerPool } from './worker-pool.ts';

interface Finished {
  value: Uint8Array;
  report: Report;
  pasts?: Uint8Array;
  unrepeatable?: string;
}

type Computed = Finished & { reused: number };

function renamed(encoded: Uint8Array, name: string): Uint8Array {
  const value: unknown = deserialize(encoded);
  return hasName(value) && value.name !== name ? serialize(Object.assign(value, { name })) : encoded;
}

const mismatchText = ({ was, now }: Mismatch): string =>
  `A trial gave ${was.slice(0, 200)}, and ${now.slice(0, 200)} when it was repeated with the same genome and seed`;

/** Drops all that the cache holds of simulators' work. */
function dropOutdated(cell: ProgramCell, mismatch: Mismatch): void {
  unwatched(() => emptyAnswers(options.path));
  outdateGames();
  const text =
    `The game no longer plays as the cache has it, so the call is played again. ${mismatchText(mismatch)}. ` +
    "List what has changed in the simulator's files, since a spot check can miss a change.";
  post({ type: 'note', cell: cell.cell, text });
}

interface Asked {
  pool: WorkerPool;
  call: Call<unknown>;
  identity: Identity;
  cell: ProgramCell;
  keys: { call: unknown; runs: unknown };
  earlierNames: readonly string[];
  pastTrials: Context['pastTrials'];
}

/** Starts anew, once, where it took something from the cache that turns out to be outdated. */
export async function compute(asked: Asked, isAnew = false): Promise<Computed> {
  const { pool, call, identity, cell, keys, earlierNames } = asked;
  const { id, name } = identity;
  const { isGate = false } = callRowOf(call.kind)!;
  const hasKept = (): boolean => pool.hearts.some((heart) => heart.hasKept);
  const progress = createProgress({ cell: cell.cell, id, name }, () => !options.isRemote && hasKept());
  const evaluator = createEvaluator(
    pool,
    progress,
    options.isRemote ? createDispatcher(pool, cell) : undefined,
    isGate,
  );
  const { all, reused: reusedSample } = evaluator.samples;
  let isInherited = false;
  const restsOnGame = (): boolean =>
    isInherited ||
    pool.hearts.some((heart) => heart.hasAsked) ||
    (Boolean(options.isRemote) && heard.digest !== undefined);
  const storeWith = (sample: () => PlayedTrial[] | undefined): Store =>
    callStore(cell, earlierNames, {
      toKeep: () => (restsOnGame() ? sample() : undefined),
      onServed: (trials) => ((isInherited = true), all.addAll(trials), reusedSample.addAll(trials)),
    });
  const store = storeWith(() => all.trials);
  const steadyStore: Store = { ...store, put: (key, held) => (requireSteady(), store.put(key, held)) };
  // A sweep's runs end in any order, and each is kept whole, also for other sweeps.
  const hasJournal = options.cache !== 'off' && !isGate && call.kind !== 'sweep';
  const journal = hasJournal ? openJournal(steadyStore, keys.call, evaluator.play, progress.noteSaved) : undefined;
  // The order in which settings are written changes no run.
  const keyOf = ({ settings, params }: RunTask): unknown => [keys.runs, Object.entries(settings).sort(), params];
  const context: Context = {
    play: (journal ?? evaluator).play,
    runs: evaluator.runs,
    name,
    warn: (text) => post({ type: 'warning', cell: cell.cell, text }),
    watch: (...now) => void (journal?.isAhead() || progress.watch(...now)),
    pastTrials: asked.pastTrials,
    store: {
      get(task) {
        const summary = store.get<RunResult>(keyOf(task));
        if (!summary) progress.expectRun(task);
        return summary;
      },
      put(task, { sample, ...summary }) {
        requireSteady();
        progress.finishRun(task, summary);
        if (storeWith(() => sample).put(keyOf(task), summary)) progress.noteSaved();
      },
    },
  };
  const { value, report, pasts } = await call.perform(context).finally(() => {
    progress.close();
    if (hasKept()) checkGames();
  });
  requireSteady();
  const [reused, { trials, digest }] = [progress.reused(), (report as Report).result!];
  const outdated = isAnew ? undefined : await evaluator.spotCheck(reusedSample.trials, isInherited ? trials : reused);
  const mismatch = outdated ?? (await evaluator.audit());
  journal?.drop();
  if (outdated) {
    dropOutdated(cell, outdated);
    return compute(asked, true);
  }

  const finished: Finished = {
    value: serialize(value),
    report: deserialize(serialize(report)) as Report,
    pasts: pasts && serialize(pasts),
    unrepeatable:
      mismatch &&
      `${mismatchText(mismatch)} on another thread. The game reads a clock, a counter or other state, so this run cannot be reproduced.`,
  };
  // No spot check could tell whether such a game has changed.
  if (mismatch && restsOnGame()) unwatched(() => options.cache !== 'off' && emptyAnswers(options.path));
  else if (!isGate && store.put(keys.call, finished)) storeFor(cell).put(madeKey(cell.code, digest), true);
  return { ...finished, reused };
}

export async function fromCache(
  { pool, call, identity, cell, keys, earlierNames }: Asked,
  reached: ProgramCell,
): Promise<Finished | undefined> {
  let sample: PlayedTrial[] = [];
  const store = callStore(reached, earlierNames, { onServed: (trials) => (sample = trials) });
  const cached = callRowOf(call.kind)!.isGate ? undefined : store.get<Finished>(keys.call);
  if (!cached) return undefined;
  const outdated = options.isDry
    ? undefined
    : await createEvaluator(pool).spotCheck(sample, cached.report.result!.trials);
  return outdated ? void dropOutdated(cell, outdated) : { ...cached, value: renamed(cached.value, identity.name) };
}
