// A genome as a row of numbers of fixed length, for a model of the whole space. Each runs from about -0.5 to 0.5, and
// is 0 for a part that the genome lacks, such as another variant's field.
import type { Kind } from '../genome/kind.ts';
import { optionsOf, rangeOf, type SearchSpace } from '../genome/space.ts';
import { withAmbient } from '../numeric/ambient.ts';
import { ln } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';

export interface Features<G> {
  size: number;
  /** By feature, the usual distance between its neighbouring values; 0 if it is continuous. */
  spacings: number[];
  of(genome: G): number[];
}

/** A place in the genome. The items of a list share one, and their features add up. */
interface Place {
  parts: Map<string | number | null, Place>;
  /** The index of its first feature. */
  first?: number;
  /** For a number that is read by ratios: its largest value over its least. */
  ratio?: number;
}

const SAMPLES = 100;
const LARGEST_RATIO = 16;
/** What one item of a list adds, against a trait that stands alone. */
const ITEM = 0.5;

/** Stats mostly act by ratios: 10 more hp matter more at 20 than at 200. */
function ratioOf(space: SearchSpace): number | undefined {
  const range = rangeOf(space);
  return range && range.min > 0 && !range.isLog ? Math.min(range.max / range.min, LARGEST_RATIO) : undefined;
}

/** Undefined where a trait is neither numbers nor a choice, or where there would be more than `most` features. */
export function featuresOf<G>(kind: Kind<G>, most: number): Features<G> | undefined {
  const root: Place = { parts: new Map() };
  let size = 0;
  const spacings: number[] = [];

  function discover<T>(own: Kind<T>, value: T, place: Place): void {
    if (size > most || own.size === 0) return;
    if (own.map) {
      own.map(value, (partKind, part, key) => {
        if (!place.parts.has(key)) place.parts.set(key, { parts: new Map() });
        if (key === null) place.first ??= size++;
        discover(partKind, part, place.parts.get(key)!);
        return part;
      });
    } else if (place.first === undefined) {
      place.first = size;
      place.ratio = ratioOf(own.space);
      const options = optionsOf(own);
      own.coordinates?.read(value).forEach(({ spacing }, i) => (spacings[size + i] = spacing));
      size += own.coordinates?.read(value).length ?? (options?.length === 2 ? 1 : options?.length) ?? Infinity;
    }
  }

  function read<T>(own: Kind<T>, value: T, place: Place | undefined, weight: number, row: number[]): void {
    if (!place) return;
    const { first, ratio } = place;
    if (own.map) {
      own.map(value, (partKind, part, key) => {
        if (key === null) row[first!] += (weight * ITEM) / 2;
        read(partKind, part, place.parts.get(key), key === null ? weight * ITEM : weight, row);
        return part;
      });
    } else if (first === undefined) return;
    else if (own.coordinates) {
      own.coordinates.read(value).forEach(({ at }, i) => {
        row[first + i] += weight * ((ratio ? ln(Math.max(0.01, 1 + at * (ratio - 1))) / ln(ratio) : at) - 0.5);
      });
    } else {
      const options = optionsOf<T>(own)!;
      const index = options.findIndex((option) => own.distance(option, value) === 0);
      if (options.length === 2) row[first] += index < 0 ? 0 : (weight * (index - 0.5)) / 2;
      else if (index >= 0) row[first + index] += weight * 0.35;
    }
  }

  const rng = createRng('features');
  withAmbient(rng, () => {
    for (let i = 0; i < SAMPLES && size <= most; i++) discover(kind, kind.sample(rng), root);
  });
  if (size === 0 || size > most) return undefined;
  return {
    size,
    spacings: Array.from({ length: size }, (_, i) => spacings[i] ?? 1),
    of(genome) {
      const row = new Array<number>(size).fill(0);
      read(kind, genome, root, 1, row);
      return row;
    },
  };
}
