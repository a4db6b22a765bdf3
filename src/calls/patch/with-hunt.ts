// The result and the report of `patch` where a goal needs a hunt.
import type { Context, Result } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import {
  exchangeProcedure,
  exchangeWarnings,
  openExchange,
  pastOfExchange,
  type ExchangePlan,
} from '../../search/hunt/exchange.ts';
import { patchTuning } from '../../search/hunt/tuners.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { ALREADY_MET } from '../advice/advice.ts';
import { exchangeAdvice } from '../advice/hunt.ts';
import type { Before } from '../after.ts';
import { drive } from '../driver.ts';
import { aboutOf } from '../report.ts';
import { changesIn, explainedEdits } from './edits.ts';
import type { Patch, PatchReport } from './report.ts';
import { patchResult } from './result.ts';

export async function patchWithHunt<G>(
  resolved: PatchSetup<G>,
  { plan, earlier, pasts }: Before<G> & { plan: ExchangePlan },
  context: Context,
): Promise<Result<Patch<G, Record<string, number>>, PatchReport>> {
  const { settings, baseline } = resolved;
  const [setup, state] = [{ resolved, settings, earlier, plan }, openExchange(resolved, baseline, pasts)];
  const [{ ledger, found }, tuning] = [state, patchTuning(setup, baseline)];
  const reportOf = (warnings: string[] = []): PatchReport => ({
    kind: 'patch',
    ...aboutOf(resolved, ledger.metrics, warnings),
    settings: { seed: 1, budget: plan.budget, confirm: plan.verdict.size, ...settings },
    ...(earlier && { after: earlier.digests }),
  });
  function soFar(): PatchReport {
    const [genome] = state.genomes;
    const edits = changesIn(resolved, genome);
    return { ...reportOf(), unconfirmed: { doing: state.doing, trials: ledger.spent, genome, edits } };
  }
  await drive(exchangeProcedure(setup, state, tuning.tuner), context, { planned: plan.budget, report: soFar });

  const warnings = exchangeWarnings(setup, state);
  warnings.forEach(context.warn);
  const [{ candidate: best, hunt }, last] = [found.at(-1)!, tuning.patched];
  const edits = last ? explainedEdits(last.setup, best.genome, last.takeBacks) : [];
  const isShipped = sameJson(best.genome, baseline);
  const advice = [
    ...(isShipped && best.verdict === 'met' ? [ALREADY_MET] : []),
    ...exchangeAdvice(setup, state, tuning),
  ];
  const patched = { edits, best, baseline: isShipped ? best : found[0].candidate, advice };
  const result = patchResult({ ...reportOf(warnings), hunt }, patched, ledger.spent, context);
  return { ...result, pasts: [pastOfExchange(resolved, state, result.value.digest)] };
}
