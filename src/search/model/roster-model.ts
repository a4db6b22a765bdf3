// The model of a roster, whose structure is known. A pair's log-odds are one unit's strength less the other's, plus a
// small part of the pair's own; and a stat moves strength much alike in all units. So a game of any pair tells of every
// stat, and a change to one unit leaves the other pairs as they were. The kernel then has so few features that the
// model is solved for their weights, however many the pairs.
//
// Source: Bradley and Terry (1952), with slopes that are partly pooled (Gelman and Hill 2007). The constants move the
// benchmark suites `eightUnits`, `twelveUnits` and `sixtyUnits`.

import type { Kind } from '../../genome/kind.ts';
import { inner } from '../../model/cholesky.ts';
import { encodingOf } from '../../model/encoding.ts';
import type { Prediction } from '../../model/gaussian-process.ts';
import { fitLinked, type Fitted, type Link } from '../../model/linked-regressions.ts';
import { logistic, logit, mean, square } from '../../numeric/math.ts';
import type { Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { momentsOf, MOST_FAILURES, trialsIn } from '../../trials/tally.ts';
import { FEW_FAILURES, POINTS, type Fit, type GameModel, type Point } from './game-model.ts';
import { SHARE_SCALE } from './scales.ts';

/** The games of one pair with the same stats. */
interface Reading {
  row: Float64Array;
  wins: number;
  n: number;
  /** The variance by which the game of an earlier call may differ. */
  otherness: number;
}

/** The prior variance of a stat's slope over its whole range. */
const STEEP = 36;
/** A unit's slope, and a pair's, may differ from the usual one by so much, and by this share of its size. */
const DEVIATION = { unit: [0.2, 0.3], pair: [0.1, 0.12] };
/** The share of an effect by which the model may be wrong. */
const MISFIT = 0.08;
/** The log-odds of what is as good as certain. */
const SURELY = 6;
const OTHERNESS = { sameParams: 0.005, otherParams: 1 };

/** A unit's features: how far each of its stats lies from the sheet's, and the square of that. */
function featuresOfUnit(kind: Kind<object>, shipped: object): { names: string[]; of(stats: object): number[] } {
  const { features, rowOf } = encodingOf(kind, { hasLabels: false });
  const [origin, known] = [rowOf(shipped), new Map<string, number[]>()];
  const movesOf = (stats: object): number[] =>
    [...rowOf(stats)].flatMap((x, i) => [x - origin[i], square(x - origin[i])]);
  return {
    names: features.flatMap(({ name }) => [name, `${name}²`]),
    of(stats) {
      const key = JSON.stringify(stats);
      return known.get(key) ?? known.set(key, movesOf(stats)).get(key)!;
    },
  };
}

/** A reading counts for less, and a prediction is less sure, the further it lies from the `centre`. */
function misfitOf(row: Float64Array, centre: Float64Array, weights: Float64Array): number {
  let distance = 0;
  for (let j = 1; j < row.length; j++) distance += (square(weights[j]) + 0.02) * square(row[j] - centre[j]);
  return square(MISFIT) * (distance + square(distance) / 4);
}

export function rosterModelOf<G>(resolved: ResolvedProblem<G>, earlier?: Earlier<G>): GameModel<G> {
  const [{ kind, aims, spec }, { names, pairs }] = [resolved, resolved.roster!];
  const units: ReturnType<typeof featuresOfUnit>[] = [];
  kind.map!(spec.baseline!, (own, stats, name) => {
    units[names.indexOf(name as string)] = featuresOfUnit(own as unknown as Kind<object>, stats as object);
    return stats;
  });
  const featuresOf = (genome: G): number[][] =>
    units.map((unit, i) => unit.of((genome as Record<string, object>)[names[i]]));
  function rowOf(all: number[][], [a, b]: readonly number[]): Float64Array {
    const row = new Float64Array(1 + all[a].length + all[b].length).fill(1);
    row.set(all[a], 1);
    row.set(all[b], 1 + all[a].length);
    return row;
  }

  const shared: { name: string; isOwn: boolean }[] = [];
  const places = new Map<string, number>();
  function placeOf(name: string, unit?: number): number {
    const key = `${unit} ${name}`;
    return places.get(key) ?? places.set(key, shared.push({ name, isOwn: unit !== undefined }) - 1).get(key)!;
  }
  const linksOf = (unit: number, sign: number): Link[][] =>
    units[unit].names.map((name) => [
      [placeOf(name), sign],
      [placeOf(name, unit), sign],
    ]);
  const links = pairs.map(([a, b]): Link[][] => [
    [
      [placeOf('', a), 1],
      [placeOf('', b), -1],
    ],
    ...linksOf(a, 1),
    ...linksOf(b, -1),
  ]);

  const room = POINTS.most;
  const points: Point<G>[] = [];
  const readings = pairs.map(() => new Map<string, Reading>());
  /** The stats of pairs whose trials failed too often. A genome that has any such pair is ruled out. */
  const failing: number[][][] = [];
  function add({ genome, tally }: Tried<G>, otherness: number, mayBeTried: boolean): void {
    points.push({ genome, tally, mayBeTried });
    const all = featuresOf(genome);
    const keys = all.map((own) => own.join());
    pairs.forEach((pair, at) => {
      const [moments, key] = [
        momentsOf(tally, { column: 0, case: at }),
        `${keys[pair[0]]} ${keys[pair[1]]} ${otherness}`,
      ];
      const played = trialsIn(tally, { column: 0, case: at }, pairs.length);
      if (tally.failed > 0 && played - (moments?.n ?? 0) > Math.max(1, MOST_FAILURES * played))
        failing.push(pair.map((unit) => all[unit]));
      if (!moments) return;
      const reading =
        readings[at].get(key) ?? readings[at].set(key, { row: rowOf(all, pair), wins: 0, n: 0, otherness }).get(key)!;
      reading.wins += moments.sum;
      reading.n += moments.n;
    });
  }
  for (const tried of earlier?.tried ?? [])
    add(tried, OTHERNESS[earlier!.hasOtherParams ? 'otherParams' : 'sameParams'], tried.mayBeTried);

  let fitted: Fitted[] | undefined;
  /** One step of iteratively reweighted least squares. */
  function refit(centres: readonly Float64Array[]): void {
    const slopes = new Map(shared.map(({ name }): [string, number[]] => [name, []]));
    fitted?.forEach(({ weights }, at) =>
      links[at].forEach(([[place]], j) => slopes.get(shared[place].name)!.push(Math.abs(weights[j]))),
    );
    const sizes = new Map([...slopes].map(([name, all]) => [name, fitted ? mean(all) : 3]));
    // A square is taken to be as large as its slope is.
    const deviationOf = (name: string, [least, share]: number[]): number =>
      square(least + share * sizes.get(name.replace(/²$/, ''))!);
    const regressions = readings.map((own, at) => {
      const weights = fitted?.[at].weights ?? new Float64Array(links[at].length);
      const all = [...own.values()].map(({ row, wins, n, otherness }) => {
        const latent = inner(row, weights);
        const share = logistic(latent);
        const [slope, gap] = [Math.max(share * (1 - share), 0.002), wins / n - share];
        const variance = 1 / (n * slope) + misfitOf(row, centres[at], weights) + otherness;
        return { row, target: latent + gap / Math.max(slope, Math.abs(gap) / 3), precision: 1 / variance };
      });
      const priors = links[at].map(([[place]], j) => (j === 0 ? 1 : deviationOf(shared[place].name, DEVIATION.pair)));
      return { readings: all, priors, links: links[at] };
    });
    const priors = shared.map(({ name, isOwn }) =>
      name === '' ? 1 : isOwn || name.endsWith('²') ? deviationOf(name, DEVIATION.unit) : STEEP,
    );
    fitted = fitLinked(regressions, priors);
  }

  function fit(steps: number, centre = spec.baseline!): Fit<G> {
    const centres = pairs.map((pair) => rowOf(featuresOf(centre), pair));
    for (let step = 0; step <= steps; step++) refit(centres);
    const own = fitted!;
    // Most genomes share most pairs with the last one.
    let last: number[][] = [];
    const [latents, shares, variances, misfits] = [0, 1, 2, 3].map(() => new Float64Array(pairs.length));
    const posteriors: Prediction[] = [];
    function posteriorOf({ sides, case: at, flipped }: Aim): Prediction {
      let [latent, variance] = [(flipped ? -1 : 1) * latents[at ?? 0], variances[at ?? 0] + misfits[at ?? 0]];
      if (sides) {
        let share = (variance = 0);
        for (const { case: pair, flipped: isSecond } of sides) {
          share += (isSecond ? 1 - shares[pair] : shares[pair]) / sides.length;
          // A unit's misfits are much the same against all its opponents, while their luck evens out.
          variance +=
            (square(4 * shares[pair] * (1 - shares[pair])) * (variances[pair] / sides.length + misfits[pair])) /
            sides.length;
        }
        latent = logit(0.5 + 0.999999 * (share - 0.5));
      }
      return { latent, variance, left: () => variance };
    }
    function posteriorsOf(genome: G): Prediction[] {
      const all = featuresOf(genome);
      const isNew = all.map((one, unit) => one !== last[unit]);
      last = all;
      for (let at = 0; at < pairs.length; at++) {
        if (!isNew[pairs[at][0]] && !isNew[pairs[at][1]]) continue;
        const [row, { weights, varianceAt }] = [rowOf(all, pairs[at]), own[at]];
        shares[at] = logistic((latents[at] = inner(row, weights)));
        variances[at] = varianceAt(row);
        misfits[at] = misfitOf(row, centres[at], weights);
      }
      aims.forEach((aim, at) => {
        if (aim.sides || isNew[aim.unit!] || isNew[aim.against!]) posteriors[at] = posteriorOf(aim);
      });
      if (failing.length === 0) return [...posteriors];
      const isFailing = failing.some((stats) => stats.every((own) => all.includes(own)));
      return [...posteriors, { latent: isFailing ? SURELY : -SURELY, variance: 0, left: () => 0 }];
    }
    return {
      responses: [...aims, ...(failing.length > 0 ? [FEW_FAILURES] : [])].map((aim) => ({
        aim,
        scale: SHARE_SCALE,
        given: 1,
      })),
      predict: (genome) => ({ genome, posteriors: posteriorsOf(genome) }),
      latentsOf: (genome) => posteriorsOf(genome).map(({ latent }) => latent),
      difference(at, a, b) {
        const [mine, theirs] = [posteriorsOf(a)[at], posteriorsOf(b)[at]];
        return { latent: mine.latent - theirs.latent, variance: mine.variance + theirs.variance };
      },
      plan() {},
    };
  }

  return {
    points,
    add: (tried) => tried.forEach((one) => add(one, 0, true)),
    // The points only serve the optimizer as starts. Every reading stays.
    limit: () => void points.splice(0, points.length - room),
    fit,
  };
}
