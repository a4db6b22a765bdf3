// The procedure of `check`, where no goal needs a hunt. It measures in up to three looks of sizes fixed beforehand, and
// ends at the first that settles the verdict.
//
// Source: group sequential testing (Pocock 1977), with the error shared evenly among the looks (Bonferroni).
import { candidateOf, surelyMissed, type AnyCandidate, type Verdict } from '../../estimates/candidate.ts';
import { ALPHA, isDistributionFree } from '../../estimates/estimate.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { requireMetrics, type Ledger, type Metric } from '../../trials/ledger.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';

/** The shares of the budget after which it looks. */
const LOOKS = [1 / 9, 1 / 3, 1];

/** Whether a look before the last may end the check. A number has no bounds, so a rare jackpot may still be to come. */
function isSettled<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  verdict: Verdict,
  alpha: number,
): boolean {
  if (verdict === 'met') return resolved.aims.every((aim) => !isBand(aim) || !metrics[aim.column].numeric);
  const missed = surelyMissed(resolved, metrics, tally, alpha);
  return missed.some(({ of, column }) => isDistributionFree(of, !metrics[column].numeric));
}

/** `most` is the trials for each case after the last look. */
export function* checkProcedure<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  { genome, key, most }: { genome: G; key: number; most: number },
): Procedure<{ candidate: AnyCandidate<G>; tally: Tally }> {
  const looks = [...new Set(LOOKS.map((share) => Math.ceil(most * share)))];
  const alpha = ALPHA / looks.length;
  let tally: Tally | undefined;
  for (let look = 0; ; look++) {
    const [first, isLast] = [looks[look - 1] ?? 0, looks[look] === most];
    const batch = { key, generation: 0, genomes: [genome], first, trials: looks[look] - first };
    const [{ tally: more }] = yield* play(resolved, ledger, batch, {});
    tally = tally ? joinTallies(tally, more) : more;
    requireMetrics(ledger, isLast);
    const candidate = candidateOf(resolved, ledger.metrics, genome, tally, alpha);
    if (isLast || isSettled(resolved, ledger.metrics, tally, candidate.verdict, alpha)) return { candidate, tally };
  }
}
