// Checks an earlier engine's record of `sweep`, by the confirmation of each run that it holds.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Context, Rechecked } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { phaseKey } from '../../numeric/keys.ts';
import type { Setup } from '../../search/setup.ts';
import { meansOf, metricsOf } from '../sweep/points.ts';
import type { SweepPoint, SweepReport } from '../sweep/report.ts';
import { Difference, isSame, notChecked, rechecked } from './compare.ts';
import { lacking } from './lacking.ts';
import { playField } from './play-again.ts';

/** Gives each run's winner, as far as it was played again. */
async function winnersOf<G>(
  setup: Setup<G>,
  name: string,
  point: SweepPoint,
  context: Context,
): Promise<(AnyCandidate | undefined)[]> {
  function requireMeans(whose: string, was: Record<string, number>, now: AnyCandidate['metrics']): void {
    const isOwn = (metric: string): boolean => setup.mode !== 'duel' || metric !== 'rating';
    for (const [metric, is] of Object.entries(now).filter(([metric]) => isOwn(metric)))
      if (!isSame({ ...is, mean: was[metric] }, is))
        throw new Difference(`for ${whose}, ${metric} is ${was[metric]} in the record and ${is.mean} now`);
  }
  const winners: (AnyCandidate | undefined)[] = [];
  for (const { seed, trials: most } of point.runs) {
    const confirmed = point.confirmations?.find((one) => one.seed === seed);
    const confirmation = { ...setup.settings, key: phaseKey(seed, 'confirm'), most };
    const [best] = confirmed ? await playField(setup, confirmed, confirmation, context) : [];
    if (best) requireMeans(`seed ${seed} of ${name}`, confirmed!.means, best.metrics);
    winners.push(best);
  }
  if (!winners.some((best) => best && sameJson(best.genome, point.winner)))
    throw new Difference(`the winner of ${name} is that of none of its runs`);
  if (winners.every((best) => best !== undefined))
    requireMeans(name, meansOf(point), metricsOf(winners.map((best) => ({ best }))));
  return winners;
}

export async function recheckSweep<G>(
  setups: readonly Setup<G>[],
  recorded: SweepReport,
  context: Context,
): Promise<Rechecked> {
  const points = recorded.points.map(({ metrics, runs }, p) => ({
    settings: setups[p]?.settings,
    params: setups[p]?.params,
    metrics,
    curve: lacking('curve'),
    runs: runs.map(({ seed, trials, digest }) => ({
      seed,
      best: lacking('best'),
      trials,
      stopped: lacking('stopped'),
      digest,
    })),
  }));
  const value = { name: context.name, points, digest: recorded.result!.digest };
  if (!recorded.points.some(({ confirmations }) => confirmations?.length)) return notChecked(value, 'sweep');
  return rechecked(value, setups[0], recorded, async () => {
    if (points.length !== setups.length) throw new Difference("its points are not the call's");
    for (const [p, point] of recorded.points.entries()) {
      const winners = await winnersOf(setups[p], `point ${p + 1}`, point, context);
      points[p].runs.forEach((run, i) => (run.best = winners[i] ?? run.best));
    }
  });
}
