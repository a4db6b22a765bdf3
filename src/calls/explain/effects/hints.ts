// What the trials in `after` say of each move. They sharpen an effect's estimate, and leave its interval to this call's
// own trials: they were chosen by a search, and may come from another version of the game.
import { usualShape } from '../../../model/covariance.ts';
import { featuresOf } from '../../../model/features.ts';
import type { Belief } from '../../../model/response.ts';
import { fitSurrogate, type Evidence } from '../../../model/surrogate.ts';
import { square, sum } from '../../../numeric/math.ts';
import { addPoint, limitPoints, type Point } from '../../../search/methods/model/points.ts';
import { scaleOf } from '../../../search/methods/model/scales.ts';
import type { Earlier } from '../../../trials/earlier-trials.ts';
import { momentsOf } from '../../../trials/tally.ts';
import { changed } from '../dials.ts';
import type { Reading } from '../series.ts';
import type { Study } from '../study.ts';
import type { Effect } from './alone.ts';

const MOST = { features: 80, points: 200, readings: 12 };
/** Each fit takes one step in learning the game's shape. */
const FITS = 8;

/** By move. Earlier results keep only the metrics of the goals. */
export function hintsOf<G>(study: Study<G>, earlier: Earlier<G>, readings: readonly Reading[]): Map<Reading, Belief[]> {
  const { resolved, genome, dials, moves } = study;
  const hints = new Map<Reading, Belief[]>();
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
    const beliefOf = (one: G): Belief => {
      const { level, variance } = surrogate.predict({ at: features.of(one), isEarlier: true });
      const [low, high] = [-1, 1].map((side) => scale.valueOf(level + side * Math.sqrt(variance)));
      return { level: scale.valueOf(level), variance: square((high - low) / 2) };
    };
    const own = beliefOf(genome);
    const beliefs = moves.map((move) => beliefOf(changed(genome, dials, [move])));
    hints.set(
      reading,
      beliefs.map(({ level, variance }) => ({ level: level - own.level, variance: variance + own.variance })),
    );
  }
  return hints;
}

/** By move, the estimate from both. Hints that this call's trials contradict are dropped. */
export function sharpened(effects: readonly (Effect | undefined)[], hints?: readonly Belief[]): (number | undefined)[] {
  const misfits = effects.flatMap((effect, m) =>
    effect && hints ? square(effect.change - hints[m].level) / (effect.variance + hints[m].variance) : [],
  );
  const isBorneOut = sum(misfits) < misfits.length + 4 * Math.sqrt(2 * misfits.length);
  return effects.map((effect, m) => {
    if (!effect || !isBorneOut) return effect?.change;
    const weight = 1 / (1 + hints![m].variance / effect.variance) || 0;
    return effect.change + weight * (hints![m].level - effect.change);
  });
}
