// A job is a batch with all else that a thread needs to play it.
import { costOf, type Batch } from './batch.ts';
import type { Settings } from '../problem/settings.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';

export interface Job extends Pick<Settings, 'onError' | 'timeout'> {
  batch: Batch<unknown>;
  params: object;
  /** How many trials it has. */
  size: number;
  /** The trials of each genome, where a trial needs only one of them. */
  perGenome?: number;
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

/** Lets a watchdog see which trial a thread is in. */
export interface Monitor {
  /** `genome` is undefined while it is the same as before. */
  enter(seed: number, genome: unknown): void;
  leave(): void;
}

export function jobOf<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  options: Pick<Job, 'onError' | 'timeout' | 'samples'>,
): Job {
  const { onError, timeout, samples } = options;
  const perGenome = resolved.mode === 'problem' ? batch.trials * resolved.cases.length : undefined;
  return { batch, params: resolved.params, size: costOf(resolved, batch), perGenome, onError, timeout, samples };
}

export const wholeTask = (job: Job): TrialsTask => ({ type: 'trials', job, from: 0, to: job.size, cut: 0 });

export function partTask(job: Job, from: number, to: number): TrialsTask {
  if (!job.perGenome) return { type: 'trials', job, from, to, cut: 0 };
  const cut = Math.floor(from / job.perGenome);
  const genomes = job.batch.genomes.slice(cut, Math.ceil(to / job.perGenome));
  return { type: 'trials', job: { ...job, batch: { ...job.batch, genomes } }, from, to, cut };
}
