// Plays the trials that confirmed a recorded candidate.
import * as z from 'zod/mini';
import { candidateOf, type AnyCandidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import type { Context } from '../../host/host.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { batchOfShares, costOf, type Batch, type Field } from '../../trials/batch.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';
import { admitted, Difference, requireBorneOut, requireFairVerdict } from './compare.ts';

export interface Confirmation extends Pick<Settings, 'onError' | 'timeout'> {
  /** The key of the phase whose trials confirmed it. */
  key: number;
  /** No more trials than these were played. */
  most: number;
  /** Some cases may have been played more often than others. */
  isUneven?: boolean;
}

export async function talliesOf<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  batch: Batch<G>,
  { onError, timeout }: Pick<Settings, 'onError' | 'timeout'>,
  { play }: Context,
): Promise<Tally[]> {
  return tallyBatch(resolved, ledger, batch, await play(jobOf(resolved, batch, { onError, timeout })));
}

/** For each case, how many more values the recorded candidate has of some metric. */
export function shortfallsOf<G>(
  { caseNames }: ResolvedProblem<G>,
  recorded: AnyCandidate,
  fresh?: AnyCandidate,
): number[] {
  const byCase = ({ metrics, cases }: AnyCandidate): Record<string, Estimate>[] =>
    caseNames.length > 0 ? caseNames.map((name) => cases[name] ?? {}) : [metrics];
  const have = fresh && byCase(fresh);
  return byCase(recorded).map((metrics, i) =>
    Math.max(0, ...Object.entries(metrics).map(([name, { trials }]) => trials - (have?.[i][name]?.trials ?? 0))),
  );
}

/**
 * A record counts only the trials that gave each metric a value, so it plays on until every metric has as many, which
 * can never take it past the last trial that was played then.
 */
export async function measureAgain<G>(
  resolved: ResolvedProblem<G>,
  recorded: AnyCandidate,
  confirmation: Confirmation,
  context: Context,
  ledger = openLedger(resolved),
): Promise<AnyCandidate> {
  const { key, most, isUneven } = confirmation;
  const common = { key, generation: 0, genomes: [recorded.genome as G] };
  const played = resolved.cases.map(() => 0);
  let tally: Tally | undefined;
  let fresh: AnyCandidate | undefined;
  for (;;) {
    const short = shortfallsOf(resolved, recorded, fresh);
    const wanted = isUneven ? short : short.fill(short.reduce((a, b) => Math.max(a, b)));
    const trials = wanted.map((more, at) => Math.min(Math.max(more, fresh ? 0 : 1), most - played[at]));
    if (fresh && trials.every((more) => more <= 0)) return fresh;
    const batch = isUneven
      ? batchOfShares(
          common,
          trials.map((more, at) => ({ unit: 0, case: at, trials: more, first: played[at] })),
        )
      : { ...common, trials: trials[0], first: played[0] };
    const [more] = await talliesOf(resolved, ledger, batch, confirmation, context);
    tally = tally ? joinTallies(tally, more) : more;
    fresh = candidateOf(resolved, ledger.metrics, common.genomes[0], tally);
    trials.forEach((count, at) => (played[at] += count));
  }
}

/** `genome` is what the call would have played: the recorded one once it is admitted, or the one that it was given. */
export async function requireConfirmed<G>(
  resolved: ResolvedProblem<G>,
  [name, recorded, genome]: readonly [name: string, AnyCandidate, G],
  confirmation: Confirmation,
  context: Context,
): Promise<void> {
  const fresh = await measureAgain(resolved, { ...recorded, genome }, confirmation, context);
  // The cases count evenly, by their trials, and a record does not say how many failed after the last value.
  const loosely = confirmation.isUneven && resolved.caseNames.length > 1 ? 'over the cases' : undefined;
  requireBorneOut(name, recorded, fresh, { loosely });
  requireFairVerdict(resolved, name, recorded);
}

export const fieldSchema = z.object({
  genomes: z.array(z.unknown()).check(z.minLength(1)),
  trials: z.int().check(z.minimum(1)),
  generation: z.int(),
});

export async function playField<G>(
  resolved: ResolvedProblem<G>,
  field: Field,
  confirmation: Confirmation,
  context: Context,
): Promise<AnyCandidate[]> {
  const genomes = field.genomes.map((genome, i) => admitted(resolved, i ? `genome ${i + 1}` : 'the winner', genome));
  const batch = { key: confirmation.key, generation: field.generation, trials: field.trials, genomes };
  if (costOf(resolved, batch) > confirmation.most)
    throw new Difference('its confirmation has more trials than its run');
  const ledger = openLedger(resolved);
  const tallies = await talliesOf(resolved, ledger, batch, confirmation, context);
  return tallies.map((tally, i) => candidateOf(resolved, ledger.metrics, genomes[i], tally));
}
