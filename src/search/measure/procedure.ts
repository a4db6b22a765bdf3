// The procedures of `measure`: given genomes on the same seeds, or where a goal needs a hunt, one hunt for each.
//
// Source: common random numbers (Law 2015, chapter 11).
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Batch } from '../../trials/batch.ts';
import { jobOf } from '../../trials/job.ts';
import type { Ledger } from '../../trials/ledger.ts';
import { joinOutcomes, type Outcomes } from '../../trials/outcomes.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { findingsOf, type HuntFindings } from '../hunt/findings.ts';
import { huntProcedure, type Hunt, type HuntOptions } from '../hunt/procedure.ts';

const MOST_JOBS = 8;
/** Smaller jobs would leave the workers of a cluster idle. */
const SMALLEST_JOB = 256;

/** The batch is played as a few jobs, so that a broken run loses few trials. `size` is its trials in all. */
export function* measureProcedure<G>(resolved: ResolvedProblem<G>, batch: Batch<G>, size: number): Procedure<Outcomes> {
  const jobSize = Math.max(SMALLEST_JOB, Math.ceil(size / MOST_JOBS));
  const parts: Outcomes[] = [];
  for (let skip = 0; skip < size; skip += jobSize)
    parts.push(yield { ...jobOf(resolved, batch, { samples: true }), skip, size: Math.min(jobSize, size - skip) });
  return joinOutcomes(parts);
}

/** Every genome meets the same random cases, and the worst that were found for the one before it. `check` uses it too. */
export function* huntEach<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  genomes: readonly G[],
  options: Pick<HuntOptions<G>, 'key' | 'plan' | 'samples'>,
): Procedure<(HuntFindings<G> & Pick<Hunt<G>, 'sampled'>)[]> {
  const found: (HuntFindings<G> & Pick<Hunt<G>, 'sampled'>)[] = [];
  for (const genome of genomes) {
    const known = found.at(-1)?.candidate.worst!.map(({ input }) => input) ?? [];
    const hunt = yield* huntProcedure(resolved, ledger, { ...options, genome, known, settings: {} });
    found.push({ ...findingsOf(resolved, ledger.metrics, hunt), sampled: hunt.sampled });
  }
  return found;
}
