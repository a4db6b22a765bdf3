// `patch` where a goal needs a hunt. Each turn patches the baseline anew, against all the cases that have been kept.
import type { Context, Result } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import type { PatchSetup } from '../../search/patch/patch-setup.ts';
import { ALREADY_MET } from '../advice.ts';
import type { Before } from '../after.ts';
import { patchResult } from '../patch/drive.ts';
import { changesIn } from '../patch/edits.ts';
import type { Patch, PatchReport } from '../patch/report.ts';
import { aboutOf, sharesOf } from '../report.ts';
import { turnsAdvice } from './advice.ts';
import { patchTuner, type Patching, type Turn } from './tuners.ts';
import { doingOf, pastOfTurns, takeTurns, type Turns, type TurnsPlan } from './turns.ts';

/** A turn that falls short is followed by others, so the first two risk that for the sake of a smaller patch. */
const cautionOf = ({ index, later }: Turn<unknown>): number => (later < 2 ? 1 : ([0.1, 0.3][index] ?? 1));

export async function patchInTurns<G>(
  setup: PatchSetup<G>,
  { plan, earlier, pasts }: Before<G> & { plan: TurnsPlan },
  context: Context,
): Promise<Result<Patch<G, Record<string, number>>, PatchReport>> {
  const { settings, editables } = setup;
  const after = earlier?.digests ?? [];
  const reportOf = ({ ledger }: Turns<G, Patching<G>>, warnings: string[] = []): PatchReport => ({
    kind: 'patch',
    ...aboutOf(setup, sharesOf(ledger.metrics), warnings),
    settings: { seed: 1, budget: plan.budget, confirm: plan.verdict.size, ...settings },
    ...(earlier && { after }),
  });
  function soFar(now: Turns<G, Patching<G>>): PatchReport {
    const genome = now.genome!;
    const edits = changesIn(setup, editables.designOf(genome));
    return { ...reportOf(now), unconfirmed: { doing: doingOf(now), trials: now.ledger.spent, genome, edits } };
  }
  const tuner = patchTuner(setup, () => setup.baseline, cautionOf);
  const state = await takeTurns(
    { resolved: setup, settings, plan, genome: setup.baseline, after, pasts, tuner, leastTurns: 0, report: soFar },
    context,
  );

  const { candidate: best, hunt } = state.found.at(-1)!;
  const { edits = [], causes = [] } = state.tuner ?? {};
  const isShipped = sameJson(best.genome, setup.baseline);
  const own =
    best.verdict === 'met' ? (isShipped ? [ALREADY_MET] : []) : causes.filter(({ kind }) => kind === 'conflict');
  const advice = [...own, ...turnsAdvice(setup, plan, state).filter(({ kind }) => own.length === 0 || kind === 'tail')];
  const found = { edits, best, baseline: isShipped ? best : state.found[0].candidate, advice };
  const result = patchResult({ ...reportOf(state, state.warnings), hunt }, found, state.ledger.spent, context);
  return { ...result, pasts: [pastOfTurns(setup, state, result.value.digest)] };
}
