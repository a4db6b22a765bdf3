// What each part of a case, and each pair of parts, adds to a metric. It learns from every case that a hunt plays, and so
// can point at strong cases that were never played.
//
// Source: a linear model with one Gaussian posterior for each hashed feature, as in Graepel and others (2010).
import type { Kind } from '../../genome/kind.ts';
import { observe } from '../../genome/observe.ts';
import { pathOfPart } from '../../genome/space.ts';
import { subkey, textKey } from '../../numeric/keys.ts';
import { square } from '../../numeric/math.ts';

export interface CaseModel {
  means: Float64Array;
  /** The share of each feature's prior variance that trials have removed. */
  known: Float64Array;
}

export interface Feature {
  slot: number;
  value: number;
  /** Its share of the prior variance of a case. */
  variance: number;
}

const SLOTS = 8192;
/** A number also counts as one of so many levels, since its effect may bend. */
const LEVELS = 4;
/** With more parts than this, there are too many pairs to learn. */
const MOST_PAIRED = 10;
const PAIRS_VARIANCE = 0.25;

export const emptyModel = (): CaseModel => ({ means: new Float64Array(SLOTS), known: new Float64Array(SLOTS) });

export function featuresOfCase(root: Kind<unknown>, input: unknown): Feature[] {
  const parts: number[] = [];
  const slopes: [key: number, value: number][] = [];
  const note = (path: string, seen: unknown): void => void parts.push(textKey(`${path} ${JSON.stringify(seen)}`));
  function visit<T>(kind: Kind<T>, value: T, path: string): void {
    if (kind.map) {
      kind.observe?.(value, path, note);
      kind.map(value, (partKind, part, key) => (visit(partKind, part, pathOfPart(path, key)), part));
    } else if (kind.coordinates) {
      kind.coordinates.read(value).forEach(({ at }, i) => {
        const key = textKey(path, i);
        slopes.push([key, 2 * at - 1]);
        parts.push(subkey(key, Math.min(LEVELS - 1, Math.floor(LEVELS * at))));
      });
    } else observe(kind, value, path, note);
  }
  visit(root, input, '');

  const variance = 1 / (parts.length || 1);
  const features = [...parts.map((key) => [key, 1]), ...slopes].map(([key, value]) => ({
    slot: key % SLOTS,
    value,
    variance,
  }));
  if (parts.length > MOST_PAIRED) return features;
  const ofPair = (2 * PAIRS_VARIANCE) / (parts.length * (parts.length - 1));
  for (let i = 1; i < parts.length; i++) {
    for (let j = 0; j < i; j++) {
      const key = subkey(Math.min(parts[i], parts[j]), Math.max(parts[i], parts[j]) | 0);
      features.push({ slot: key % SLOTS, value: 1, variance: ofPair });
    }
  }
  return features;
}

export function predict({ means }: CaseModel, features: readonly Feature[]): number {
  let total = 0;
  for (const { slot, value } of features) total += means[slot] * value;
  return total;
}

/** `noise` is the variance of `seen`, as a multiple of that among the cases. */
export function learn(model: CaseModel, features: readonly Feature[], seen: number, noise: number): void {
  const { means, known } = model;
  const error = seen - predict(model, features);
  let total = noise;
  for (const { slot, value, variance } of features) total += variance * (1 - known[slot]) * square(value);
  for (const { slot, value, variance } of features) {
    const gain = (variance * (1 - known[slot]) * value) / total;
    means[slot] += gain * error;
    known[slot] += (1 - known[slot]) * gain * value;
  }
}
