// A genome as a row of numbers, for the searches that work on numbers. Choices, orders and who is in a list stay put.
import type { Dial, Kind } from './kind.ts';

export function readDials<T>(kind: Kind<T>, value: T, into: Dial[] = []): Dial[] {
  if (kind.sealed) return into;
  if (kind.dials) into.push(...kind.dials.read(value));
  kind.map?.(value, (partKind, part) => (readDials(partKind, part, into), part));
  return into;
}

/** The nearest valid genome with its dials at `to`, in the order of `readDials`. Where a model's arithmetic has
 *  overflowed and gives no number, that dial stays where it is. */
export function turnDials<T>(kind: Kind<T>, value: T, to: readonly number[]): T {
  let used = 0;
  function turn<U>(partKind: Kind<U>, part: U): U {
    if (partKind.sealed) return part;
    if (partKind.map) return partKind.map(part, turn);
    const { dials } = partKind;
    if (!dials) return part;
    const wanted = dials.read(part).map(({ at }) => (Number.isFinite(to[used++]) ? to[used - 1] : at));
    return dials.turn(part, wanted);
  }
  return turn(kind, value);
}

/** Whether the dials are all that can change in this genome. */
export function isAllDials<T>(kind: Kind<T>, value: T): boolean {
  if (kind.size === 0) return true;
  if (kind.sealed || typeof kind.size !== 'number') return false;
  let all = Boolean(kind.map ?? kind.dials);
  kind.map?.(value, (partKind, part) => ((all &&= isAllDials(partKind, part)), part));
  return all;
}
