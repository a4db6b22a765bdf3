// Checks an earlier engine's record of `evolve`.
import type { Context, Rechecked } from '../../host/host.ts';
import { phaseKey } from '../../numeric/keys.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { RunReport } from '../evolve/report.ts';
import { evolveRow } from '../evolve/row.ts';
import { admitted, Difference, notChecked, rechecked, requireBorneOut, requireFairVerdict } from './compare.ts';
import { requireTuned } from './hunt.ts';
import { playField, requireConfirmed } from './play-again.ts';

export async function recheckRun<G>(
  resolved: ResolvedProblem<G>,
  asked: { settings: CountedSettings; after: readonly string[] },
  recorded: RunReport,
  context: Context,
): Promise<Rechecked> {
  const { result, hunt, field } = recorded;
  const { finalists, baseline, trials } = result!;
  const value = evolveRow.resultOf!(recorded, context.name);
  if (resolved.mode !== 'problem' && !field) return notChecked(value, resolved.mode);
  const { settings, after } = asked;
  const key = phaseKey(settings.seed ?? 1, 'confirm', after);
  const confirmation = { ...settings, key, most: trials };
  return rechecked(value, resolved, recorded, async () => {
    if (hunt) return requireTuned(resolved, { finalists, baseline, trials, hunt }, asked, context);
    const others = field && (await playField(resolved, field, confirmation, context));
    for (const [i, was] of [...finalists, ...(baseline ? [baseline] : [])].entries()) {
      const name = was === baseline ? 'the baseline' : i === 0 ? 'the winner' : `finalist ${i + 1}`;
      const genome = admitted(resolved, name, was === baseline ? resolved.spec.baseline : was.genome);
      if (!others) await requireConfirmed(resolved, [name, was, genome], confirmation, context);
      else {
        const is = others.at(was === baseline ? -1 : i);
        if (!is) throw new Difference(`${name} took no part in its confirmation`);
        requireBorneOut(name, was, is, { except: resolved.mode === 'duel' ? 'rating' : undefined });
        requireFairVerdict(resolved, name, was);
      }
    }
  });
}
