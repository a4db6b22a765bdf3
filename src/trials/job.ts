// A job is a batch with all else that a thread needs to play it.
import type { Slot } from '../problem/case-gene.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Settings } from '../problem/settings.ts';
import { costOf, type Batch } from './batch.ts';

export interface Job extends Pick<Settings, 'onError' | 'timeout'> {
  batch: Batch<unknown>;
  params: object;
  /** Where `cases` is a gene: those of this batch. */
  cases?: readonly Slot[];
  /** How many trials it has. */
  size: number;
  /** How many of the batch's trials come before them, where a batch is played as several jobs. */
  skip?: number;
  /** The trials of each genome, where a trial needs only one of them. */
  perGenome?: number;
  /** The most trials of the whole run that it is part of, for the time left. */
  planned?: number;
  /** Keep the outcomes as they were returned. */
  samples?: boolean;
}

/** The trials from `from` up to `to`. */
export interface TrialsTask {
  type: 'trials';
  job: Job;
  from: number;
  to: number;
  /** How many genomes were cut from the front of the batch, since these trials do not need them. */
  cut: number;
  /** Why the trial had to be cut off. It is then not played, but fails for this reason. */
  lost?: string;
}

/** A fault of the user's function that plays trials, or of the metrics that it returns. */
export class PlayError extends Error {
  /** The one trial that failed, if one did. */
  declare task?: TrialsTask;
}

/** Lets a kernel see which trial a thread is in. */
export interface Monitor {
  /** `genome` is undefined while it is the same as before. */
  enter(seed: number, genome: unknown): void;
  /** The present trial has failed. */
  fail(): void;
  leave(): void;
  /** Hears of a job's `planned` before its trials. */
  plan(trials: number): void;
}

export function jobOf<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  options: Pick<Job, 'onError' | 'timeout' | 'samples'>,
): Job {
  const { onError, timeout, samples } = options;
  const perGenome = resolved.mode === 'problem' && !batch.shares ? batch.trials * resolved.cases.length : undefined;
  const job = { batch, params: resolved.params, size: costOf(resolved, batch), perGenome, onError, timeout, samples };
  return resolved.caseKind ? { ...job, cases: resolved.cases as Slot[] } : job;
}

/** Some of its trials, as a job of their own. */
export const partOf = (job: Job, from: number, to: number): Job => ({
  ...job,
  skip: (job.skip ?? 0) + from,
  size: to - from,
});

export function wholeTask(job: Job): TrialsTask {
  const { skip = 0, size } = job;
  return { type: 'trials', job, from: skip, to: skip + size, cut: 0 };
}

/** `start` and `end` count from the job's first trial. */
export function partTask(job: Job, start: number, end: number): TrialsTask {
  const [from, to] = [start + (job.skip ?? 0), end + (job.skip ?? 0)];
  if (!job.perGenome) return { type: 'trials', job, from, to, cut: 0 };
  const cut = Math.floor(from / job.perGenome);
  const genomes = job.batch.genomes.slice(cut, Math.ceil(to / job.perGenome));
  return { type: 'trials', job: { ...job, batch: { ...job.batch, genomes } }, from, to, cut };
}
