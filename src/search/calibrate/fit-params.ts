// Finds the params at which the simulator comes nearest to the players, before any correction. It plays some at random,
// and then in rounds those that the model of the distance expects most of.
//
// Source: calibration by least squares, which keeps the params apart from the correction (Tuo and Wu 2015).
import { kindOf } from '../../genome/define.ts';
import { real } from '../../genome/kinds/number.ts';
import { object } from '../../genome/kinds/object.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { encodingOf } from '../../model/encoding.ts';
import { fitProcess, startLearning, type Process } from '../../model/gaussian-process.ts';
import { kernelOf } from '../../model/kernel.ts';
import { normal } from '../../model/likelihoods.ts';
import { mean } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { FIRST_STEPS } from '../model/game-model.ts';

export type Ranges = Record<string, readonly [number, number]>;
type Values = Record<string, number>;

/** The share of the tries that are random, how many are picked from, and the noise expected of a scaled distance. */
const SEARCH = { random: 0.4, candidates: 400, noise: 0.01 };

/** `distanceAt` plays one set of params, and is asked so many `tries`. */
export function* fitParams(
  ranges: Ranges,
  tries: number,
  distanceAt: (params: Values) => Procedure<number>,
  rng: Rng,
): Procedure<Values> {
  const genes = Object.entries(ranges).map(([name, range]) => [name, real(...range)]);
  const kind = kindOf<Values>(object(Object.fromEntries(genes)) as never, 'fit');
  const { features, rowOf } = encodingOf(kind);
  const kernel = kernelOf(features, new Map());
  const learning = startLearning(kernel);
  const tried: { params: Values; distance: number }[] = [];

  function fitted(): Process {
    const known = tried.map(({ distance }) => distance).filter(Number.isFinite);
    const [unit, worst] = [mean(known) || 1, Math.max(0, ...known)];
    const observations = tried.map(({ params, distance }) => {
      const reading = { latent: (2 * Math.min(distance, worst)) / unit, variance: SEARCH.noise };
      return { row: rowOf(params), likelihood: normal(reading), reading };
    });
    return fitProcess(kernel, learning, observations, { steps: FIRST_STEPS, noiseVariance: 4 });
  }

  /** So many standard `errors` below its estimate. */
  function lowest(errors: number): Values {
    const process = fitted();
    const [{ params: best }] = highest(tried, 1, ({ params }) => -process.latentAt(rowOf(params)));
    const others = Array.from({ length: SEARCH.candidates }, (_, i) =>
      i % 2 ? kind.sample(rng) : mutateTraits(kind, best, rng),
    );
    return highest([best, ...others], 1, (params) => {
      const { latent, variance } = process.predict(rowOf(params));
      return errors * Math.sqrt(variance) - latent;
    })[0];
  }

  while (tried.length < tries) {
    const params = tried.length < Math.max(3, SEARCH.random * tries) ? kind.sample(rng) : lowest(1);
    tried.push({ params, distance: yield* distanceAt(params) });
  }
  return lowest(0);
}
