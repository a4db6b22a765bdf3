// What the trials so far say of any genome: one fitted model for each goal.
import { usualShape, type Place, type Shape } from '../../../model/covariance.ts';
import type { Features } from '../../../model/features.ts';
import type { Posterior, Response } from '../../../model/response.ts';
import { fitSurrogate, type Evidence, type Surrogate } from '../../../model/surrogate.ts';
import { mean, sum } from '../../../numeric/math.ts';
import { isBand, widthOf, type Aim } from '../../../problem/aims.ts';
import { momentsOf, MOST_FAILURES, type Moments } from '../../../trials/tally.ts';
import { innerBand, signOf } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import type { Point } from './points.ts';
import { scaleOf, SHARE_SCALE, type Scale } from './scales.ts';

export interface Prediction<G> {
  /** By aim. Once a trial has failed, one more follows: the share of failures, which is to stay low. */
  responses: Response[];
  scales: Scale[];
  /** By response, the share of trials that show it. */
  given: number[];
  /** It leaves out the game's stairs. */
  isSmooth: boolean;
  posteriorsOf(genome: G): Posterior[];
  /** The latent values without the game's stairs. */
  trendOf(genome: G): number[];
}

// Large, but finite.
const OPEN = 1e30;

const FEW_FAILURES: Response = {
  isShare: true,
  weight: 1,
  pull: 0,
  low: -OPEN,
  high: SHARE_SCALE.latentOf(MOST_FAILURES / 2),
  unit: 0.5,
  noise: SHARE_SCALE.noise,
};

function responseOf<G>(setup: Setup<G>, aim: Aim, scale: Scale, given: number): Response {
  const { isShare, noise, noiseAt, latentOf, valueOf } = scale;
  if (!isBand(aim)) return { isShare, weight: 0, pull: signOf(aim), low: -OPEN, high: OPEN, unit: 1, noise };
  const room = Math.min(aim.high - aim.low, widthOf(aim)) / 40;
  const [low, high] = innerBand(setup, aim, () => ({ isShare, given, noiseAt }));
  const [from, to] =
    aim.kind === 'target' ? [low, high] : [Math.max(low, aim.low + room), Math.min(high, aim.high - room)];
  const [isOpenBelow, isOpenAbove] = [aim.low <= valueOf(-OPEN), aim.high >= valueOf(OPEN)];
  const isPoint = aim.kind === 'target' || from >= to;
  const margins = [
    ...(isOpenBelow ? [] : [latentOf(from) - latentOf(Math.min(aim.low, from - widthOf(aim) / 40))]),
    ...(isOpenAbove ? [] : [latentOf(Math.max(aim.high, to + widthOf(aim) / 40)) - latentOf(to)]),
  ];
  return {
    isShare,
    weight: aim.weight,
    pull: 0,
    low: isOpenBelow && !isPoint ? -OPEN : latentOf(from),
    high: isOpenAbove && !isPoint ? OPEN : latentOf(to),
    unit: Math.min(100, mean(margins) || 1),
    noise,
  };
}

/** Fits the points. It renews their stand-ins and `shapes`, which are both by fit. */
export function predictionOf<G>(
  setup: Setup<G>,
  features: Features<G>,
  points: readonly Point<G>[],
  shapes: Shape[],
  isSmooth: boolean,
): Prediction<G> {
  const { aims, cases } = setup;
  const trials = sum(points.map(({ tally }) => tally.trials));

  /** `shared` is the model of all cases together. */
  function fit(index: number, scale: Scale, seen: readonly (Moments | null)[], shared?: Surrogate): Surrogate {
    const used: Point<G>[] = [];
    const evidence = points.flatMap((point, i): Evidence[] => {
      const own = seen[i] && scale.evidenceOf(seen[i]);
      if (!own) return [];
      used.push(point);
      const place = { at: point.at, isEarlier: point.isEarlier };
      return [{ ...place, shared: shared?.trend(place), reading: point.readings[index], ...own }];
    });
    const usual = usualShape(features.spacings, {
      isCase: shared !== undefined,
      hasChanged: setup.earlier?.hasOtherParams === true,
    });
    const [surrogate, shape] = fitSurrogate(evidence, shapes[index] ?? usual, usual);
    shapes[index] = shape;
    if (scale.isShare) used.forEach((point, i) => (point.readings[index] = evidence[i].reading));
    return surrogate;
  }

  // A design that is hard for one kind of player is mostly hard for all, so each case builds on a fit of all together.
  const together = new Map<number, Surrogate>();
  function sharedFor({ column, case: own }: Aim, { isShare }: Scale): Surrogate | undefined {
    if (own === undefined || !isShare || cases.length < 2) return undefined;
    if (!together.has(column)) {
      const seen = points.map(({ tally }) => momentsOf(tally, { column }));
      if (seen.some((moments) => moments && (moments.min < 0 || moments.max > 1))) return undefined;
      together.set(column, fit(aims.length + 1 + column, SHARE_SCALE, seen));
    }
    return together.get(column);
  }

  const models = aims.map((aim, a) => {
    const seen = points.map(({ tally }) => momentsOf(tally, aim));
    const measured = seen.filter((moments) => moments !== null);
    const scale = scaleOf(aim, measured);
    const given = Math.max(1, sum(measured.map(({ n }) => n))) / trials;
    const shared = sharedFor(aim, scale);
    return { scale, given, shared, response: responseOf(setup, aim, scale, given), own: fit(a, scale, seen, shared) };
  });
  if (points.some(({ tally }) => tally.failed > 0)) {
    const seen = points.map(({ tally }) => ({ n: tally.trials, sum: tally.failed }) as Moments);
    const own = fit(aims.length, SHARE_SCALE, seen);
    models.push({ scale: SHARE_SCALE, given: 1, shared: undefined, response: FEW_FAILURES, own });
  }

  function posteriorsAt(place: Place): Posterior[] {
    const common = new Map([...together.values()].map((shared) => [shared, shared.predict(place, isSmooth)]));
    const trends = new Map([...together.values()].map((shared) => [shared, shared.trend(place)]));
    return models.map(({ own, shared }) => {
      if (!shared) return own.predict(place, isSmooth);
      const { latent, variance } = own.predict({ ...place, shared: trends.get(shared) }, isSmooth);
      return { latent, variance: variance + common.get(shared)!.variance / 2 };
    });
  }

  return {
    responses: models.map(({ response }) => response),
    scales: models.map(({ scale }) => scale),
    given: models.map(({ given }) => given),
    isSmooth,
    posteriorsOf: (genome) => posteriorsAt({ at: features.of(genome) }),
    trendOf(genome) {
      const place = { at: features.of(genome) };
      const trends = new Map([...together.values()].map((shared) => [shared, shared.trend(place)]));
      return models.map(({ own, shared }) => own.trend(shared ? { ...place, shared: trends.get(shared) } : place));
    },
  };
}
