// The cases that a hunt has in hand, and how near each seems to breaking a goal.
import { clamp, square } from '../../numeric/math.ts';
import { widthOf, type Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Metric } from '../../trials/ledger.ts';
import { momentsOf, noiseOf, statisticOf, type Tally } from '../../trials/tally.ts';
import { shareNoise } from '../score.ts';

export interface CandidateCase {
  input: unknown;
  /** The same for cases that differ only in the order of a list. */
  identity: string;
  tally: Tally;
  /** It was not drawn at random. */
  isGuided: boolean;
}

/** One end of a hunted band. Its figures are in `unit`s past that end, so a case above 0 breaks the goal. */
export interface Edge {
  aim: Aim;
  /** The aim's place among the hunted ones. */
  goal: number;
  /** 1 for the band's upper end, and -1 for its lower. */
  side: number;
  at: number;
  /** How much one trial of a random case varies. */
  unit: number;
  /** Where a random case stands. */
  random: number;
  /** The share of trials that give the metric. */
  given: number;
  /** The variance of one trial of a given case, and the variance among the cases. */
  noiseVariance: number;
  caseVariance: number;
}

/** Sums over the trials of single cases, for one hunted aim. */
export interface Scatter {
  squares: number;
  freedom: number;
}

/** Cases are taken to differ by at least this variance, which for a win ratio is some 7 points. */
const LEAST_CASE_VARIANCE = 0.02;

/** `random` is the tally of random cases. A share cannot pass 0 or 1, so such an end needs no hunt. */
export function edgesOf<G>(
  { aims, spec }: ResolvedProblem<G>,
  metrics: readonly Metric[],
  random: Tally,
  scatters: readonly Scatter[],
): Edge[] {
  return aims
    .filter(({ isHunted }) => isHunted)
    .flatMap((aim, goal) => {
      const moments = momentsOf(random, aim);
      const isShare = aim.of === 'mean' && !metrics[aim.column].numeric;
      const ends = [1, -1]
        .map((side) => ({ side, at: side > 0 ? aim.high : aim.low }))
        .filter(({ at }) => isFinite(at));
      const passable = ends.filter(({ side, at }) => !isShare || (side > 0 ? at < 1 : at > 0));
      return (passable.length > 0 ? passable : ends).map(({ side, at }) => {
        const noise = isShare ? shareNoise(clamp(at, 0.02, 0.98)) : moments ? noiseOf(moments, aim.of) : 0;
        const unit = noise || widthOf(aim);
        const { squares, freedom } = scatters[goal];
        const isTold = !isShare && aim.of === 'mean';
        const noiseVariance = spec.deterministic
          ? 0
          : isTold
            ? clamp((squares / square(unit) + 1) / (freedom + 1), 1e-6, 1)
            : 1;
        return {
          ...{ aim, goal, side, at, unit, noiseVariance },
          random: moments ? (side * (statisticOf(moments, aim.of) - at)) / unit : 0,
          given: Math.max(1, moments?.n ?? 0) / random.trials,
          caseVariance: Math.max(LEAST_CASE_VARIANCE, 1 - noiseVariance),
        };
      });
    });
}

/** How far past the edge its trials lie, and how many values that rests on. With none, it stands with a random case. */
export function excessOf(edge: Edge, tally: Tally): { past: number; n: number } {
  const moments = momentsOf(tally, edge.aim);
  if (!moments) return { past: edge.random, n: 0 };
  return { past: (edge.side * (statisticOf(moments, edge.aim.of) - edge.at)) / edge.unit, n: moments.n };
}

/** An excess that it very likely reaches. */
export function surelyPast(edge: Edge, tally: Tally): number {
  const { past, n } = excessOf(edge, tally);
  return n === 0 ? -Infinity : past - 3 * Math.sqrt(edge.noiseVariance / n);
}

/** Its excess, drawn towards what was `expected` of it for as long as its trials are few. */
export function likelyPast(edge: Edge, tally: Tally, expected: number): number {
  const { past, n } = excessOf(edge, tally);
  const weight = (2 * edge.noiseVariance) / edge.caseVariance;
  return n === 0 ? expected : (n * past + weight * expected) / (n + weight);
}
