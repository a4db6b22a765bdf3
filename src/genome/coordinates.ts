// A genome as a row of numbers, for the searches that work on numbers. Choices, orders and who is in a list stay put.
import type { Coordinate, Kind } from './kind.ts';

export function readCoordinates<T>(kind: Kind<T>, value: T, into: Coordinate[] = []): Coordinate[] {
  if (kind.sealed) return into;
  if (kind.coordinates) into.push(...kind.coordinates.read(value));
  kind.map?.(value, (partKind, part) => (readCoordinates(partKind, part, into), part));
  return into;
}

/** The nearest valid genome with its coordinates at `to`, in the order of `readCoordinates`. Where a model's arithmetic has
 *  overflowed and gives no number, that coordinate stays where it is. */
export function withCoordinates<T>(kind: Kind<T>, value: T, to: readonly number[]): T {
  let used = 0;
  function write<U>(partKind: Kind<U>, part: U): U {
    if (partKind.sealed) return part;
    if (partKind.map) return partKind.map(part, write);
    const { coordinates } = partKind;
    if (!coordinates) return part;
    const wanted = coordinates.read(part).map(({ at }) => (Number.isFinite(to[used++]) ? to[used - 1] : at));
    return coordinates.write(part, wanted);
  }
  return write(kind, value);
}

/** Whether the coordinates are all that can change in this genome. */
export function isAllCoordinates<T>(kind: Kind<T>, value: T): boolean {
  if (kind.size === 0) return true;
  if (kind.sealed || typeof kind.size !== 'number') return false;
  let all = Boolean(kind.map ?? kind.coordinates);
  kind.map?.(value, (partKind, part) => ((all &&= isAllCoordinates(partKind, part)), part));
  return all;
}
