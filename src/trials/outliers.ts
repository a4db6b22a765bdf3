// The rare values of a metric that lie far from the rest, such as a jackpot, from all the trials of a call. One
// genome's own trials may happen to have none, and would then look far surer than they are.

import { mean, square, sum } from '../numeric/math.ts';
import { meanOf, type Moments } from './tally.ts';

interface Found {
  /** The values that were looked at, and how many of them were outliers. */
  values: number;
  count: number;
  /** The first few: how far each lay from the other trials of its genome, and the mean of those. */
  examples: { gap: number; usual: number }[];
}

export interface Outliers extends Found {
  /** The first values of genomes that had too few trials to be looked at alone, each after its case. */
  sparse?: [at: number, value: number][];
}

/** Fewer values say too little of what is usual for a genome. */
const FEWEST_VALUES = 8;
/** In standard deviations of the others. Normal values all but never lie so far out. */
const FAR = 10;
const MOST_EXAMPLES = 50;
const MOST_SPARSE = 1000;
/** A value is not rare if more than this share are like it. */
const RARE = 0.1;
/** An event that `n` trials never showed may still come in this many of every `n` (Poisson's 97.5% bound). */
export const UNSEEN = 3.7;

/** `moments` are of some trials of one genome in the case `at`. */
export function noteOutliers(metric: { outliers?: Outliers }, moments: Moments | null, at: number): void {
  if (!moments) return;
  const { n, m2, min, max } = moments;
  const outliers = (metric.outliers ??= { values: 0, count: 0, examples: [] });
  if (n < FEWEST_VALUES) {
    const sparse = (outliers.sparse ??= []);
    if (sparse.length >= MOST_SPARSE) return;
    const between = Array.from({ length: Math.max(0, n - 2) }, () => (moments.sum - min - max) / (n - 2));
    for (const value of [min, max, ...between].slice(0, n)) sparse.push([at, value]);
    return;
  }
  outliers.values += n;
  for (const value of min < max ? [min, max] : []) {
    const usual = (moments.sum - value) / (n - 1);
    const gap = value - usual;
    if (square(gap) <= (square(FAR) * (m2 - (square(gap) * (n - 1)) / n)) / (n - 2)) continue;
    if (++outliers.count <= MOST_EXAMPLES) outliers.examples.push({ gap, usual });
  }
}

/** The most of the first values that all lie far from the others. */
function farOut(sorted: readonly number[]): Found['examples'] {
  const most = Math.min(MOST_EXAMPLES, Math.ceil(RARE * sorted.length), sorted.length - FEWEST_VALUES);
  for (let count = most; count > 0; count--) {
    const [others, usual] = [sorted.slice(count), mean(sorted.slice(count))];
    if (square(sorted[count - 1] - usual) > square(FAR) * mean(others.map((value) => square(value - usual))))
      return sorted.slice(0, count).map((value) => ({ gap: value - usual, usual }));
  }
  return [];
}

/**
 * A short call plays most genomes once, so there a value is held against those of the other genomes. It may then be an
 * odd genome's and no jackpot, so it counts only until the genomes with more trials have given more values.
 */
export function outliersFound({ sparse = [], ...found }: Outliers): Found {
  if (sparse.length <= found.values) return found;
  const examples = [...new Set(sparse.map(([at]) => at))].flatMap((own) => {
    const sorted = sparse.flatMap(([at, value]) => (at === own ? value : [])).sort((a, b) => a - b);
    return [...farOut(sorted), ...farOut(sorted.toReversed())];
  });
  return {
    values: found.values + sparse.length,
    count: found.count + examples.length,
    examples: [...found.examples, ...examples],
  };
}

/**
 * How far outliers that these trials did not meet may move their mean: down for a `side` of -1, and up for 1. They may
 * be as common as both these trials and the whole call's allow. A genome with smaller values has smaller outliers.
 */
export function unseenShift(outliers: Outliers | undefined, moments: Moments, side: number): number {
  if (!outliers) return 0;
  const [{ values, count, examples }, own] = [outliersFound(outliers), meanOf(moments)];
  const reach = side > 0 ? moments.max - own : own - moments.min;
  const gaps = examples
    .map(({ gap, usual }) => side * gap * (usual === 0 ? 1 : Math.min(1, Math.abs(own / usual))))
    .filter((gap) => gap > 2 * reach);
  if (gaps.length === 0) return 0;
  const seen = (count * gaps.length) / examples.length;
  const rate = Math.min(UNSEEN / moments.n, (seen + 2 * Math.sqrt(seen) + UNSEEN - 1) / values);
  return (rate * sum(gaps)) / gaps.length;
}
