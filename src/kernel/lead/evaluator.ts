// Decides who plays a call's trials: the lead alone, its workers, or other machines. Threads pay only from some
// microseconds a trial, so the lead begins alone. It also repeats a trial elsewhere, to see whether it reproduces.
import type { Context, RunResult } from '../../host/host.ts';
import { quote } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { partTask, type Job, type TrialsTask } from '../../trials/job.ts';
import { joinOutcomes, noOutcomes, type Outcomes } from '../../trials/outcomes.ts';
import type { Dispatcher } from '../remote/dispatcher.ts';
import { options } from '../thread/state.ts';
import type { Ended } from './pace.ts';
import { followRuns } from './run-trials.ts';
import type { PoolWorker, Sharing, WorkerPool } from './worker-pool.ts';

export interface Evaluator extends Pick<Context, 'play' | 'runs'> {
  /** Plays a trial or two again on another thread, and says how they differed, if they did. */
  audit(): Promise<string | undefined>;
}

/** Is told of the work as it goes. */
export interface Onlooker {
  onJob(job: Job): void;
  /** Trials of a whole run come with the most that it may play. */
  onTrials(ended: Ended, planned?: number): void;
}

/** A trial that was played, and by whom. */
interface PlayedTrial {
  task: TrialsTask;
  seen: string;
  by: PoolWorker | undefined;
  isCached?: boolean;
}

/** Milliseconds. */
const CHEAPEST_TRIAL = 0.006;
const CHEAPEST_BATCH = 0.4;
const WORTH_STARTING = 40;
const PIECE = { least: 0.08, most: 20 };
const SLOW_TRIAL = 50;
const WORTH_SENDING = 100;
const REMOTE_PIECE = { least: 10, most: 200 };

/** The last `rows` rows, as text that is the same only for the same numbers. */
function lastRows({ columns, rows: all }: Outcomes, rows: number): string {
  const given = columns.map(({ name, values }) => ({ name, last: [...values.subarray(all - rows)] }));
  const named = given.filter(({ last }) => !last.every(Number.isNaN)).sort((a, b) => (a.name < b.name ? -1 : 1));
  return quote(Object.fromEntries(named.map(({ name, last }) => [name, rows === 1 ? last[0] : last])), Infinity);
}

export function createEvaluator(pool: WorkerPool, onlooker?: Onlooker, dispatch?: Dispatcher): Evaluator {
  const playedTrials: PlayedTrial[] = [];
  /** A running mean of the trials that were timed: the lead's own, and other machines'. */
  const pace = { ms: 0, trials: 0, total: 0 };
  const perTrial = (): number => (pace.trials > 0 ? pace.ms / pace.trials : Infinity);
  /** Once the cache has answered a trial, the pace says nothing of the next one, which may take minutes. */
  let isUneven = false;

  async function play(job: Job): Promise<Outcomes> {
    const { size, timeout } = job;
    if (size === 0) return noOutcomes(0);
    onlooker?.onJob(job);
    const paying = (): boolean =>
      isUneven ||
      (pace.trials > 0 &&
        perTrial() >= CHEAPEST_TRIAL &&
        perTrial() * size >= CHEAPEST_BATCH &&
        pace.total + perTrial() * size >= WORTH_STARTING);
    const pieceOf = (threads: number): number =>
      isUneven ? 1 : Math.ceil(clamp(size / threads / 12, PIECE.least / perTrial(), PIECE.most / perTrial())) || 1;
    const parts: { from: number; outcomes: Outcomes }[] = [];
    // One worker starts now, so that it is ready to repeat a trial when the call ends.
    if (!options.debug) pool.callIn(1);
    const sharing: Sharing = {
      work: {
        items: job,
        size,
        piece: timeout ? 1 : pieceOf(options.workers),
        describes: isUneven || perTrial() > 0.1,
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
        // A cached trial shows also whether the cache is out of date, so it is the one to repeat.
        const isCached = cached === to - from;
        if (outcomes.failures.length > 0 || (!isCached && (to < size || playedTrials[0]?.isCached))) return;
        const seen = lastRows(outcomes, outcomes.rows / (to - from));
        playedTrials[Math.min(playedTrials.length, perTrial() < SLOW_TRIAL && !isUneven ? 1 : 0)] = {
          task: partTask(job, to - 1, to),
          seen,
          by,
          isCached,
        };
      },
    };
    const remotePieceSize = (): number =>
      (!timeout && Math.ceil(clamp(size / 64, REMOTE_PIECE.least / perTrial(), REMOTE_PIECE.most / perTrial()))) || 1;
    await (dispatch && perTrial() * size >= WORTH_SENDING ? dispatch(sharing, remotePieceSize) : pool.share(sharing));
    return joinOutcomes(parts.sort((a, b) => a.from - b.from).map((part) => part.outcomes));
  }

  /** Plays a trial again on a thread other than the one that did. */
  async function again({ task, by }: PlayedTrial): Promise<PlayedTrial> {
    const onLead = by !== undefined && !task.job.timeout;
    let repeated!: PlayedTrial;
    await pool.share({
      work: { items: [task], size: 1, piece: 1, describes: true, isRepeat: true },
      workers: () => (onLead ? 0 : by ? 2 : 1),
      except: by,
      leadPiece: onLead ? () => 1 : undefined,
      onPiece: ({ result }, player) =>
        (repeated = { task, by: player, seen: lastRows(result as Outcomes, (result as Outcomes).rows) }),
    });
    return repeated;
  }

  // A debugger sees the lead alone, and may hold a trial for as long as it likes.
  if (options.debug) return { play: (job) => play({ ...job, timeout: undefined }), audit: async () => undefined };

  return {
    play,
    async runs(tasks, done) {
      const following = onlooker && !dispatch ? followRuns(pool, onlooker.onTrials) : undefined;
      const sharing: Sharing = {
        work: { items: tasks, size: tasks.length, piece: 1, describes: false },
        workers: () => Math.min(options.workers, tasks.length),
        onPiece({ from, result, ms = 0 }, by) {
          const summary = result as RunResult;
          const { lastTrial } = summary;
          if (lastTrial)
            playedTrials[0] = { task: lastTrial.task, seen: lastRows(lastTrial.outcomes, lastTrial.rows), by };
          if (dispatch) onlooker?.onTrials({ trials: summary.trials, cached: 0, ms }, summary.trials);
          else following?.look();
          done(from, summary);
        },
      };
      await (dispatch ? dispatch(sharing, () => 1) : pool.share(sharing)).finally(following?.stop);
    },
    async audit() {
      for (const lastTrial of playedTrials) {
        const { seen } = await again(lastTrial);
        if (seen === lastTrial.seen) continue;
        return (
          `A trial gave ${lastTrial.seen.slice(0, 200)}, and ${seen.slice(0, 200)} when it was repeated with the same genome and seed on ` +
          'another thread. The game reads a clock, a counter or other state, so this run cannot be reproduced.'
        );
      }
      return undefined;
    },
  };
}
