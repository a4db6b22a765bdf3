// The one loop behind every call: ask for trials, play them, tell what they gave, and keep a checkpoint.
import { host } from '../host/current-host.ts';
import type { Call, Context } from '../host/host.ts';
import { refreeze } from '../search/refreeze.ts';
import type { Archive } from '../trials/archive.ts';
import type { Job } from '../trials/job.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import type { Report, Unrecorded } from './table.ts';

/** A call's work as steps over a state of plain data, which they change in place. */
export interface Procedure<S, G> {
  start(): S;
  /** Undefined when the work is done. */
  ask(state: S, archive: Archive<G>): Job | undefined;
  /** It may add to the archive what it will need again. */
  tell(state: S, job: Job, outcomes: Outcomes, archive: Archive<G>): void;
  /** How much of the work is done, from 0 to 1, and how much more will be after the job, where that is known. */
  progress(state: S, job: Job): [share: number, gain?: number];
  /** As it stands, for the live view. */
  report(state: S): Report;
}

/** Goes on from a checkpoint if the host has one. Gives the state at the end. */
export async function drive<S, G>(
  procedure: Procedure<S, G>,
  context: Context,
): Promise<{ state: S; archive: Archive<G> }> {
  const saved = refreeze(context.checkpoint?.load()) as { state: S; archive: Archive<G> } | undefined;
  const { state, archive } = saved ?? { state: procedure.start(), archive: [] };
  const report = (): Report => procedure.report(state);
  for (let job; (job = procedure.ask(state, archive));) {
    const [share, gain] = procedure.progress(state, job);
    context.watch?.(share, report, gain);
    procedure.tell(state, job, await context.play(job), archive);
    context.checkpoint?.save({ state, archive });
  }
  return { state, archive };
}

/** Hands a call to the host. Only a kind that the table of calls has will compile. */
export const makeCall = <T, R extends Report | Unrecorded>(call: Call<T, R>): Promise<T> => host().call(call);
