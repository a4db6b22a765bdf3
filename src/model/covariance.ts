// How alike a game's results are at two genomes: a sum of parts, whose sizes are learnt from the trials.
import { square, sum } from '../numeric/math.ts';

/** Where a result was seen. */
export interface Place {
  at: readonly number[];
  /** It comes from an earlier run, whose game may have been another. */
  isEarlier?: boolean;
  /** For one case among several: the latent value of all together. */
  shared?: number;
}

/**
 * The parts, by their index in `sizes`. Each feature has a slope, a parabola, smooth bends, and the stairs that
 * breakpoints make. Features act together over long and short distances, and a genome may differ from even its nearest
 * neighbours. The game may have changed since an earlier run, and a case follows the others more or less closely.
 */
export const [SLOPES, PARABOLAS, BENDS, STAIRS, WIDE, NARROW, OWN, CHANGE, SHARED] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const PARTS = 9;

/** What a model has learnt of the game's shape. */
export interface Shape {
  /** The variance of each part. */
  sizes: number[];
  /** How much each feature matters. The mean is 1. */
  relevance: number[];
  /** Each feature's share of the stairs. */
  stairs: number[];
}

/** The variance of the latent value that all genomes share. */
const OFFSET = 25;

const BEND_LENGTH = 0.3;
const STAIR_LENGTH = 0.02;
const FINE_STEP = 0.004;
const JOINT_LENGTHS = { wide: 0.35, narrow: 0.07 };

/** A designer's steps are seldom far finer than the game's breakpoints, so those lie mostly in the finest traits. */
function stairShares(spacings: readonly number[]): number[] {
  // A game with steps or choices counts in whole things, and has larger stairs.
  const size = spacings.some((spacing) => spacing > 0) ? 12 : 1;
  return normalized(spacings.map((spacing) => 0.05 + 1 / (1 + square(spacing / FINE_STEP)))).map(
    (share) => size * share,
  );
}

/** What is expected before any trial, of a response that spans some 20 units, as log-odds do in most games. */
export function usualShape(spacings: readonly number[], { isCase, hasChanged }: Record<string, boolean>): Shape {
  const perFeature = [300, 100, 12, 0.02].map((size) => size / spacings.length);
  const own = [...perFeature, 2, 0.015, 0.0003].map((size) => (isCase ? size / 10 : size));
  return {
    sizes: [...own, hasChanged ? 0.3 : 0.003, 0.1],
    relevance: spacings.map(() => 1),
    stairs: stairShares(spacings),
  };
}

export const bendOf = (gap: number): number => 1 / (1 + (gap * gap) / (BEND_LENGTH * BEND_LENGTH));

const stairOf = (gap: number): number => STAIR_LENGTH / (STAIR_LENGTH + Math.abs(gap));

/** Writes the parts of the covariance, each of size 1, from `parts[from]` on. */
export function writeParts(shape: Shape, a: Place, b: Place, parts: Float64Array, from: number): void {
  const { relevance, stairs: shares } = shape;
  const x = a.at;
  const y = b.at;
  let slopes = 0;
  let parabolas = 0;
  let bends = 0;
  let stairs = 0;
  let distance = 0;
  for (let i = 0; i < x.length; i++) {
    const gap = x[i] - y[i];
    const product = x[i] * y[i];
    slopes += relevance[i] * product;
    parabolas += relevance[i] * product * product;
    bends += relevance[i] * bendOf(gap);
    stairs += relevance[i] * shares[i] * stairOf(gap);
    distance += relevance[i] * gap * gap;
  }
  const wide = 1 / (1 + distance / (x.length * square(JOINT_LENGTHS.wide)));
  parts[from + SLOPES] = slopes;
  parts[from + PARABOLAS] = parabolas;
  parts[from + BENDS] = bends;
  parts[from + STAIRS] = stairs;
  parts[from + WIDE] = wide;
  parts[from + NARROW] = 1 / (1 + distance / (x.length * square(JOINT_LENGTHS.narrow)));
  parts[from + OWN] = distance === 0 ? 1 : 0;
  parts[from + CHANGE] = a.isEarlier && b.isEarlier ? wide : 0;
  parts[from + SHARED] = (a.shared ?? 0) * (b.shared ?? 0);
}

export function covarianceOf(sizes: readonly number[], parts: Float64Array, from: number): number {
  let total = OFFSET;
  for (let part = 0; part < PARTS; part++) total += sizes[part] * parts[from + part];
  return total;
}

/** The values, scaled to a mean of 1. */
export const normalized = (values: readonly number[]): number[] => values.map((v) => (v * values.length) / sum(values));
