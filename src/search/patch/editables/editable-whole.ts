// What a patch edits as a whole: a choice, a list, an order, an allocation, a curve, a table with a trend, or a
// variant.

import { readCoordinates, withCoordinates } from '../../../genome/coordinates.ts';
import type { Kind } from '../../../genome/kind.ts';
import { mutateTraits } from '../../../genome/mutation-sites.ts';
import { sameJson } from '../../../input/json.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { MOVE_COST, type Editable, type Option } from './editable.ts';

/** `isEdit` says which values count as a change of this editable. */
export function editableWhole<T>(
  kind: Kind<T>,
  shipped: T,
  path: string,
  isEdit = (value: T): boolean => !sameJson(value, shipped),
): Editable {
  const asShipped: Option = { value: shipped, cost: 0 };
  const optionOf = (value: unknown): Option =>
    isEdit(value as T) ? { value, cost: 1 + MOVE_COST * kind.distance(shipped, value as T) } : asShipped;

  /** Moves all its numbers some of the way back to the shipped ones. */
  function partlyBack(value: T, rng: Rng): T {
    const [from, to] = [value, shipped].map((one) => readCoordinates(kind, one));
    const share = rng.float() / 2;
    return from.length !== to.length
      ? value
      : withCoordinates(
          kind,
          value,
          from.map(({ at }, i) => at + share * (to[i].at - at)),
        );
  }

  return {
    path,
    shipped: asShipped,
    optionOf,
    rounded: (option) => option,
    near: ({ value }, rng) =>
      optionOf(rng.chance(0.2) ? partlyBack(value as T, rng) : mutateTraits(kind, value as T, rng, 0)),
    probe({ value }, reach, rng) {
      const isFresh = rng.chance(Math.min(1, 0.15 * reach)) || (kind.space.type === 'variants' && !isEdit(value as T));
      return optionOf(isFresh ? kind.sample(rng) : mutateTraits(kind, value as T, rng, 0));
    },
  };
}
