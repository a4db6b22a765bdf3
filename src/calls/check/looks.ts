// How `check` measures: in up to three looks of sizes fixed beforehand, ending at the first that settles the verdict.
import type { Context, Result } from '../../host/host.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Batch } from '../../trials/batch.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, requireMetrics, tallyBatch, type Ledger, type Metric } from '../../trials/ledger.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';
import { candidateOf, surelyMissed, type AnyCandidate, type Verdict } from '../candidate.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { ALPHA, isDistributionFree } from '../estimate.ts';
import { aboutOf, sharesOf } from '../report.ts';
import { tailWarnings } from '../warnings.ts';
import type { CheckReport } from './report.ts';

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

interface Looking {
  ledger: Ledger;
  /** Per case. */
  played: number;
  tally?: Tally;
  /** Set once it is settled. */
  candidate?: AnyCandidate;
}

/** `most` is the trials for each case after the last look. */
export async function lookAt<G>(
  resolved: ResolvedProblem<G>,
  genome: G,
  { most, ...settings }: CheckReport['settings'] & { most: number },
  context: Context,
): Promise<Result<AnyCandidate, CheckReport>> {
  const looks = [...new Set(LOOKS.map((share) => Math.ceil(most * share)))];
  const [key, alpha] = [phaseKey(settings.seed, 'check'), ALPHA / looks.length];
  const reportOf = ({ ledger }: Looking, warnings: string[] = [], result?: CheckReport['result']): CheckReport => ({
    kind: 'check',
    ...aboutOf(resolved, sharesOf(ledger.metrics), warnings),
    settings,
    result,
  });
  const { state } = await drive<Looking, G>(
    {
      start: () => ({ ledger: openLedger(resolved), played: 0 }),
      ask({ played: first, candidate }) {
        if (candidate) return undefined;
        const trials = looks.find((size) => size > first)! - first;
        return jobOf(resolved, { key, generation: 0, genomes: [genome], trials, first }, {});
      },
      tell(looking, { batch }, outcomes) {
        const { ledger } = looking;
        const [more] = tallyBatch(resolved, ledger, batch as Batch<G>, outcomes);
        const tally = (looking.tally = looking.tally ? joinTallies(looking.tally, more) : more);
        const isLast = (looking.played += batch.trials) === most;
        requireMetrics(ledger, isLast);
        const candidate = candidateOf(resolved, ledger.metrics, genome, tally, alpha);
        if (isLast || isSettled(resolved, ledger.metrics, tally, candidate.verdict, alpha))
          looking.candidate = candidate;
      },
      progress: ({ played }, { batch }) => [played / most, batch.trials / most],
      report: reportOf,
    },
    context,
  );

  const value = state.candidate!;
  const warnings = tailWarnings(resolved, state.ledger.metrics, [state.tally!]);
  warnings.forEach(context.warn);
  const result = { candidates: [value], trials: state.ledger.spent, digest: digestOf([value]) };
  return { value, report: context.watch && reportOf(state, warnings, result) };
}
