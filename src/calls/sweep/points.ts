// Sums up each point of a sweep across its seeds.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { ALPHA, type Estimate } from '../../estimates/estimate.ts';
import { student } from '../../numeric/intervals.ts';
import { mean, square, sum } from '../../numeric/math.ts';
import { ANY_KEY } from '../../problem/keys.ts';
import { rounded, type GoalInfo } from '../report.ts';
import type { SweepPoint, SweepReport } from './report.ts';
import type { RunSummary } from './run.ts';

const CURVE_ROWS = 100;

function varianceOf(values: readonly number[]): number {
  const centre = mean(values);
  return values.every((value) => value === values[0])
    ? 0
    : sum(values.map((value) => square(value - centre))) / (values.length - 1);
}

/** Student's interval. Runs that lack the value are left out. */
function acrossSeeds(all: readonly number[]): Estimate {
  const values = all.filter(Number.isFinite);
  const variance = varianceOf(values);
  const centre = variance === 0 ? (values[0] ?? NaN) : mean(values);
  const [low, high] = student(centre, Math.sqrt(variance), values.length, ALPHA);
  return { mean: centre, low, high, trials: values.length };
}

export function metricsOf(runs: readonly Pick<RunSummary, 'best'>[]): Record<string, Estimate> {
  const byRun = runs.map(({ best }) => new Map(Object.entries(best.metrics)));
  const names = new Set(byRun.flatMap((metrics) => [...metrics.keys()]));
  return Object.fromEntries(
    [...names].map((name) => [name, acrossSeeds(byRun.map((metrics) => metrics.get(name)?.mean ?? NaN))]),
  );
}

export const meansOf = ({ metrics }: { metrics: Record<string, Estimate> }): Record<string, number> =>
  Object.fromEntries(Object.entries(metrics).map(([name, { mean }]) => [name, mean]));

/** A run that stopped early keeps its last scores. */
export function curveOf(runs: readonly RunSummary[]): { generation: number; best: Estimate; mean: Estimate }[] {
  const at = (scores: readonly number[], generation: number): number => scores[Math.min(generation, scores.length - 1)];
  return Array.from({ length: Math.max(...runs.map((run) => run.bests.length)) }, (_, generation) => ({
    generation,
    best: acrossSeeds(runs.map((run) => at(run.bests, generation))),
    mean: acrossSeeds(runs.map((run) => at(run.means, generation))),
  }));
}

export function pointOf(
  at: unknown[],
  goals: GoalInfo[],
  firstSeed: number,
  runs: readonly RunSummary[],
  sign: number,
): SweepPoint {
  const curve = curveOf(runs);
  const bestRun = runs.reduce((a, b) => (sign * b.standing > sign * a.standing ? b : a));
  const stride = Math.ceil(curve.length / CURVE_ROWS);
  return {
    at,
    goals,
    standing: acrossSeeds(runs.map((run) => run.standing)),
    metrics: metricsOf(runs),
    achieved: goals.map((_, a) => acrossSeeds(runs.map((run) => run.achieved[a]))),
    curve: curve
      .filter(({ generation }) => generation % stride === 0 || generation === curve.length - 1)
      .map(({ generation, best }) => [generation, rounded(best.mean), rounded(best.low), rounded(best.high)]),
    runs: runs.map(({ standing, best, trials, digest }, i) => ({
      seed: firstSeed + i,
      standing,
      verdict: best.verdict,
      trials,
      digest,
    })),
    // A duel's or a wave's field is a whole population, so only that of the best run is kept.
    confirmations: runs.flatMap(({ field, best }, i) =>
      field && (field.genomes.length === 1 || runs[i] === bestRun)
        ? { seed: firstSeed + i, ...field, means: meansOf(best) }
        : [],
    ),
    winner: bestRun.best.genome,
  };
}

export function reportedIn(runs: readonly RunSummary[], goals: readonly GoalInfo[]): Pick<SweepReport, 'reported'> {
  const shares = [...new Set(goals.map(({ metric }) => metric))].flatMap((metric) => {
    const shareOf = ({ metrics, played }: AnyCandidate): number =>
      played ? (metrics[metric]?.trials ?? 0) / played.all : 1;
    const share = rounded(mean(runs.map(({ best }) => shareOf(best))), 2);
    return share < 1 && !metric.endsWith(ANY_KEY) ? [[metric, share] as const] : [];
  });
  return shares.length > 0 ? { reported: Object.fromEntries(shares) } : {};
}
