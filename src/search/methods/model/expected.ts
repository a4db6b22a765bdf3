// A model's posteriors at a genome in the goals' own units, for the history and the charts.
import { sum } from '../../../numeric/math.ts';
import { isBand } from '../../../problem/aims.ts';
import type { Tally } from '../../../trials/tally.ts';
import { bandMiss, gapTo, scoreOf, signOf, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import type { Option } from './options.ts';
import type { Prediction } from './prediction.ts';

/** The values that lie so many standard errors below and above the estimate. */
function rangeOf<G>({ scales }: Prediction<G>, { posteriors }: Option<G>, a: number, errors: number): number[] {
  const { latent, variance } = posteriors[a];
  return [-errors, errors].map((off) => scales[a].valueOf(latent + off * Math.sqrt(variance)));
}

/** Its score counts the model's variance as a miss, and so rises as the search learns. */
export function expectedMember<G>(
  { aims }: Setup<G>,
  prediction: Prediction<G>,
  option: Option<G>,
  tally: Tally,
): Member<G> {
  const { responses, scales } = prediction;
  const expected = aims.map((_, a) => scales[a].valueOf(option.posteriors[a].latent));
  const misses = aims.map((aim, a) => {
    if (!isBand(aim)) return 0;
    const [low, high] = [responses[a].low, responses[a].high].map((latent) => scales[a].valueOf(latent));
    const gaps = rangeOf(prediction, option, a, 1).map((value) => gapTo(value, low, high));
    return bandMiss(aim, expected[a], sum(gaps) / 2);
  });
  const objective = sum(aims.map((aim, a) => (isBand(aim) ? 0 : signOf(aim) * expected[a])));
  return {
    genome: option.genome,
    tally,
    expected,
    likely: aims.map((_, a) => rangeOf(prediction, option, a, 2)),
    score: scoreOf(aims, sum(misses), objective),
  };
}

/** Whether every band holds, by three standard errors since a search looks so often. */
export const isSurelyMet = <G>({ aims }: Setup<G>, prediction: Prediction<G>, option: Option<G>): boolean =>
  aims.some(isBand) &&
  aims.every((aim, a) => !isBand(aim) || rangeOf(prediction, option, a, 3).every((v) => v >= aim.low && v <= aim.high));
