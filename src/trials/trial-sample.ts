// Some trials from all over a run, with what they gave, to play again and compare.
import { quote } from '../input/messages.ts';
import { clamp } from '../numeric/math.ts';
import { partTask, type Job, type TrialsTask } from './job.ts';
import type { Outcomes } from './outcomes.ts';

export interface PlayedTrial {
  task: TrialsTask;
  /** Text that is the same only for the same numbers. */
  seen: string;
}

/** Of the trial at `index`, where the outcomes are of `trials` in all. */
export function seenIn({ columns, rows }: Outcomes, index = 0, trials = 1): string {
  const each = rows / trials;
  const given = columns.map(({ name, values }) => ({
    name,
    own: [...values.subarray(index * each, (index + 1) * each)],
  }));
  const named = given.filter(({ own }) => !own.every(Number.isNaN)).sort((a, b) => (a.name < b.name ? -1 : 1));
  return quote(Object.fromEntries(named.map(({ name, own }) => [name, each === 1 ? own[0] : own])), Infinity);
}

/**
 * How many of a call's trials are played twice, to see that the game repeats: one in a hundred. A win or a loss is often
 * the same by luck, so a short call gets one in fifty.
 */
export const repeatsFor = (trials: number): number =>
  clamp(Math.ceil(Math.max(trials / 100, Math.min(trials / 50, 6))), 2, 200);

/** How many of those are among its first trials. */
export const firstRepeats = (planned: number): number => Math.min(16, Math.ceil(repeatsFor(planned) / 2));

/** Holds every so many of the trials that it is told of: at least `size` once there are as many, and under twice that. */
export class TrialSample {
  trials: PlayedTrial[] = [];
  private stride = 1;
  private untilNext = 0;

  constructor(private readonly size: number) {}

  private offer(count: number, trialAt: (index: number) => PlayedTrial | undefined): void {
    for (; this.untilNext < count; this.untilNext += this.stride) {
      const trial = trialAt(this.untilNext);
      if (!trial || this.trials.push(trial) < 2 * this.size) continue;
      this.trials = this.trials.filter((_, i) => i % 2 === 1);
      this.stride *= 2;
    }
    this.untilNext -= count;
  }

  /** The outcomes are those of the job's trials from `from` up to `to`. */
  add(job: Job, from: number, to: number, outcomes: Outcomes): void {
    const each = outcomes.rows / (to - from);
    this.offer(to - from, (i) =>
      outcomes.failures.some(({ row }) => Math.floor(row / each) === i)
        ? undefined
        : { task: partTask(job, from + i, from + i + 1), seen: seenIn(outcomes, i, to - from) },
    );
  }

  addAll(trials: readonly PlayedTrial[]): void {
    this.offer(trials.length, (i) => trials[i]);
  }
}
