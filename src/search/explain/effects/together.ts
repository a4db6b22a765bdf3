// Effects on a short budget: each trial moves several numbers, and a regression tells their effects apart. Trials come
// in blocks that share a seed, and only differences within a block count.
//
// Source: errors that allow for the blocks and for leverage, after Bell and McCaffrey (2002).
import { Matrix } from 'ml-matrix';
import { sameJson } from '../../../input/json.ts';
import { choleskyOf } from '../../../model/cholesky.ts';
import { dot, mean, square, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import type { Change } from '../factors.ts';
import { seriesOf } from '../series.ts';
import { BLOCK, movesAlone, type ExplainSetup } from '../setup.ts';
import type { Treatment, Samples } from '../treatments.ts';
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

export function effectsTogether<G>({ resolved, moves }: ExplainSetup<G>, { centre, others }: Samples): Effects {
  const cases = resolved.cases.length;
  const blocks = centre.rounds.length;
  const sampleAt = (row: number): (typeof others)[0] | undefined =>
    row % BLOCK === 0 ? undefined : others[row - Math.floor(row / BLOCK) - 1];
  const rows = Array.from({ length: blocks * BLOCK }, (_, row) => sampleAt(row));
  const marks = moves.map(([factor, to]) =>
    rows.map((sample) => (sample?.change.some((one) => one[0] === factor && sameJson(one[1], to)) ? 1 : 0)),
  );
  const columns = marks.map(withinBlocks);
  const normal = columns.map((a, i) => columns.map((b, j) => dot(a, b) + (i === j ? RIDGE : 0)));
  // By move: how much each row counts in its effect.
  const weights = choleskyOf(normal).solve(new Matrix(columns)).to2DArray();
  const freedom = rows.map(
    (_, row) => 1 - (sum(weights.map((own, m) => own[row] * columns[m][row])) * BLOCK) / (BLOCK - 1),
  );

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
    const changes = weights.map((row) => dot(row, seen));
    const misfits = seen.map(
      (value, row) =>
        (value - sum(changes.map((change, m) => change * columns[m][row]))) / Math.sqrt(Math.max(0.01, freedom[row])),
    );
    return changes.map((change, m) => {
      const own = rows.filter((_, row) => marks[m][row]);
      const given = own.filter((sample) => seriesOf(sample!.valuesOf(reading.metric), cases, reading));
      if (given.length < 2 || own.filter((sample) => sample!.isUnsound).length > own.length / 2) return undefined;
      const trials = Math.round((series.count * own.length) / rows.length);
      const parts = Array.from({ length: blocks }, (_, block) =>
        square(dot(weights[m].slice(block * BLOCK, (block + 1) * BLOCK), misfits.subarray(block * BLOCK))),
      );
      const remainder = series.remainder * rows.length * dot(weights[m], weights[m]);
      const variance = sum(parts) + remainder + unseenVariance(reading, trials) / 2;
      return { change, variance, values: Math.min(given.length, blocks), skew: 0, trials };
    });
  };
}
