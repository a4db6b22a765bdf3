// `check`: measures the design that a game ships, and throws unless it meets its goals.
import type { AnyCandidate, Candidate } from '../../estimates/candidate.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { givenGenome } from '../../genome/given-genome.ts';
import type { Call, Context, Result } from '../../host/host.ts';
import { count } from '../../input/messages.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { isBand } from '../../problem/aims.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import { withAnyKeys } from '../../problem/keys.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import { MOST_TRIALS, oneOf, type CountedSettings, type Settings } from '../../problem/settings.ts';
import { checkProcedure } from '../../search/check/procedure.ts';
import { trialsToFit } from '../../search/confirmation.ts';
import { huntWarnings, type HuntFindings } from '../../search/hunt/findings.ts';
import { huntPlanOf, type HuntPlan } from '../../search/hunt/plan.ts';
import { huntEach } from '../../search/measure/procedure.ts';
import { openLedger } from '../../trials/ledger.ts';
import { trialServer } from '../../trials/play.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import type { MeasureOptions } from '../measure/report.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { rechecked } from '../recheck/compare.ts';
import { requireHunted } from '../recheck/hunt.ts';
import { requireConfirmed } from '../recheck/play-again.ts';
import { aboutOf, type About } from '../report.ts';
import { complaintOf } from './complaint.ts';
import type { CheckReport } from './report.ts';

const USUAL_HUNT = 100_000;

/** With a `plan`, it is one hunt of the whole budget. */
async function perform<G>(
  resolved: ResolvedProblem<G>,
  { genome, most, plan }: { genome: G; most: number; plan?: HuntPlan },
  settings: CheckReport['settings'],
  context: Context,
): Promise<Result<AnyCandidate, CheckReport>> {
  const [ledger, key] = [openLedger(resolved), phaseKey(settings.seed, 'check')];
  const report = (warnings: string[] = []): CheckReport => ({
    kind: 'check',
    ...aboutOf(resolved, ledger.metrics, warnings),
    settings,
  });
  function resultOf(
    { candidate, hunt }: Pick<HuntFindings<G>, 'candidate'> & Pick<About, 'hunt'>,
    warnings: string[],
  ): Result<AnyCandidate, CheckReport> {
    warnings.forEach(context.warn);
    const result = { candidates: [candidate], trials: ledger.spent, digest: digestOf([candidate]) };
    return { value: candidate, report: context.watch && { ...report(warnings), ...(hunt && { hunt }), result } };
  }

  if (plan) {
    const found = await drive(huntEach(resolved, ledger, [genome], { key, plan }), context, {
      planned: plan.size,
      report,
    });
    return resultOf(found[0], huntWarnings(resolved, plan, found));
  }
  const live = { planned: most * resolved.cases.length, report };
  const found = await drive(checkProcedure(resolved, ledger, { genome, key, most }), context, live);
  return resultOf(found, tailWarnings(resolved, ledger.metrics, [found.tally]));
}

/** Fails the notebook, naming the goals, unless fresh trials show that a genome meets them; `ga-run run` then exits
 *  1. With `unsure: 'pass'`, only 'missed' fails. It stops short of `budget` once the answer is clear. The genome
 *  may lie outside the genes' ranges. Where `cases` is a gene, a `perCase` goal makes it one hunt of `budget` trials
 *  for the cases that break it. */
export async function check<G, P, M, C = unknown>(
  problem: Problem<G, P, M, C>,
  genome: NoInfer<G>,
  options: Omit<MeasureOptions<NoInfer<P>>, 'trials' | 'labels'> &
    Pick<Settings, 'budget'> & { unsure?: 'fail' | 'pass' } = {},
): Promise<Candidate<G, M, C>> {
  const spec = specOf<G>('check', problem);
  const { name, settings: asked, params } = readOptions('check', spec, options, ['unsure'], ['seed', 'budget']);
  const resolved = resolveProblem(spec, params);
  const { aims, cases, deterministic } = withAnyKeys(resolved);
  const { unsure = 'fail' } = options;
  oneOf('fail', 'pass')('check: unsure', unsure);
  if (!aims.some(isBand))
    throw new Error(
      'check needs a goal with target(), between(), atLeast() or atMost(): without one it could never fail.',
    );
  const isHunt = needsHunt(resolved);
  const least = isHunt ? USUAL_HUNT : 20_000;
  const given = givenGenome(resolved.kind, genome, 'check: genome');

  function callWith(keyed: ResolvedProblem<G>, settings: CountedSettings): Call<AnyCandidate, CheckReport> {
    const {
      seed = 1,
      budget = Math.min(2_000_000, Math.max(least, ...aims.map((aim) => 16 * trialsToFit(aim))) * cases.length),
    } = settings;
    const plan = isHunt ? huntPlanOf('check', resolved, Math.min(budget, MOST_TRIALS)) : undefined;
    const most = deterministic ? 1 : Math.floor(Math.min(budget, MOST_TRIALS) / cases.length);
    if (budget < cases.length)
      throw new Error(`check: a budget of ${count(budget)} cannot try each of ${count(cases.length)} cases.`);
    return {
      kind: 'check',
      name,
      isRepeatable: resolved.isRepeatable,
      options: { seed, budget, unsure, params: resolved.params, genome: given },
      serve: trialServer(spec, resolved),
      perform: (context) => perform(keyed, { genome: given, most, plan }, { seed, budget, unsure }, context),
      recheck(recorded, context) {
        const [was] = recorded.result!.candidates;
        const confirmation = { key: phaseKey(seed, 'check'), most, hunt: recorded.hunt };
        const requireAgain = plan ? requireHunted : requireConfirmed;
        return rechecked(was, keyed, recorded, () =>
          requireAgain(keyed, ['its genome', was, given], confirmation, context),
        );
      },
    };
  }
  const candidate = await makeBudgetedCall(asked, (settings) =>
    isHunt ? keyedCall({ resolved, settings, given: [given] }, callWith) : callWith(resolved, settings),
  );
  if (candidate.verdict === 'missed' || (candidate.verdict === 'unsure' && unsure === 'fail')) {
    throw new Error(complaintOf(resolved, candidate, name));
  }
  return candidate as unknown as Candidate<G, M, C>;
}
