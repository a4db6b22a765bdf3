// The model of a game: a Gaussian process for each goal's statistic, fitted to the trials of every genome so far. Where
// trials fail or leave a metric out, it also learns where they do.

import cbrt from '@stdlib/math-base-special-cbrt';
import { sameJson } from '../../input/json.ts';
import { encodingOf } from '../../model/encoding.ts';
import {
  fitProcess,
  startLearning,
  type Observation,
  type Prediction,
  type Predictor,
  type Process,
} from '../../model/gaussian-process.ts';
import { around, kernelOf } from '../../model/kernel.ts';
import { normal, UNKNOWN, type Posterior } from '../../model/likelihoods.ts';
import { clamp, sum } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import { casesIn, type Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { joinTallies, MOST_FAILURES, soughtMomentsOf, trialsIn, type Moments, type Tally } from '../../trials/tally.ts';
import { leadersOf, processesFor } from './leaders.ts';
import { scaleOf, type Scale } from './scales.ts';

/** All the trials of one genome. */
export interface Point<G> extends Tried<G> {
  /** False for one of an earlier call that this problem's ranges or constraints rule out. */
  mayBeTried: boolean;
}

/** A genome with what the model expects of it, by response. */
export interface Predicted<G> {
  genome: G;
  posteriors: Prediction[];
}

/** One statistic, as it was last fitted. */
export interface Response {
  aim: Aim;
  scale: Scale;
  /** The share of its cases' trials that give it a value. */
  given: number;
}

export interface Fit<G> {
  /** One for each of the problem's aims, and then those that keep a search away from failing trials. */
  responses: Response[];
  predict(genome: G): Predicted<G>;
  /** Notes that it will be played for so many trials in each case. */
  plan(predicted: Predicted<G>, trials: number): void;
  latentsOf(genome: G): number[];
  /** A response's latent value at `a`, less that at `b`. */
  difference(at: number, a: G, b: G): Posterior;
}

interface Fitted extends Response {
  process: Predictor;
  /** Unless it has borrowed its process. */
  fitted?: { process: Process; readings: Map<Tally, Observation> };
}

/** Whether trials scatter about as much on both. */
const isLike = (a: Scale, b: Scale): boolean =>
  a.isShare === b.isShare && a.variance <= 4 * b.variance && b.variance <= 4 * a.variance;

export interface GameModel<G> {
  points: Point<G>[];
  add(tried: readonly Tried<G>[]): void;
  /**
   * Drops points with few trials until the rest fit its room, or so many `times` that. It spares the `kept` and the
   * baseline.
   */
  limit(kept: ReadonlySet<G>, times?: number): void;
  /** `steps` are those of learning the kernel's parameters. */
  fit(steps: number, centre?: G): Fit<G>;
}

/** A trait of its own tells an earlier call's trials from this one's, since the game may have changed. */
const EARLIER = { trait: '\0earlier', sameParams: around(0.004, 10), otherParams: around(0.3, 6) };

/** A fit's time grows with the cube of its points, so with more than a few goals it has fewer. */
export const POINTS = { most: 232, least: 64, goals: 3 };
export const roomFor = (aims: readonly Aim[]): number =>
  Math.round(clamp(POINTS.most * cbrt(POINTS.goals / processesFor(aims)), POINTS.least, POINTS.most));
/** This share of the room goes to the oldest points, which are those that cover the ranges. */
const OLDEST = 0.25;
/** The steps of learning that a first fit takes. Each later one goes on from there. */
export const FIRST_STEPS = 5;

const shareOf = (count: number, n: number): Moments => ({ n, sum: count, m2: 0, min: 0, max: 1, binary: true });
const atMost = (high: number): Aim => ({
  metric: '',
  column: -1,
  kind: 'between',
  of: 'mean',
  weight: 1,
  low: -Infinity,
  high,
});

export const FEW_FAILURES = atMost(MOST_FAILURES);

export function gameModelOf<G>(resolved: ResolvedProblem<G>, earlier?: Earlier<G>): GameModel<G> {
  const { aims, kind, spec, deterministic } = resolved;
  const encoding = encodingOf(kind);
  const features = [
    ...encoding.features,
    ...(earlier ? [{ name: '', trait: EARLIER.trait, isLabel: true, isWhole: false }] : []),
  ];
  function rowOf(genome: G, isEarlier = false): Float64Array {
    const row = new Float64Array(features.length).fill(Number(isEarlier));
    row.set(encoding.rowOf(genome));
    return row;
  }

  const kernel = kernelOf(
    features,
    new Map([[EARLIER.trait, EARLIER[earlier?.hasOtherParams ? 'otherParams' : 'sameParams']]]),
  );
  const room = roomFor(aims);
  const points: (Point<G> & { row: Float64Array })[] = [];
  const byRow = new Map<string, Point<G>>();
  function add({ genome, tally }: Tried<G>, isEarlier: boolean, mayBeTried: boolean): void {
    const row = rowOf(genome, isEarlier);
    const twin = byRow.get(row.join());
    if (twin) twin.tally = joinTallies(twin.tally, tally);
    else byRow.set(row.join(), points[points.push({ genome, tally, row, mayBeTried }) - 1]);
  }
  for (const tried of earlier?.tried ?? []) add(tried, true, tried.mayBeTried);

  /** `isNeeded` says whether any trial so far calls for it. */
  function learnerOf(aim: Aim, read: (tally: Tally) => Moments | null, isNeeded?: (tally: Tally) => boolean) {
    const learning = startLearning(kernel);
    let last: { scale: Scale; process: Process; readings: Map<Tally, Observation> } | undefined;

    return (steps: number, leader?: Fitted): Fitted[] => {
      if (isNeeded && !points.some(({ tally }) => isNeeded(tally))) return [];
      const seen = points.flatMap((point) => {
        const moments = read(point.tally);
        return moments ? { ...point, moments } : [];
      });
      const scale = scaleOf(
        aim,
        seen.map(({ moments }) => moments),
        deterministic && aim.column >= 0,
      );
      const values = sum(seen.map(({ moments }) => moments.count ?? moments.n));
      const given = Math.max(1, values) / sum(points.map(({ tally }) => trialsIn(tally, aim, resolved.cases.length)));
      if (leader?.fitted && isLike(scale, leader.scale) && seen.length <= 1.2 * leader.fitted.readings.size) {
        const likelihoods = [...leader.fitted.readings].map(([tally, { reading }]) => {
          const moments = read(tally);
          return (moments && scale.likelihoodOf(moments)) ?? normal(reading);
        });
        return [{ aim, scale, given, process: leader.fitted.process.alike(likelihoods) }];
      }
      const readings = new Map<Tally, Observation>();
      const observations = seen.flatMap(({ row, tally, moments }) => {
        const likelihood = scale.likelihoodOf(moments);
        if (!likelihood) return [];
        // Only the scale of a share stays the same from fit to fit.
        const known = scale === last?.scale ? last : undefined;
        const reading = known?.readings.get(tally)?.reading ?? likelihood(known?.process.predict(row) ?? UNKNOWN);
        return readings.set(tally, { row, likelihood, reading }).get(tally)!;
      });
      const process = fitProcess(kernel, learning, observations, { steps, noiseVariance: scale.unsureness });
      last = { scale, process, readings };
      return [{ aim, scale, given, process, fitted: last }];
    };
  }

  const isBlank = (tally: Tally): boolean => aims.some((aim) => !soughtMomentsOf(tally, aim));
  const leaders = leadersOf(aims);
  const learners = [
    ...aims.map((aim) => learnerOf(aim, (tally) => soughtMomentsOf(tally, aim))),
    learnerOf(
      FEW_FAILURES,
      ({ failed, trials }) => shareOf(failed, trials),
      ({ failed }) => failed > 0,
    ),
    learnerOf(
      atMost(0.9),
      (tally) => shareOf(Number(isBlank(tally)), 1),
      (tally) => !tally.played && tally.failed === 0 && isBlank(tally),
    ),
  ];

  return {
    points,
    add: (tried) => tried.forEach((one) => add(one, false, true)),
    limit(kept, times = 1) {
      const worth = ({ genome, tally }: Point<G>): number =>
        kept.has(genome) || sameJson(genome, spec.baseline) ? Number.MAX_VALUE : tally.trials;
      const staying = new Set(highest(points.toReversed(), Math.round((1 - OLDEST) * times * room), worth));
      for (const point of points) if (staying.size < times * room) staying.add(point);
      for (const point of points) if (!staying.has(point)) byRow.delete(point.row.join());
      points.splice(0, points.length, ...points.filter((point) => staying.has(point)));
    },
    fit(steps) {
      const led = new Map([...new Set(leaders)].map((at) => [at, learners[at](steps)]));
      const responses = learners.flatMap((learner, at) => led.get(at) ?? learner(steps, led.get(leaders[at])?.[0]));
      return {
        responses,
        predict(genome) {
          const row = rowOf(genome);
          const posteriors = responses.map(({ aim, scale, process }) => {
            const played = scale.variance === 0 && byRow.get(row.join());
            const moments = played && soughtMomentsOf(played.tally, aim);
            const exact = moments && scale.likelihoodOf(moments);
            return exact ? { ...exact(UNKNOWN), left: () => 0 } : process.predict(row);
          });
          return { genome, posteriors };
        },
        difference: (at, a, b) => responses[at].process.difference(rowOf(a), rowOf(b)),
        plan({ genome }, trials) {
          for (const { aim, process, scale, given } of responses)
            process.plan(rowOf(genome), scale.variance / (trials * casesIn(aim, resolved.cases.length) * given));
        },
        latentsOf(genome) {
          const row = rowOf(genome);
          return responses.map(({ process }) => process.latentAt(row));
        },
      };
    },
  };
}
