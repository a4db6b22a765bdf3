// Decides who plays a call's trials: the lead alone, its workers, or other machines. Threads pay only from some
// microseconds a trial, so the lead begins alone.
import type { Context, RunResult } from '../../host/host.ts';
import { clamp } from '../../numeric/math.ts';
import { partOf, partTask, type Job } from '../../trials/job.ts';
import { joinOutcomes, noOutcomes, type Outcomes } from '../../trials/outcomes.ts';
import { firstRepeats, seenIn, TrialSample, type PlayedTrial } from '../../trials/trial-sample.ts';
import type { Dispatcher } from '../remote/dispatcher.ts';
import { options } from '../thread/state.ts';
import type { Ended } from './pace.ts';
import { SPOT, type Repeats } from './repeats.ts';
import { followRuns } from './run-trials.ts';
import type { Sharing, WorkerPool } from './worker-pool.ts';

export interface Evaluator extends Pick<Context, 'play' | 'runs'> {
  /** Of all the call's trials, and of those that came from the cache. */
  samples: { all: TrialSample; reused: TrialSample };
  /** How much sooner its jobs would have ended, had no thread waited for another. */
  idleMs(): number;
}

/** Is told of the work as it goes. */
export interface Onlooker {
  onJob(job: Job): void;
  /** Trials of a whole run come with the most that it may play. */
  onTrials(ended: Ended, planned?: number): void;
}

interface Company {
  onlooker?: Onlooker;
  dispatch?: Dispatcher;
  /** Set where the game must repeat. */
  repeats?: Repeats;
  /** No answer of a simulator comes from the cache. */
  isFresh?: boolean;
}

/** The first trials that are played before any is repeated, beyond twice as many as are repeated. */
const FIRST_TRIALS = 8;

/** Milliseconds. */
const CHEAPEST_TRIAL = 0.006;
const CHEAPEST_BATCH = 0.4;
const WORTH_STARTING = 40;
const PIECE = { least: 0.08, most: 20 };
const WORTH_SENDING = 100;
const REMOTE_PIECE = { least: 10, most: 200 };

export function createEvaluator(pool: WorkerPool, { onlooker, dispatch, repeats, isFresh }: Company = {}): Evaluator {
  const samples = { all: new TrialSample(SPOT.most), reused: new TrialSample(SPOT.most) };
  /** A running mean of the trials that were timed: the lead's own, and other machines'. */
  const pace = { ms: 0, trials: 0, total: 0 };
  const perTrial = (): number => (pace.trials > 0 ? pace.ms / pace.trials : Infinity);
  /** Once the cache has answered a trial, the pace says nothing of the next one, which may take minutes. */
  let isUneven = false;
  let idleMs = 0;

  async function playAll(job: Job): Promise<Outcomes> {
    const { size, timeout } = job;
    if (size === 0) return noOutcomes(0);
    const paying = (): boolean =>
      isUneven ||
      (pace.trials > 0 &&
        perTrial() >= CHEAPEST_TRIAL &&
        perTrial() * size >= CHEAPEST_BATCH &&
        pace.total + perTrial() * size >= WORTH_STARTING);
    const pieceOf = (threads: number): number =>
      isUneven ? 1 : Math.ceil(clamp(size / threads / 12, PIECE.least / perTrial(), PIECE.most / perTrial())) || 1;
    const [start, busy] = [performance.now(), { ms: 0 }];
    const parts: { from: number; outcomes: Outcomes }[] = [];
    // One worker starts now, so that it is ready to repeat a trial when the call ends.
    if (repeats) pool.callIn(1);
    const sharing: Sharing = {
      work: {
        items: job,
        size,
        piece: timeout ? 1 : pieceOf(options.workers),
        describes: isUneven || perTrial() > 0.1,
        scope: isFresh ? 'fresh' : 'trial',
      },
      // A trial can only be cut off on a worker.
      workers: () => (timeout ? options.workers : paying() ? options.workers - 1 : 0),
      leadPiece: timeout
        ? undefined
        : () =>
            isUneven || (paying() && options.workers > 1)
              ? pieceOf(options.workers)
              : clamp(Math.floor(PIECE.most / perTrial()), 1, 4 * pace.trials + 1) | 0,
      onPiece({ from, to, result, ms, cached = 0 }, by) {
        const outcomes = result as Outcomes;
        parts.push({ from, outcomes });
        busy.ms += ms ?? 0;
        isUneven ||= cached > 0;
        if (ms !== undefined && !by && cached === 0) {
          const kept = pace.ms > 50 ? 0.5 : 1;
          Object.assign(pace, {
            ms: kept * pace.ms + ms,
            trials: kept * pace.trials + to - from,
            total: pace.total + ms,
          });
        }
        onlooker?.onTrials({ trials: to - from, cached, ms: ms ?? 1000 * timeout! });
        samples.all.add(job, from, to, outcomes);
        if (cached > 0) samples.reused.add(job, from, to, outcomes);
        if (cached > 0) return;
        const trialAt = (i: number): PlayedTrial => ({
          task: partTask(job, from + i, from + i + 1),
          seen: seenIn(outcomes, i, to - from),
        });
        repeats?.note({ size: to - from, trialAt, by });
      },
    };
    const remotePieceSize = (): number =>
      (!timeout && Math.ceil(clamp(size / 64, REMOTE_PIECE.least / perTrial(), REMOTE_PIECE.most / perTrial()))) || 1;
    await (dispatch && perTrial() * size >= WORTH_SENDING ? dispatch(sharing, remotePieceSize) : pool.share(sharing));
    const threads = sharing.workers() + (timeout ? 0 : 1);
    if (threads > 1 && !dispatch) idleMs += Math.max(0, performance.now() - start - busy.ms / threads);
    return joinOutcomes(parts.sort((a, b) => a.from - b.from).map((part) => part.outcomes));
  }

  /** A long first job is cut in two, so that a game which does not repeat is stopped early. */
  async function play(job: Job): Promise<Outcomes> {
    onlooker?.onJob(job);
    if (!repeats?.isEarly()) return playAll(job);
    const { size, planned = size } = job;
    const cut = Math.min(size, Math.max(FIRST_TRIALS + 2 * firstRepeats(planned), options.workers));
    const first = await playAll(partOf(job, 0, cut));
    await repeats.checkFirst(planned);
    return cut < size ? joinOutcomes([first, await playAll(partOf(job, cut, size))]) : first;
  }

  // A debugger sees the lead alone, and may hold a trial for as long as it likes.
  if (options.debug) return { play: (job) => play({ ...job, timeout: undefined }), samples, idleMs: () => 0 };

  return {
    play,
    samples,
    idleMs: () => idleMs,
    async runs(tasks, done) {
      const following = onlooker && !dispatch ? followRuns(pool, onlooker.onTrials) : undefined;
      const sharing: Sharing = {
        work: { items: tasks, size: tasks.length, piece: 1, describes: false },
        workers: () => Math.min(options.workers, tasks.length),
        onPiece({ from, result, ms = 0, cached = 0 }, by) {
          const summary = result as RunResult;
          const { sample = [] } = summary;
          samples.all.addAll(sample);
          if (cached > 0) samples.reused.addAll(sample);
          if (cached === 0) repeats?.note({ size: sample.length, trialAt: (i) => sample[i], by });
          if (dispatch) onlooker?.onTrials({ trials: summary.trials, cached: 0, ms }, summary.trials);
          else following?.look();
          done(from, summary);
        },
      };
      await (dispatch ? dispatch(sharing, () => 1) : pool.share(sharing)).finally(following?.stop);
    },
  };
}
