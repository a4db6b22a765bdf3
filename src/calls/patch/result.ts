// Runs one patch through the driver, and makes its result and its report.
import { candidateOf, type AnyCandidate } from '../../estimates/candidate.ts';
import { skippedWarnings, tailWarnings } from '../../estimates/warnings.ts';
import type { Context, Result } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { searchEstimates } from '../../search/model/estimates.ts';
import { findingsOf } from '../../search/patch/findings.ts';
import { openPatch, patchProcedure } from '../../search/patch/procedure.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { pastTrialsOf } from '../../trials/past-trials.ts';
import { ALREADY_MET, tailAdvice, type Advice } from '../advice/advice.ts';
import { withPlayersAdvice } from '../advice/calibration.ts';
import { patchAdvice } from '../advice/patch.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { aboutOf } from '../report.ts';
import { changesIn, explainedEdits } from './edits.ts';
import { notesOf } from './notes.ts';
import type { ExplainedEdit, Patch, PatchReport } from './report.ts';
import { patchValue } from './row.ts';

export function patchResult<G>(
  about: PatchReport,
  found: { edits: ExplainedEdit[]; best: AnyCandidate<G>; baseline: AnyCandidate<G>; advice: Advice[] },
  trials: number,
  context: Context,
): Result<Patch<G, Record<string, number>>, PatchReport> {
  const { edits, best, baseline } = found;
  const result = { ...found, notes: notesOf(about, found), trials, digest: digestOf([best, baseline, edits, trials]) };
  const report = { ...about, result };
  return { value: patchValue(report, context.name), report: context.watch && report };
}

export async function findPatch<G>(
  setup: PatchSetup<G>,
  context: Context,
): Promise<Result<Patch<G, Record<string, number>>, PatchReport>> {
  const { plan, settings, earlier, deterministic } = setup;
  const state = openPatch(setup);
  const { ledger } = state;
  const reportOf = (warnings: string[] = []): PatchReport => ({
    kind: 'patch',
    ...aboutOf(setup, ledger.metrics, warnings),
    settings: { seed: 1, budget: plan.budget, ...(!deterministic && { confirm: plan.confirm }), ...settings },
    ...(earlier && { after: earlier.digests }),
  });
  function soFar(): PatchReport {
    const { doing, genome } = state;
    const edits = changesIn(setup, genome);
    return { ...reportOf(), unconfirmed: { doing, trials: ledger.spent, genome, edits } };
  }
  const tally = await drive(patchProcedure(setup, state), context, { planned: plan.budget, report: soFar });

  const { genome } = state;
  const best = candidateOf(setup, ledger.metrics, genome, tally);
  const isShipped = sameJson(genome, setup.baseline);
  const baseline = isShipped ? best : candidateOf(setup, ledger.metrics, setup.baseline, state.shipped!);
  const tails = tailWarnings(setup, ledger.metrics, [tally]);
  const warnings = [...tails, ...skippedWarnings(ledger)];
  warnings.forEach(context.warn);

  const findings = isShipped && best.verdict === 'met' ? undefined : findingsOf(setup, state);
  const edits = explainedEdits(setup, genome, findings?.takeBacks ?? []);
  const causes = findings ? patchAdvice(setup, best, ledger.spent, findings.obstacles) : [ALREADY_MET];
  const advice = withPlayersAdvice(setup, best, tally, [...causes, ...tailAdvice(tails)]);
  const estimates = context.watch && searchEstimates(setup, state.tried, genome, ledger.spent);
  const result = patchResult(
    { ...reportOf(warnings), ...(estimates && { estimates }) },
    { edits, best, baseline, advice },
    ledger.spent,
    context,
  );
  return { ...result, pasts: [pastTrialsOf(setup, ledger.metrics, state.tried, result.value.digest)] };
}
