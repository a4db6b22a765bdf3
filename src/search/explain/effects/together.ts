// Effects on a short budget: each trial moves several numbers, and a regression tells their effects apart. Trials come
// in blocks that share a seed, and only differences within a block count.
//
// Source: errors that allow for the blocks and for leverage, after Bell and McCaffrey (2002).
import { inner, inverseFactorOf, inverseOf } from '../../../model/cholesky.ts';
import { mean, square, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import type { Change } from '../factors.ts';
import { seriesOf } from '../series.ts';
import { BLOCK, movesAlone, type ExplainSetup } from '../setup.ts';
import type { Treatment, Sample, Samples } from '../treatments.ts';
import { unseenVariance, type Effects } from './alone.ts';

/** The more that move at once, the more they change each other's effects. So a move gets no more trials than these. */
const ENOUGH_TRIALS = 85;
/** However short the budget, no more numbers than these move in the usual trial. */
const MOST_AT_ONCE = 8;

export function blockTreatments<G>({ factors, moves, plan, allows }: ExplainSetup<G>, rng: Rng): Treatment[] {
  const size = plan.move * (BLOCK - 1);
  const alone = moves.filter(([factor]) => movesAlone(factors[factor]));
  const each = Math.max(2, Math.floor(size / (moves.length + 1)));
  const mixed = Array.from({ length: size - each * alone.length }, (): Change => []);
  const times = Math.floor(
    Math.min(mixed.length / 3, ENOUGH_TRIALS, (MOST_AT_ONCE * mixed.length) / (moves.length - alone.length)),
  );
  factors.forEach((factor, i) => {
    const places = movesAlone(factor) ? [] : rng.shuffle(mixed);
    for (const move of places.length > 0 ? moves.filter(([own]) => own === i) : [])
      for (const change of places.splice(0, times)) change.push(move);
  });
  const rows = rng.shuffle([...mixed, ...alone.flatMap((move) => Array.from({ length: each }, () => [move]))]);
  for (const change of rows) while (!allows(change)) change.splice(rng.int(0, change.length - 1), 1);
  return Array.from({ length: plan.move }, (_, first) => ({
    role: 'block',
    changes: [[], ...rows.slice(first * (BLOCK - 1), (first + 1) * (BLOCK - 1))],
    first,
    rounds: 1,
  }));
}

/** Each value less the mean of its block. */
function withinBlocks(values: ArrayLike<number>): Float64Array {
  const result = Float64Array.from(values);
  for (let from = 0; from < result.length; from += BLOCK) {
    const centre = mean(result.subarray(from, from + BLOCK));
    for (let i = from; i < from + BLOCK; i++) result[i] -= centre;
  }
  return result;
}

/** Keeps the regression solvable where the rules have left a move no trials. */
const RIDGE = 1e-9;

/**
 * By move: how much each row counts in its effect. `marks` are each row's moves, which are few however many there are.
 */
function weightsOf(marks: readonly number[][], moves: number): Float64Array[] {
  const normal = Array.from({ length: moves }, (_, m) => new Float64Array(m + 1));
  const addPairs = (some: number[], weight: number): void => {
    for (const a of some) for (const b of some) if (b <= a) normal[a][b] += weight;
  };
  marks.forEach((own) => addPairs(own, 1));
  for (let from = 0; from < marks.length; from += BLOCK) addPairs(marks.slice(from, from + BLOCK).flat(), -1 / BLOCK);
  const inverse = inverseOf(inverseFactorOf(normal, new Array<number>(moves).fill(RIDGE)));
  return inverse.map((_, m) => {
    const line = Float64Array.from(inverse, (other, i) => (i > m ? other[m] : inverse[m][i]));
    return withinBlocks(marks.map((own) => own.reduce((all, one) => all + line[one], 0)));
  });
}

export function effectsTogether<G>({ resolved, moves }: ExplainSetup<G>, { centre, others }: Samples): Effects {
  const cases = resolved.cases.length;
  const blocks = centre.rounds.length;
  const sampleAt = (row: number): (typeof others)[0] | undefined =>
    row % BLOCK === 0 ? undefined : others[row - Math.floor(row / BLOCK) - 1];
  const rows = Array.from({ length: blocks * BLOCK }, (_, row) => sampleAt(row));
  const places = new Map(moves.map((move, m) => [JSON.stringify(move), m]));
  const marks = rows.map((sample) => sample?.change.map((one) => places.get(JSON.stringify(one))!) ?? []);
  const weights = weightsOf(marks, moves.length);
  const rowsOf = moves.map((): Sample[] => []);
  marks.forEach((own, row) => own.forEach((m) => rowsOf[m].push(rows[row]!)));
  /** By row: the sum of what `of` gives for each of its moves, less the mean of that in its block. */
  const fitted = (of: (m: number) => number): Float64Array => withinBlocks(marks.map((own) => sum(own.map(of))));
  const freedom = marks.map((_, row) => {
    const block = marks
      .slice(row - (row % BLOCK), row - (row % BLOCK) + BLOCK)
      .map((own) => sum(own.map((m) => weights[m][row])));
    return 1 - ((block[row % BLOCK] - mean(block)) * BLOCK) / (BLOCK - 1);
  });

  return (reading) => {
    const values = new Float64Array(rows.length * cases);
    const own = centre.valuesOf(reading.metric);
    rows.forEach((sample, row) => {
      const from = (row / BLOCK) * cases;
      values.set(sample ? sample.valuesOf(reading.metric) : own.subarray(from, from + cases), row * cases);
    });
    const series = seriesOf(values, cases, reading);
    if (!series) return moves.map(() => undefined);
    const seen = withinBlocks(series.influence);
    const changes = weights.map((row) => inner(row, seen));
    const misfits = fitted((m) => changes[m]).map(
      (value, row) => (seen[row] - value) / Math.sqrt(Math.max(0.01, freedom[row])),
    );
    return changes.map((change, m) => {
      const own = rowsOf[m];
      const given = own.filter((sample) => seriesOf(sample.valuesOf(reading.metric), cases, reading));
      if (given.length < 2 || own.filter((sample) => sample.isUnsound).length > own.length / 2) return undefined;
      const trials = Math.round((series.count * own.length) / rows.length);
      const parts = Array.from({ length: blocks }, (_, block) =>
        square(inner(weights[m].subarray(block * BLOCK, (block + 1) * BLOCK), misfits.subarray(block * BLOCK))),
      );
      const remainder = series.remainder * rows.length * inner(weights[m], weights[m]);
      const variance = sum(parts) + remainder + unseenVariance(reading, series, trials) / 2;
      return { change, variance, values: Math.min(given.length, blocks), skew: 0, trials };
    });
  };
}
