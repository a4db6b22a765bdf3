// What the trials in `after` say of each move. They sharpen an effect's estimate, and leave its interval to this call's
// own trials: they were chosen by a search, and may come from another version of the game.
import { usualShape } from '../../../model/covariance.ts';
import { featuresOf } from '../../../model/features.ts';
import type { Posterior } from '../../../model/response.ts';
import { fitSurrogate, type Evidence } from '../../../model/surrogate.ts';
import { square, sum } from '../../../numeric/math.ts';
import type { Earlier } from '../../../trials/earlier-trials.ts';
import { momentsOf } from '../../../trials/tally.ts';
import { addPoint, limitPoints, type Point } from '../../methods/model/points.ts';
import { scaleOf } from '../../methods/model/scales.ts';
import { changed } from '../factors.ts';
import type { Reading } from '../series.ts';
import type { ExplainSetup } from '../setup.ts';
import type { Effect } from './alone.ts';

const MOST = { features: 80, points: 200, readings: 12 };
/** Each fit takes one step in learning the game's shape. */
const FITS = 8;

/** By move. Earlier results keep only the metrics of the goals. */
export function hintsOf<G>(
  setup: ExplainSetup<G>,
  earlier: Earlier<G>,
  readings: readonly Reading[],
): Map<Reading, Posterior[]> {
  const { resolved, genome, factors, moves } = setup;
  const hints = new Map<Reading, Posterior[]>();
  const features = featuresOf(resolved.kind, MOST.features);
  if (!features || resolved.deterministic) return hints;
  const points: Point<G>[] = [];
  for (const { genome: tried, tally } of earlier.tried)
    addPoint(points, { at: features.of(tried), tally, isEarlier: true, readings: [] });
  limitPoints(points, MOST.points, features.of(genome));
  const usual = usualShape(features.spacings, { isCase: false, hasChanged: earlier.hasOtherParams });

  for (const reading of readings.filter(({ aims }) => aims.length > 0).slice(0, MOST.readings)) {
    const seen = points.flatMap(({ at, tally }) => {
      const moments = momentsOf(tally, reading.aims[0]);
      return moments ? { at, moments } : [];
    });
    const scale = scaleOf(
      reading.aims[0],
      seen.map(({ moments }) => moments),
    );
    const evidence = seen.flatMap(({ at, moments }): Evidence[] => {
      const own = scale.evidenceOf(moments);
      return own ? [{ at, isEarlier: true, ...own }] : [];
    });
    if (evidence.length < 2) continue;
    let [surrogate, shape] = fitSurrogate(evidence, usual, usual);
    for (let fit = 1; fit < FITS; fit++) [surrogate, shape] = fitSurrogate(evidence, shape, usual);
    const posteriorOf = (one: G): Posterior => {
      const { latent, variance } = surrogate.predict({ at: features.of(one), isEarlier: true });
      const [low, high] = [-1, 1].map((side) => scale.valueOf(latent + side * Math.sqrt(variance)));
      return { latent: scale.valueOf(latent), variance: square((high - low) / 2) };
    };
    const own = posteriorOf(genome);
    const posteriors = moves.map((move) => posteriorOf(changed(genome, factors, [move])));
    hints.set(
      reading,
      posteriors.map(({ latent, variance }) => ({ latent: latent - own.latent, variance: variance + own.variance })),
    );
  }
  return hints;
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
