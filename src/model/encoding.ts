// A genome as a row of numbers of fixed length, which is all that the model sees of it. The items of a list are added
// up, an order is the place of each item, and a curve is its heights.

import type { Kind, Observation } from '../genome/kind.ts';
import { observe } from '../genome/observe.ts';
import { optionsOf, rangeOf, traitsOf, type Range } from '../genome/space.ts';
import { withAmbient } from '../numeric/ambient.ts';
import { textKey } from '../numeric/keys.ts';
import { clamp, ln, mean, square, sum } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';

/** One place in the row. */
export interface Feature {
  name: string;
  /** The path of its trait. Features of one trait share their relevance. */
  trait: string;
  /** It names a choice, so two of its values are only ever equal or not. Any other runs from about -0.5 to 0.5. */
  isLabel: boolean;
  /** It is no number that may take any value. */
  isWhole: boolean;
}

export interface Encoding<G> {
  features: Feature[];
  /** A part that the genome lacks, such as another variant's field, is 0. */
  rowOf(genome: G): Float64Array;
}

/** Random genomes, which show the features of lists and custom genes, and how widely those vary. */
const SAMPLES = 200;
/** Stats mostly act by ratios, so 10 more hp matter more at 20 than at 200: up to this many times as much. */
const LARGEST_RATIO = 8;
/** In a list, the numbers of each option are added up apart, for choices of up to so many. */
const MOST_OPTIONS = 12;

/** From 0 to 1 within the range. */
function placeIn({ min, max, isLog }: Range, value: number): number {
  if (isLog) return ln(Math.max(value, min / 2) / min) / ln(max / min);
  const [share, ratio] = [(value - min) / (max - min), Math.min(max / min, LARGEST_RATIO)];
  return min > 0 ? ln(Math.max(0.01, 1 + share * (ratio - 1))) / ln(ratio) : share;
}

/** Without labels, each option of a choice is a feature, as it is in a list. */
export function encodingOf<G>(kind: Kind<G>, { hasLabels = true } = {}): Encoding<G> {
  const traits = traitsOf(kind.space);
  const ranges = new Map(traits.map(({ path, space }) => [path === 'genome' ? '' : path, rangeOf(space)]));
  const options = new Map(traits.map((trait) => [trait.path, optionsOf(trait)?.length]));
  const features: Feature[] = [];
  const places = new Map<string, number>();

  function read(genome: G, put: (name: string, trait: string, amount: number, isLabel?: boolean) => void): void {
    /** The list's item so far. It ends where one of its traits comes again. */
    let item: { path: string; option?: string; amount: number }[] = [];
    observe(kind, genome, '', (path: string, seen: Observation) => {
      const [range, list] = [ranges.get(path), path.slice(0, path.lastIndexOf('[]') + 2)];
      if (typeof seen === 'object') return seen.heights.forEach((height, i) => put(`${path}@${i}`, path, height));
      const [option, amount] = typeof seen === 'string' ? [seen, 1] : [undefined, range ? placeIn(range, seen) : seen];
      if (option !== undefined && hasLabels && !path.includes('[]'))
        return put(`${path}=`, path, 1 + textKey(option), true);
      put(option === undefined ? path : `${path}=${option}`, path, amount);
      if (!path.includes('[]')) return;
      if (item.some((other) => other.path === path || !other.path.startsWith(list))) item = [];
      // What a unit's level is worth depends on the kind of unit.
      for (const other of item) {
        const [choice, number] = option === undefined ? [other, { path, amount }] : [{ path, option }, other];
        if ((other.option === undefined) !== (option === undefined) && options.get(choice.path)! <= MOST_OPTIONS)
          put(`${choice.path}=${choice.option} ${number.path}`, `${choice.path} ${number.path}`, number.amount);
      }
      item.push({ path, option, amount });
    });
  }

  /** NaN where the genome has no such part. */
  function amountsOf(genome: G): Float64Array {
    const row = new Float64Array(features.length).fill(NaN);
    read(genome, (name, _, amount) => {
      const at = places.get(name);
      if (at !== undefined) row[at] = (row[at] || 0) + amount;
    });
    return row;
  }

  const rng = createRng('encoding');
  const samples = withAmbient(rng, () => Array.from({ length: SAMPLES }, () => kind.sample(rng)));
  for (const genome of samples) {
    read(genome, (name, trait, _, isLabel = false) => {
      if (!places.has(name))
        places.set(name, features.push({ name, trait, isLabel, isWhole: ranges.get(trait)?.step !== 0 }) - 1);
    });
  }

  // Each trait is scaled to vary as much as a number does in its range.
  const rows = samples.map(amountsOf);
  const isSum = features.map(
    ({ name, trait, isLabel }) => trait.includes('[]') || (!isLabel && name.startsWith(`${trait}=`)),
  );
  const variances = new Map<string, number>();
  const centres = features.map(({ trait, isLabel }, at) => {
    if (isLabel) return 0;
    if (ranges.get(trait) && !isSum[at]) return 0.5;
    const seen = rows.flatMap((row) => (Number.isNaN(row[at]) && !isSum[at] ? [] : row[at] || 0));
    const centre = mean(seen);
    variances.set(trait, (variances.get(trait) ?? 0) + sum(seen.map((one) => square(one - centre))) / seen.length);
    return centre;
  });
  const scales = features.map(({ trait }) => Math.sqrt(12 * (variances.get(trait) ?? 0)) || 1);

  return {
    features,
    rowOf: (genome) =>
      amountsOf(genome).map((amount, at) => {
        if (features[at].isLabel) return amount || 0;
        return clamp(((isSum[at] ? amount || 0 : amount) - centres[at]) / scales[at], -5, 5) || 0;
      }),
  };
}
