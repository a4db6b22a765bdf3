// Checks a genome that is given to `measure`, `check` or `replay`. It needs its gene's traits, but may lie outside
// their ranges.
import { frozenCopy, InvalidValue, pathTo } from '../input/json.ts';
import { isPlainObject, quote } from '../input/messages.ts';
import { createRng } from '../numeric/rng.ts';
import type { Kind } from './kind.ts';
import { requireFields } from './kinds/object.ts';

/**
 * A frozen copy of a genome that may lie outside its gene's ranges, but must have its traits. Throws an `InvalidValue`.
 */
export function givenGenome<T>(kind: Kind<T>, value: unknown, path: string): T {
  const copy = frozenCopy(value, path);
  compare(kind, kind.sample(createRng(0)), copy, path);
  return copy as T;
}

function compare<T>(kind: Kind<T>, example: T, value: unknown, path: string): void {
  if (kind.variantOf) {
    const [variant, fields] = kind.variantOf(value, path);
    return compare(variant, variant.sample(createRng(0)), fields, path);
  }
  if (!kind.map && !kind.coordinates) return;
  if (typeof example === 'number' && typeof value !== 'number')
    throw new InvalidValue(path, `is ${quote(value)}, not a number`);
  if (Array.isArray(example) && !Array.isArray(value)) throw new InvalidValue(path, `is ${quote(value)}, not an array`);
  if (isPlainObject(example)) requireFields(value, Object.keys(example), path);
  const parts = value as Record<string | number, unknown>;
  kind.map?.(example, (partKind, part, key) => {
    for (const at of key === null ? (value as unknown[]).keys() : [key])
      compare(partKind, part, parts[at], pathTo(path, at));
    return part;
  });
}
