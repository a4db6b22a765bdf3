// Finds the params at which the simulator comes nearest to the players, before any correction. It models each row's
// figure as a function of the params. After some random tries, it plays those params that the model puts nearest.
//
// Source: least squares on an emulator, which keeps the params apart from the correction (Tuo and Wu 2015).
import { kindOf } from '../../genome/define.ts';
import { real } from '../../genome/kinds/number.ts';
import { object } from '../../genome/kinds/object.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { encodingOf } from '../../model/encoding.ts';
import { fitProcess, startLearning } from '../../model/gaussian-process.ts';
import { kernelOf, type Kernel } from '../../model/kernel.ts';
import { normal, roughly } from '../../model/likelihoods.ts';
import { clamp, mean, square, sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { momentsOf, type Tally } from '../../trials/tally.ts';
import { FIRST_STEPS } from '../model/game-model.ts';
import { scaleOf } from '../model/scales.ts';
import type { Row } from './evidence.ts';

export type Ranges = Record<string, readonly [number, number]>;
type Values = Record<string, number>;

interface Try {
  params: Values;
  /** The params, as the model sees them. */
  row: Float64Array;
  /** By row of the data. */
  tallies: Tally[];
}

/** The share of the tries that are random, and the moves of each search of the model. */
const SEARCH = { random: 0.4, moves: 200 };

/** For one metric: gives the mean square of the rows' expected misses, in units of the players' own spread. */
function distanceFor<G>(
  kernel: Kernel,
  aim: Aim,
  rows: readonly Row<G>[],
  all: readonly Try[],
  isExact: boolean,
): (row: Float64Array) => number {
  const seen = rows
    .flatMap(({ observed }, at) => (observed.has(aim.metric) ? { at, value: observed.get(aim.metric)!.mean } : []))
    .sort((a, b) => a.value - b.value);
  const given = all.flatMap(({ tallies }) => tallies.flatMap((tally) => momentsOf(tally, aim) ?? []));
  const scale = scaleOf({ ...aim, kind: 'minimize' }, given, isExact);
  const likelihoodOf = ({ tallies }: Try, at: number): ReturnType<typeof scale.likelihoodOf> => {
    const moments = momentsOf(tallies[at], aim);
    return moments ? scale.likelihoodOf(moments) : undefined;
  };
  // The middle row has a process fitted, and the others borrow it.
  const middle = seen[seen.length >> 1].at;
  const tries = all.filter((one) => likelihoodOf(one, middle));
  const observations = tries.map((one) => {
    const likelihood = likelihoodOf(one, middle)!;
    return { row: one.row, likelihood, reading: roughly(likelihood) };
  });
  const leader = fitProcess(kernel, startLearning(kernel), observations, {
    steps: 2 * FIRST_STEPS,
    noiseVariance: scale.unsureness,
  });
  const processes = seen.map(({ at }) =>
    leader.alike(tries.map((one, i) => likelihoodOf(one, at) ?? normal(observations[i].reading))),
  );
  const centre = mean(seen.map(({ value }) => value));
  const spread = mean(seen.map(({ value }) => square(value - centre)));
  if (tries.length === 0 || spread === 0) return () => 0;
  return (row) => mean(seen.map(({ value }, i) => square(scale.valueOf(processes[i].latentAt(row)) - value))) / spread;
}

/** `play` plays every row with some params, and is asked so many `tries`. The first is with the problem's own. */
export function* fitParams<G>(
  {
    resolved: { params: given, aims, deterministic },
    rows,
    fit,
  }: { resolved: ResolvedProblem<G>; rows: readonly Row<G>[]; fit: Ranges },
  tries: number,
  play: (params: Values) => Procedure<Tally[]>,
  rng: Rng,
): Procedure<Values> {
  const ranges = Object.entries(fit);
  const kind = kindOf<Values>(object(Object.fromEntries(ranges.map(([name, range]) => [name, real(...range)]))), 'fit');
  const { features, rowOf } = encodingOf(kind);
  const kernel = kernelOf(features, new Map());
  const tried: Try[] = [];

  function nearest(): Values {
    const distances = aims.map((aim) => distanceFor(kernel, aim, rows, tried, deterministic));
    let best = { params: tried[0].params, distance: Infinity };
    function offer(params: Values): void {
      const row = rowOf(params);
      const distance = sum(distances.map((of) => of(row)));
      if (distance < best.distance) best = { params, distance };
    }
    for (const { params } of tried) offer(params);
    for (let move = 0; move < SEARCH.moves; move++) offer(mutateTraits(kind, best.params, rng));
    return best.params;
  }

  const first = Object.fromEntries(ranges.map(([name, range]) => [name, clamp(Reflect.get(given, name), ...range)]));
  while (tried.length < tries) {
    const params =
      tried.length === 0 ? first : tried.length < Math.max(3, SEARCH.random * tries) ? kind.sample(rng) : nearest();
    tried.push({ params, row: rowOf(params), tallies: yield* play(params) });
  }
  return nearest();
}
