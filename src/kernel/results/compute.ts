// A call's result: from the cache if it is there and passes a spot check, and otherwise played and cached.
import { deserialize, serialize } from 'node:v8';
import { callRowOf, type Report } from '../../calls/table.ts';
import type { Context, RunResult, RunTask } from '../../host/host.ts';
import type { PlayedTrial } from '../../trials/trial-sample.ts';
import { emptyAnswers } from '../answers/answer-files.ts';
import { checkGames, heard } from '../answers/answers.ts';
import { openJournal, type Store } from '../journal.ts';
import { createEvaluator } from '../lead/evaluator.ts';
import { createProgress } from '../lead/progress.ts';
import { requireSteady } from '../lead/provenance.ts';
import { createRepeats, DoesNotRepeat, mismatchText, spotCheck, type Mismatch } from '../lead/repeats.ts';
import type { ProgramCell } from '../program.ts';
import { createDispatcher } from '../remote/dispatcher.ts';
import { unwatched } from '../thread/reads.ts';
import { hasName } from '../thread/result-name.ts';
import { options, post } from '../thread/state.ts';
import { finishedOf, storeOf, type Asked, type Finished } from './finished.ts';
import { outdateGames } from './store.ts';
import { gatherTrials } from './trials-to-commit.ts';

function renamed(encoded: Uint8Array, name: string): Uint8Array {
  const value: unknown = deserialize(encoded);
  return hasName(value) && value.name !== name ? serialize(Object.assign(value, { name })) : encoded;
}

/** Drops all that the cache holds of simulators' work. */
function dropOutdated(cell: ProgramCell, mismatch: Mismatch): void {
  unwatched(() => emptyAnswers(options.path));
  outdateGames();
  const text =
    `The game no longer plays as the cache has it, so the call is played again. ${mismatchText(mismatch)}. ` +
    "List what has changed in the simulator's files, since a spot check can miss a change.";
  post({ type: 'note', cell: cell.cell, text });
}

/** The order in which settings are written changes no run. */
const runKeyOf = ({ keys }: Asked, { settings, params }: RunTask): unknown => [
  keys.runs,
  Object.entries(settings).sort(),
  params,
];

function endWithCount(asked: Asked): Promise<never> {
  const { call, cell } = asked;
  const left = call.left?.((task) => call.isRepeatable && storeOf(asked).get(runKeyOf(asked, task)) !== undefined);
  if (left) post({ type: 'left', cell: cell.cell, left });
  post({ type: 'done' });
  return new Promise(() => {});
}

/** Starts anew, once, where it took something from the cache that turns out to be outdated. */
export async function compute(asked: Asked, isAnew = false): Promise<Finished> {
  if (options.onlyCounts) return endWithCount(asked);
  const { pool, call, identity, cell, keys } = asked;
  const [{ id, name }, { isRepeatable }] = [identity, call];
  const { isGate = false } = callRowOf(call.kind)!;
  const hasKept = (): boolean => pool.hearts.some((heart) => heart.hasKept);
  const progress = createProgress({ cell: cell.cell, id, name }, () => !options.isRemote && hasKept(), call.shortener);
  const dispatch = options.isRemote ? createDispatcher(pool, cell) : undefined;
  const repeats = isRepeatable && !options.debug ? createRepeats(pool) : undefined;
  // What a trial changes in the notebook's own variables is in the key. What it changes in an import is not.
  if (repeats && cell.files.length + cell.packages.length > 0) pool.renewFirst(`${cell.cell} ${keys.site}`);
  const evaluator = createEvaluator(pool, { onlooker: progress, dispatch, repeats, isFresh: isGate });
  const { all, reused: reusedSample } = evaluator.samples;
  let isInherited = false;
  const restsOnGame = (): boolean =>
    isInherited ||
    pool.hearts.some((heart) => heart.hasAsked) ||
    (Boolean(options.isRemote) && heard.digest !== undefined);
  const storeWith = (sample: () => PlayedTrial[] | undefined): Store =>
    storeOf(asked, {
      toKeep: () => (isRepeatable && restsOnGame() ? sample() : undefined),
      onServed: (trials) => ((isInherited = true), all.addAll(trials), reusedSample.addAll(trials)),
    });
  const [store, key] = [storeWith(() => all.trials), keys.cached];
  const steadyStore: Store = { ...store, put: (at, held) => (requireSteady(), store.put(at, held)) };
  // A sweep's runs end in any order, and each is kept whole, also for other sweeps.
  const keepsRuns = call.kind === 'sweep' && isRepeatable;
  const hasJournal = options.cache !== 'off' && !isGate && !keepsRuns;
  const journal = hasJournal ? openJournal(steadyStore, key, evaluator.play, progress.noteSaved) : undefined;
  const committed = gatherTrials(asked, keepsRuns);
  const keyOf = (task: RunTask): unknown => runKeyOf(asked, task);
  const runKeys: unknown[] = [];
  const runs: Pick<Context, 'runs' | 'store'> = {
    runs: evaluator.runs && ((tasks, done) => (progress.forgetTrials(), evaluator.runs!(tasks, done))),
    store: {
      get(task) {
        const summary = store.get<RunResult>(keyOf(task));
        if (summary) committed.addRun(task, summary);
        else progress.expectRun(task);
        return summary;
      },
      put(task, { sample, ...summary }) {
        requireSteady();
        progress.finishRun(task, summary);
        committed.addRun(task, summary);
        runKeys.push(keyOf(task));
        if (storeWith(() => sample).put(keyOf(task), summary)) progress.noteSaved();
      },
    },
  };
  const context: Context = {
    ...(keepsRuns && runs),
    async play(job) {
      const outcomes = await (journal ?? evaluator).play(job);
      committed.addJob(job, outcomes);
      return outcomes;
    },
    name,
    warn: (text) => post({ type: 'warning', cell: cell.cell, text }),
    watch: (...now) => void (journal?.isAhead() || progress.watch(...now)),
    pastTrials: asked.pastTrials,
    budgets: asked.budgets ?? storeOf(asked).get(['budgets', key]),
    timing: {
      ...createEvaluator(pool, { dispatch, repeats: repeats && createRepeats(pool), isFresh: true }),
      note: (text) => post({ type: 'note', cell: cell.cell, text }),
      keep: (budgets) => void storeOf(asked).put(['budgets', key], budgets),
    },
  };

  try {
    const result = await call.perform(context).finally(() => {
      progress.close();
      if (hasKept()) checkGames();
    });
    requireSteady();
    const [reused, { trials }] = [progress.reused(), (result.report as Report).result!];
    const outdated = repeats && !isAnew && (await spotCheck(pool, reusedSample.trials, isInherited ? trials : reused));
    if (!outdated) await repeats?.checkLast(trials);
    journal?.drop();
    if (outdated) {
      dropOutdated(cell, outdated);
      return await compute(asked, true);
    }
    const finished = { ...finishedOf(result), trials: committed.text() };
    if (!isGate) store.put(key, finished);
    return { ...finished, reused };
  } catch (error) {
    if (!(error instanceof DoesNotRepeat)) throw error;
    // What such a game gave may hang on the trials before, so none of it may be used again.
    journal?.drop();
    for (const at of runKeys) store.drop(at);
    if (restsOnGame() && options.cache !== 'off') unwatched(() => emptyAnswers(options.path));
    // An edit during the run looks the same, and is the better cause to name.
    requireSteady();
    throw error;
  }
}

export async function fromCache(asked: Asked): Promise<Finished | undefined> {
  const { pool, identity, cell, keys } = asked;
  let sample: PlayedTrial[] = [];
  const cached = storeOf(asked, { onServed: (trials) => (sample = trials) }).get<Finished>(keys.cached);
  if (!cached) return undefined;
  const isChecked = !options.isDry && !options.debug;
  const outdated = isChecked && (await spotCheck(pool, sample, cached.report.result!.trials));
  return outdated ? void dropOutdated(cell, outdated) : { ...cached, value: renamed(cached.value, identity.name) };
}
