import { count } from '../../input/messages.ts';
import { withOutline } from '../../genome/outline.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { isBand } from '../../problem/aims.ts';
import { tallyBatch, openLedger, requireMetrics, type Metric } from '../../trials/ledger.ts';
import { trialsToFit } from '../../search/plan.ts';
import type { Problem } from '../../problem/problem.ts';
import { MOST_TRIALS, oneOf } from '../../problem/settings.ts';
import { specOf, resolveProblem, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';
import { candidateOf, surelyMissed, type AnyCandidate, type Candidate, type Verdict } from '../candidate.ts';
import { digestOf } from '../digest.ts';
import { ALPHA, isDistributionFree } from '../estimate.ts';
import { host } from '../../host/host.ts';
import { jobOf } from '../../trials/job.ts';
import type { MeasureOptions } from '../measure/measure.ts';
import { readOptions } from '../options.ts';
import { compareMeans, measureAgain } from '../recheck.ts';
import { aboutOf, rounded, sharesOf, type MeasureReport } from '../report.ts';
import { trialServer } from '../../trials/play.ts';
import { tailWarnings } from '../warnings.ts';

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

function complaintOf<G>(
  { aims }: ResolvedProblem<G>,
  { goals, verdict }: AnyCandidate,
  name: string | undefined,
): string {
  const bands = aims.filter(isBand);
  const lines = goals.flatMap(({ metric, case: within, of, value, low, high, verdict: own }, i) => {
    const goal = `${of === 'mean' ? '' : `${of} of `}${metric}${within === undefined ? '' : ` (${within})`}`;
    const figure = `${rounded(value)}${low === high ? '' : ` (${rounded(low)} to ${rounded(high)})`}`;
    return own === 'met' ? [] : [`  ${own}: ${goal} is ${figure}, and should be ${bands[i].low} to ${bands[i].high}`];
  });
  const advice = verdict === 'unsure' ? ["Raise its budget, or allow this with unsure: 'pass'."] : [];
  return [
    `The check${name ? ` "${name}"` : ''} ${verdict === 'missed' ? 'failed' : 'could not decide'}:`,
    ...lines,
    ...advice,
  ].join('\n');
}

/** Measures afresh, in a few planned looks (intervals widened for them) up to `budget`; the genome may lie outside the genes' ranges.
 *  Throws on 'missed', and on 'unsure' unless allowed, naming the goals; `ga-run run` then exits 1. */
export async function check<G, P, M>(
  problem: Problem<G, P, M>,
  genome: NoInfer<G>,
  options: Omit<MeasureOptions<NoInfer<P>>, 'trials'> & { budget?: number; unsure?: 'fail' | 'pass' } = {},
): Promise<Candidate<G, M>> {
  const spec = specOf<G>('check', problem);
  const { name, settings, params } = readOptions('check', spec, options, ['unsure'], ['seed', 'budget']);
  const resolved = resolveProblem(spec, params);
  const { aims, cases, deterministic } = resolved;
  const { unsure = 'fail' } = options;
  oneOf('fail', 'pass')('check: unsure', unsure);
  if (!aims.some(isBand))
    throw new Error('check needs a goal with target() or between(): without one it could never fail.');
  const {
    seed = 1,
    budget = Math.min(2_000_000, Math.max(20_000, ...aims.map((aim) => 16 * trialsToFit(aim))) * cases.length),
  } = settings;
  const most = deterministic ? 1 : Math.floor(Math.min(budget, MOST_TRIALS) / cases.length);
  if (budget < cases.length)
    throw new Error(`check: a budget of ${count(budget)} cannot try each of ${count(cases.length)} cases.`);
  const looks = [...new Set(LOOKS.map((share) => Math.ceil(most * share)))];
  const given = withOutline(resolved.kind, genome, 'check: genome');

  const candidate = await host().call({
    kind: 'check',
    name,
    options: { seed, budget, unsure, params: resolved.params, genome: given },
    serve: trialServer(spec, resolved),
    async perform(context) {
      const ledger = openLedger(resolved);
      const warnings: string[] = [];
      const reportOf = (result?: MeasureReport['result']): MeasureReport => ({
        kind: 'check',
        ...aboutOf(resolved, sharesOf(ledger.metrics), warnings),
        settings: { seed, budget, unsure },
        result,
      });
      let tally: Tally | undefined;
      for (let look = 0; ; look++) {
        const first = looks[look - 1] ?? 0;
        context.watch?.(first / most, reportOf);
        const batch = {
          key: phaseKey(seed, 'check'),
          generation: 0,
          genomes: [given],
          trials: looks[look] - first,
          first,
        };
        const [more] = tallyBatch(resolved, ledger, batch, await context.play(jobOf(resolved, batch, {})));
        tally = tally ? joinTallies(tally, more) : more;
        const isLast = look === looks.length - 1;
        requireMetrics(ledger, isLast);
        const alpha = ALPHA / looks.length;
        const value = candidateOf(resolved, ledger.metrics, given, tally, alpha);
        if (!isLast && !isSettled(resolved, ledger.metrics, tally, value.verdict, alpha)) continue;
        warnings.push(...tailWarnings(resolved, ledger.metrics, [tally]));
        warnings.forEach(context.warn);
        return {
          value,
          report: context.watch && reportOf({ candidates: [value], trials: ledger.spent, digest: digestOf([value]) }),
        };
      }
    },
    async recheck(recorded, context) {
      const [was] = (recorded as MeasureReport).result!.candidates;
      const fresh = await measureAgain(
        resolved,
        { ...was, genome: given },
        { key: phaseKey(seed, 'check'), most },
        context,
      );
      return compareMeans(was, resolved, recorded, [['its genome', was, fresh]]);
    },
  });
  if (candidate.verdict === 'missed' || (candidate.verdict === 'unsure' && unsure === 'fail')) {
    throw new Error(complaintOf(resolved, candidate, name));
  }
  return candidate as unknown as Candidate<G, M>;
}
