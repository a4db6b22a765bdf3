// One number that ranks a genome: bands and targets first, then what is to be maximized or minimized.
import { clamp, ln, square } from '../numeric/math.ts';
import { isBand, isStep, soughtOf, widthOf, type Aim } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import {
  isUnsound,
  joinTallies,
  noiseOf,
  soughtMomentsOf,
  statisticOf,
  valueOf,
  type Moments,
  type Tally,
} from '../trials/tally.ts';
import type { Setup } from './setup.ts';

export interface Member<G> {
  genome: G;
  tally: Tally;
  score: number;
  /** By aim: what a model expects of it, where its own trials are too few to say. */
  expected?: number[];
  /** By aim: how far off that may be, as a least and a most. */
  likely?: number[][];
}

/** An aim's statistic, as the search sees it. `index` is the aim's. */
export const valueFor = <G>({ tally, expected }: Member<G>, aim: Aim, index: number): number =>
  expected?.[index] ?? valueOf(tally, aim);

/** The score of a genome that cannot be judged. It is finite so that a search's state stays JSON. */
export const FAILED = -Number.MAX_VALUE;

/** The miss, in widths, of a band whose metric no trial of the genome gave. */
const UNMEASURED = 1000;

export const gapTo = (value: number, low: number, high: number): number => Math.max(low - value, value - high, 0);

export const signOf = (aim: Aim): number => (aim.kind === 'minimize' ? -aim.weight : aim.weight);

export const hasObjectives = (aims: readonly Aim[]): boolean => !aims.every(isBand);

/** What the width of a band's interval depends on. */
export interface Scatter {
  /** The share of trials that give the metric. */
  given: number;
  /** The statistic's standard error near this value, times the root of the trials. */
  noiseAt(value: number): number;
  isShare: boolean;
}

export const shareNoise = (share: number): number => Math.sqrt(clamp(share * (1 - share), 0, 1));

export function scatterOf(aim: Aim, moments: Moments, trials: number): Scatter {
  const isShare = moments.binary && aim.of === 'mean';
  const noise = isShare ? 0 : noiseOf(moments, aim.of);
  return { isShare, given: moments.n / trials, noiseAt: isShare ? shareNoise : () => noise };
}

/** Where to aim within a band, so that the confirmation's interval will fit inside it too. */
export function innerBand<G>({ aims, plan, cases }: Setup<G>, aim: Aim, scatter: () => Scatter): [number, number] {
  const [low, high] = soughtOf(aim);
  const middle = (low + high) / 2;
  if (aim.kind === 'target') {
    // Without some slack no two genomes would tie, and a maximize beside a target would never count. No
    // genome hits the middle at every step of a list.
    const slack = (high - low) * (isStep(aim) ? 1 / 8 : hasObjectives(aims) ? 1 / 20 : 0);
    return [middle - slack, middle + slack];
  }
  if (plan.confirm === 0) return [low, high];
  const { given, noiseAt, isShare } = scatter();
  // Two standard errors are the interval. The rest allows for its luck and the search's own error, in every band at
  // once.
  const errors = (4.5 + ln(aims.length) / 3) / Math.sqrt(plan.confirm * cases.length * given);
  const inner = [low, high].map((edge, side) => {
    if (!Number.isFinite(edge)) return edge;
    // A short confirmation must not drive a share with one end to 0 or 1.
    const room = isShare && !Number.isFinite(middle) ? Math.abs(1 - side - edge) / 2 : Infinity;
    return edge + (side ? -1 : 1) * Math.min(room, errors * noiseAt(edge));
  });
  return inner[0] <= inner[1] ? [inner[0], inner[1]] : [middle, middle];
}

/** One band's part of the miss. `gap` is the distance from where the search aims. */
export const bandMiss = (aim: Aim, value: number, gap: number): number =>
  (aim.weight * (gap + gapTo(value, aim.low, aim.high))) / widthOf(aim);

/** How far the bands and targets are missed, in widths. */
export function missOf<G>(setup: Setup<G>, tally: Tally): number {
  let miss = 0;
  for (const aim of setup.aims) {
    if (!isBand(aim)) continue;
    const moments = soughtMomentsOf(tally, aim);
    if (!moments) {
      miss += aim.weight * UNMEASURED;
      continue;
    }
    const value = statisticOf(moments, aim.of);
    const [low, high] = innerBand(setup, aim, () => scatterOf(aim, moments, tally.trials));
    let gap = gapTo(value, low, high);
    // Few trials that happen to land on a target are weak evidence.
    if (low === high && setup.plan.confirm > 0)
      gap = Math.sqrt(square(gap) + (0.3 * square(noiseOf(moments, aim.of))) / moments.n);
    miss += bandMiss(aim, value, gap);
  }
  return miss;
}

/** A lone maximize scores the metric itself, and a lone minimize its negative. */
function loneScore(aim: Aim, tally: Tally): number {
  const value = aim.kind === 'minimize' ? -valueOf(tally, aim) : valueOf(tally, aim);
  return value > FAILED ? value + 0 : FAILED;
}

/** `objective` is the weighted sum of what is to be maximized or minimized. */
export function scoreOf(aims: readonly Aim[], miss: number, objective: number): number {
  if (!aims.some(isBand)) return objective > FAILED ? objective + 0 : FAILED;
  if (miss !== 0) return -miss > FAILED ? -miss : FAILED;
  if (!hasObjectives(aims)) return 0;
  // Above zero, and so above every miss, and in the objective's order.
  return objective >= 0 ? 1 + objective : 1 / (1 - objective);
}

/** The weighted sum of what is to be maximized or minimized. */
export function objectiveIn(aims: readonly Aim[], tally: Tally): number {
  let objective = 0;
  for (const aim of aims) {
    if (isBand(aim)) continue;
    const value = valueOf(tally, aim);
    objective += Number.isNaN(value) ? -Infinity : signOf(aim) * value;
  }
  return objective;
}

const jointScore = <G>(setup: Setup<G>, tally: Tally): number =>
  scoreOf(setup.aims, missOf(setup, tally), objectiveIn(setup.aims, tally));

/** Too many of its trials failed, or it is a baseline outside what people played. */
const cannotWin = <G>(resolved: ResolvedProblem<G>, tally: Tally): boolean =>
  isUnsound(resolved, tally) || Boolean(tally.players?.outside.length);

function memberOf<G>(setup: Setup<G>, genome: G, tally: Tally): Member<G> {
  const { aims } = setup;
  const isLone = aims.length === 1 && !isBand(aims[0]);
  const score = cannotWin(setup, tally) ? FAILED : isLone ? loneScore(aims[0], tally) : jointScore(setup, tally);
  return { genome, tally, score };
}

// What runs for each member is a plain loop: once V8 inlines `map`, it gives another kind of array, and every function
// that reads the result is compiled again.
export function membersOf<G>(setup: Setup<G>, genomes: readonly G[], tallies: readonly Tally[]): Member<G>[] {
  const members = new Array<Member<G>>(tallies.length);
  for (let i = 0; i < tallies.length; i++) members[i] = memberOf(setup, genomes[i], tallies[i]);
  return members;
}

/** One genome with the trials of both. */
export const pooled = <G>(setup: Setup<G>, a: Member<G>, b: Member<G>): Member<G> =>
  memberOf(setup, a.genome, joinTallies(a.tally, b.tally));

/** A sorted copy, in which equals keep their order. */
export const bestFirst = <G>(members: readonly Member<G>[]): Member<G>[] =>
  members.toSorted((a, b) => b.score - a.score);

/** Whether every band holds, by three standard errors since a search looks so often. */
export function seemsMet<G>({ aims, plan }: Setup<G>, { tally, score, expected }: Member<G>): boolean {
  const holds = (aim: Aim): boolean => {
    const moments = soughtMomentsOf(tally, aim);
    if (!moments || (plan.confirm > 0 && moments.n < 10)) return false;
    const value = statisticOf(moments, aim.of);
    const margin = plan.confirm > 0 ? (3 * noiseOf(moments, aim.of)) / Math.sqrt(moments.n) : 0;
    const [least, most] = moments.binary ? [0, 1] : [-Infinity, Infinity];
    const [low, high] = soughtOf(aim);
    return Math.max(least, value - margin) >= low && Math.min(most, value + margin) <= high;
  };
  return !expected && score > FAILED && aims.some(isBand) && aims.filter(isBand).every(holds);
}

/** A model is surer of a genome once it may be off by this share of what it was. */
const SURER = 0.8;

/** A model's score creeps up with every trial, so there the estimate must also be clearly another, or surer. */
export function isProgress<G>({ score, expected, likely }: Member<G>, before?: Member<G>): boolean {
  if (!before?.likely || !likely) return score > (before?.score ?? -Infinity);
  return (
    score > before.score &&
    before.likely.some(
      ([low, high], at) => gapTo(expected![at], low, high) > 0 || likely[at][1] - likely[at][0] < SURER * (high - low),
    )
  );
}

/** How far a tally lies outside the bands, in their widths, less so many standard `errors`. */
export function widthsOutside<G>(setup: ResolvedProblem<G>, tally: Tally, errors = 0): number {
  if (cannotWin(setup, tally)) return Infinity;
  return setup.aims.filter(isBand).reduce((miss, aim) => {
    const moments = soughtMomentsOf(tally, aim);
    if (!moments) return Infinity;
    const luck = errors && (errors * noiseOf(moments, aim.of)) / Math.sqrt(moments.n);
    return (
      miss + (aim.weight * Math.max(0, gapTo(statisticOf(moments, aim.of), ...soughtOf(aim)) - luck)) / widthOf(aim)
    );
  }, 0);
}
