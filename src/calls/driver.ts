// The one loop behind every call: take a job from its procedure, have the host play it, and give back the outcomes.
// A resumed run takes the same loop, and the host answers its first jobs from the journal (kernel/journal.ts).
import { host } from '../host/current-host.ts';
import type { Call, Context } from '../host/host.ts';
import type { Procedure } from '../trials/procedure.ts';
import { restartsWarning } from './report.ts';
import { supervise } from './supervise.ts';
import type { Report, Unrecorded } from './table.ts';

/** How to show a procedure while it runs. */
export interface Live {
  /** The most trials that it plays. */
  planned: number;
  /** How much is done, from 0 to 1. By default, the trials so far as a share of `planned`. */
  share?(): number;
  /** As it stands. It is asked for only while the procedure waits for a job. */
  report(): Report;
}

export async function drive<T>(procedure: Procedure<T>, context: Context, live?: Live): Promise<T> {
  let [step, played] = [procedure.next(), 0];
  while (!step.done) {
    const job = { ...step.value, planned: live?.planned };
    if (live?.share) context.watch?.(live.share(), live.report);
    else if (live) context.watch?.(played / live.planned, live.report, job.size / live.planned);
    played += job.size;
    step = procedure.next(await context.play(job));
  }
  return step.value;
}

/** A list's items each say it of the whole call. */
export const withRestarts = <T>(value: T, restarts: number): T =>
  (Array.isArray(value) ? value.map((item: object) => ({ ...item, restarts })) : { ...value, restarts }) as T;

/** Hands a call to the host. Only a kind that the table of calls has will compile. */
export const makeCall = <T, R extends Report | Unrecorded>(call: Call<T, R>): Promise<T> =>
  host().call<T>({
    ...call,
    async perform(context) {
      const supervised = supervise(context);
      const result = await call.perform(supervised.context);
      // A sweep counts those of its runs itself.
      const restarts =
        call.kind === 'sweep' ? ((result.value as { restarts?: number }).restarts ?? 0) : supervised.restarts();
      if (restarts === 0) return result;
      context.warn(restartsWarning(restarts));
      return {
        ...result,
        value: withRestarts(result.value, restarts),
        report: result.report && { ...result.report, restarts },
      };
    },
  });
