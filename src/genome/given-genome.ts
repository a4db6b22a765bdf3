// Checks a genome that is given to `measure`, `check` or `replay`. It needs its gene's traits, but may lie outside
// their ranges.
import { frozenCopy, InvalidValue, pathTo } from '../input/json.ts';
import { quote } from '../input/messages.ts';
import type { Kind } from './kind.ts';
import { requireItems } from './kinds/array.ts';
import { requireFields } from './kinds/object.ts';
import { variantIn } from './kinds/one-of.ts';
import type { SearchSpace } from './space.ts';

/**
 * A frozen copy of a genome that may lie outside its gene's ranges, but must have its traits. Throws an `InvalidValue`.
 */
export function givenGenome<T>(kind: Kind<T>, value: unknown, path: string): T {
  const copy = frozenCopy(value, path);
  requireForm(kind.space, copy, path);
  return copy as T;
}

function requireForm(space: SearchSpace, value: unknown, path: string): void {
  if (space.type === 'number') {
    if (typeof value !== 'number') throw new InvalidValue(path, `is ${quote(value)}, not a number`);
  } else if (space.type === 'allocation') {
    requireFields(value, space.keys, path);
  } else if (space.type === 'curve') {
    requireItems(value, 0, Infinity, path);
  } else if (space.type === 'object') {
    const fields = requireFields(
      value,
      space.fields.map(([key]) => key),
      path,
    );
    for (const [key, field] of space.fields) requireForm(field, fields[key], pathTo(path, key));
  } else if (space.type === 'array' || space.type === 'list') {
    const items = requireItems(value, 0, Infinity, path);
    const { length } = space.type === 'array' ? space : items;
    for (let i = 0; i < length; i++) requireForm(space.item, items[i], pathTo(path, i));
  } else if (space.type === 'variants') {
    const variants = new Map(space.variants);
    const [name, fields] = variantIn(value, [...variants.keys()], path);
    requireForm(variants.get(name)!, fields, path);
  }
}
