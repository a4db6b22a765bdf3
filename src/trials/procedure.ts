// A procedure is a search or a measurement, written top to bottom. It yields a job, and is given that job's outcomes.
// It must decide by those and its seed alone, never by a clock: a broken run is resumed by starting the procedure again
// and giving it the same outcomes, from the journal.
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Settings } from '../problem/settings.ts';
import type { Batch } from './batch.ts';
import { jobOf, type Job } from './job.ts';
import { tallyBatch, type Ledger } from './ledger.ts';
import type { Outcomes } from './outcomes.ts';
import type { Tried } from './past-trials.ts';

export type Procedure<T = void> = Generator<Job, T, Outcomes>;

/** Plays a batch, and gives each of its genomes with these trials alone. */
export function* play<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  batch: Batch<G>,
  settings: Pick<Settings, 'onError' | 'timeout'>,
): Procedure<Tried<G>[]> {
  const tallies = tallyBatch(resolved, ledger, batch, yield jobOf(resolved, batch, settings));
  return tallies.map((tally, i) => ({ genome: batch.genomes[i], tally }));
}
