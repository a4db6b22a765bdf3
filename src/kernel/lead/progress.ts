// Tells the command or the editor how far a call has come: its report as it stands, its pace, and where it would resume.
import type { Report } from '../../calls/table.ts';
import type { AnyReport, RunResult, RunTask } from '../../host/host.ts';
import { duration } from '../../input/messages.ts';
import { sum } from '../../numeric/math.ts';
import type { Job } from '../../trials/job.ts';
import { options, post } from '../thread/state.ts';
import { throttle } from '../throttle.ts';
import type { Onlooker } from './evaluator.ts';
import { createPaceMeter } from './pace.ts';

export interface Progress extends Onlooker {
  watch(share: number, report: () => AnyReport, gain?: number): void;
  /** A sweep has this run to do, or has done it. */
  expectRun(task: RunTask): void;
  finishRun(task: RunTask, result: RunResult): void;
  /** The cache holds all that the call will have done when it is next watched. */
  noteSaved(): void;
  /** The trials so far were only a test of the game, and are no part of the call. */
  forgetTrials(): void;
  /** How many trials the cache has answered. */
  reused(): number;
  close(): void;
}

const VIEW = { ms: 200, times: 15 };
const FIRST_VIEW_MS = 50;
/** Any sooner, the time left would be a guess. */
const FIRST_PACE_MS = 1000;
/** A default budget that would take longer is warned of. */
const LONG_SECONDS = 600;

/** `keepsAnswers` says whether the call's trials are leaving their answers in the cache. */
export function createProgress(
  call: { cell: number; id: string; name: string },
  keepsAnswers: () => boolean,
  shortener?: string,
): Progress {
  const [meter, began] = [createPaceMeter(), performance.now()];
  // A slow batch's last trial must not hold back the view of what the batch has found.
  const viewing = { step: throttle(VIEW, FIRST_VIEW_MS), trial: throttle(VIEW, FIRST_VIEW_MS) };
  /** At the last `watch`, with the trials that had ended by then. */
  let seen: { share: number; report: () => AnyReport; gain?: number; trials: number } | undefined;
  let firstShare = 0;
  let [trials, reused] = [0, 0];
  let [jobSize, planned]: [number, number | undefined] = [0, undefined];
  const runs = { open: new Set<RunTask>(), trials: 0 };
  let [isSaved, savedShare]: [boolean, number | undefined] = [false, undefined];
  let shownShare = 0;
  let later: NodeJS.Timeout | undefined;

  /** The share that is done, and the trials that are left. */
  function standing({ share, gain, trials: before }: NonNullable<typeof seen>): [number, number | undefined] {
    if (runs.open.size > 0) {
      const ahead = sum([...runs.open].map(({ settings }) => settings.budget ?? planned ?? NaN));
      const left = Math.max(0, ahead - (trials - runs.trials));
      return Number.isFinite(ahead) ? [trials / (trials + left), left] : [share, undefined];
    }
    // A search may play fewer trials than it planned, which shows once it has taken a step.
    const all = gain ? jobSize / gain : share > firstShare && before > 0 ? before / (share - firstShare) : planned;
    if (!all || !Number.isFinite(all)) return [share, undefined];
    const now = Math.min(1, share + (trials - before) / all);
    return [now, (1 - now) * all];
  }

  function send(): void {
    clearTimeout(later);
    later = undefined;
    const [share, left] = standing(seen!);
    shownShare = Math.max(shownShare, share);
    const threads = Math.min(options.workers, Math.max(jobSize, runs.open.size, 1));
    const pace = performance.now() - began < FIRST_PACE_MS ? undefined : meter.paceOf(left, threads);
    if (shortener && pace?.left && pace.left > LONG_SECONDS) {
      const text = `"${call.name}" has no budget of its own, and its default may take ${duration(pace.left)}. To shorten it, stop and ${shortener}.`;
      post({ type: 'warning', cell: call.cell, text });
      shortener = undefined;
    }
    post({
      type: 'progress',
      ...call,
      share: shownShare,
      report: seen!.report() as Report,
      pace,
      reused,
      resumesAt: options.cache !== 'use' ? undefined : keepsAnswers() ? shownShare : savedShare,
    });
  }

  /** What is held back is sent a little later, since the next trial may take minutes. */
  function view(cause: keyof typeof viewing): void {
    if (!seen || viewing[cause](send)) return;
    later ??= setTimeout(() => ((later = undefined), view(cause)), VIEW.ms).unref();
  }

  return {
    watch(share, report, gain) {
      const isResumed = !seen && isSaved;
      if (!seen) firstShare = share;
      if (isSaved)
        [isSaved, savedShare] = [
          false,
          runs.open.size > 0 ? runs.trials && (shownShare * runs.trials) / trials : share,
        ];
      seen = { share, report, gain, trials };
      if (isResumed) send();
      else view('step');
    },
    onJob(job: Job) {
      [jobSize, planned] = [job.size, job.planned];
    },
    onTrials(ended, plannedRun) {
      meter.add(ended, performance.now());
      trials += ended.trials;
      reused += ended.cached;
      planned = plannedRun ?? planned;
      view('trial');
    },
    expectRun: (task) => void runs.open.add(task),
    finishRun(task, result) {
      runs.open.delete(task);
      runs.trials += result.trials;
    },
    noteSaved: () => void (isSaved = true),
    forgetTrials: () => void ([trials, reused] = [0, 0]),
    reused: () => reused,
    close() {
      clearTimeout(later);
      seen = undefined;
    },
  };
}
