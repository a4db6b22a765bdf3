// What the trials in `after` say of each move. They sharpen an effect's estimate, and leave its interval to this call's
// own trials: they were chosen by a search, and may come from another version of the game.
import type { Posterior } from '../../../model/likelihoods.ts';
import { square, sum } from '../../../numeric/math.ts';
import type { Earlier } from '../../../trials/earlier-trials.ts';
import { FIRST_STEPS, gameModelOf } from '../../model/game-model.ts';
import { changed } from '../factors.ts';
import type { Reading } from '../series.ts';
import type { ExplainSetup } from '../setup.ts';
import type { Effect } from './alone.ts';

const MOST_READINGS = 12;

/** By move. Earlier results keep only the metrics of the goals. */
export function hintsOf<G>(
  { resolved, genome, factors, moves }: ExplainSetup<G>,
  earlier: Earlier<G>,
  readings: readonly Reading[],
): Map<Reading, Posterior[]> {
  const hinted = resolved.deterministic ? [] : readings.filter(({ aims }) => aims.length > 0).slice(0, MOST_READINGS);
  const model = gameModelOf(
    { ...resolved, aims: hinted.map(({ aims }) => aims[0]) },
    earlier.hasOtherParams ? earlier : undefined,
  );
  if (!earlier.hasOtherParams) model.add(earlier.tried);
  model.limit(new Set());
  const fit = model.fit(3 * FIRST_STEPS);
  const latents = fit.latentsOf(genome);
  return new Map(
    hinted.map((reading, at) => {
      const valueAt = (shift: number): number => fit.responses[at].scale.valueOf(latents[at] + shift);
      const hints = moves.map((move) => {
        const { latent, variance } = fit.difference(at, changed(genome, factors, [move]), genome);
        const [low, high] = [-1, 1].map((side) => valueAt(latent + side * Math.sqrt(variance)));
        return { latent: valueAt(latent) - valueAt(0), variance: square((high - low) / 2) };
      });
      return [reading, hints];
    }),
  );
}

/** By move, the estimate from both. Hints that this call's trials contradict are dropped. */
export function sharpened(
  effects: readonly (Effect | undefined)[],
  hints?: readonly Posterior[],
): (number | undefined)[] {
  const misfits = effects.flatMap((effect, m) =>
    effect && hints ? square(effect.change - hints[m].latent) / (effect.variance + hints[m].variance) : [],
  );
  const isBorneOut = sum(misfits) < misfits.length + 4 * Math.sqrt(2 * misfits.length);
  return effects.map((effect, m) => {
    if (!effect || !isBorneOut) return effect?.change;
    const weight = 1 / (1 + hints![m].variance / effect.variance) || 0;
    return effect.change + weight * (hints![m].latent - effect.change);
  });
}
