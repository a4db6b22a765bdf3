// A genome as a row of numbers, for the searches that work on numbers. Choices, orders and who is in a list stay put.
import { sum } from '../numeric/math.ts';
import type { Coordinate, Kind } from './kind.ts';
import { rangeOf, type SearchSpace } from './space.ts';

export function readCoordinates<T>(kind: Kind<T>, value: T, into: Coordinate[] = []): Coordinate[] {
  if (kind.space.isSealed) return into;
  if (kind.coordinates) into.push(...kind.coordinates.read(value));
  kind.map?.(value, (partKind, part) => (readCoordinates(partKind, part, into), part));
  return into;
}

/** The nearest valid genome with its coordinates at `to`, in the order of `readCoordinates`. Where a model's arithmetic has
 *  overflowed and gives no number, that coordinate stays where it is. */
export function withCoordinates<T>(kind: Kind<T>, value: T, to: readonly number[]): T {
  let used = 0;
  function write<U>(partKind: Kind<U>, part: U): U {
    if (partKind.space.isSealed) return part;
    if (partKind.map) return partKind.map(part, write);
    const { coordinates } = partKind;
    if (!coordinates) return part;
    const wanted = coordinates.read(part).map(({ at }) => (Number.isFinite(to[used++]) ? to[used - 1] : at));
    return coordinates.write(part, wanted);
  }
  return write(kind, value);
}

/** How many coordinates every genome has, where they are all that can change in it. Otherwise NaN. */
export function dimensionsOf(space: SearchSpace): number {
  if (space.isSealed) return NaN;
  switch (space.type) {
    case 'number':
      return rangeOf(space) ? 1 : 0;
    case 'allocation':
      return space.total > 0 && space.keys.length > 1 ? space.keys.length : 0;
    case 'curve':
      // Each key's height and slope, and where the inner ones stand.
      return 3 * space.keys - 2;
    case 'object':
      return sum(space.fields.map(([, field]) => dimensionsOf(field)));
    case 'array':
      return space.length && space.length * dimensionsOf(space.item);
    case 'choice':
      return space.options.length > 1 ? NaN : 0;
    case 'opaque':
      return space.canVary ? NaN : 0;
    case 'list':
      return space.max > 0 ? NaN : 0;
    case 'variants':
      return NaN;
  }
}
