// Watches over any call's trials: it counts the restarts of a game, and gives up early on one that always fails.
import type { Context } from '../host/host.ts';
import { partOf, type Job } from '../trials/job.ts';
import { joinOutcomes, type Outcomes } from '../trials/outcomes.ts';

/** With `onError: 'skip'`, so many trials may fail before the first one works. */
const MOST_FAILURES = 48;

interface Counts {
  restarts: number;
  /** Undefined once a trial has worked. */
  failed?: number;
}

/** A skipped trial keeps only the gist of its error, so the last is played again for the whole. */
async function giveUp(play: Context['play'], last: Job, { failures }: Outcomes): Promise<never> {
  const error = await Promise.resolve()
    .then(() => play({ ...last, onError: 'stop' }))
    .then(
      () => new Error(failures[0].message),
      (thrown: unknown) => thrown as Error,
    );
  error.message =
    `No genome could be judged: the first ${MOST_FAILURES} trials failed (100%), so no more are played. ` +
    `Mend the game, or have it return a result in those trials. The last failure: ${error.message}`;
  throw error;
}

export function supervise(context: Context): { context: Context; restarts(): number } {
  const counts: Counts = { restarts: 0, failed: 0 };

  /** Tries single trials from all over the job, since it may be only some genomes that fail, and then plays the rest. */
  async function playWarily(job: Job): Promise<Outcomes> {
    const probes = Math.min(job.size, MOST_FAILURES - counts.failed!);
    const placeOf = (probe: number): number => Math.floor((probe * job.size) / probes);
    const tried: Outcomes[] = [];
    while (counts.failed !== undefined && tried.length < probes) {
      const one = partOf(job, placeOf(tried.length), placeOf(tried.length) + 1);
      const outcomes = await context.play(one);
      tried.push(outcomes);
      if (outcomes.failures.length < outcomes.rows) counts.failed = undefined;
      else if (++counts.failed === MOST_FAILURES) await giveUp(context.play, one, outcomes);
    }
    const parts: Outcomes[] = [];
    for (const [i, outcomes] of tried.entries()) {
      const rest = partOf(job, placeOf(i) + 1, i === tried.length - 1 ? job.size : placeOf(i + 1));
      parts.push(outcomes, ...(rest.size > 0 ? [await context.play(rest)] : []));
    }
    return joinOutcomes(parts);
  }

  const counted = (outcomes: Outcomes): Outcomes => ((counts.restarts += outcomes.restarts ?? 0), outcomes);
  return {
    restarts: () => counts.restarts,
    context: {
      ...context,
      play(job) {
        const outcomes = job.onError === 'skip' && counts.failed !== undefined ? playWarily(job) : context.play(job);
        return outcomes instanceof Promise ? outcomes.then(counted) : counted(outcomes);
      },
    },
  };
}
