// `gene.permutation`: given items in some order.
import { frozenCopy, InvalidValue, pathTo, sameJson } from '../../input/json.ts';
import { quote } from '../../input/messages.ts';
import type { Rng } from '../../numeric/rng.ts';
import { defineGene } from '../define.ts';
import { oneTrait, type Gene } from '../kind.ts';
import { requireTraits } from '../limits.ts';
import { requireItems } from './array.ts';
import { labelOf } from './choice.ts';

/** The given items in some order. */
export function permutation<const T>(items: readonly T[]): Gene<readonly T[]> {
  if (!Array.isArray(items)) throw new Error(`gene.permutation needs a list of items, but got ${quote(items)}.`);
  requireTraits('gene.permutation', items.length);
  const all: readonly T[] = frozenCopy(items, 'gene.permutation: items');
  const { length } = all;
  const changes = all.some((item) => !sameJson(item, all[0]));
  // Objects are known by their text: a copy from another thread or a file is still the same item.
  const idOf = (item: unknown): unknown => (typeof item === 'object' ? JSON.stringify(item) : item);

  /** Reverses a stretch, moves a stretch, or swaps two items: the first keeps neighbours, the last keeps places. */
  function mutate(value: readonly T[], rng: Rng): readonly T[] {
    for (;;) {
      const order = [...value];
      const a = rng.int(0, length - 1);
      const b = (a + rng.int(1, length - 1)) % length;
      const move = rng.float();
      if (move < 0.45) {
        for (let i = Math.min(a, b), j = Math.max(a, b); i < j; i++, j--) [order[i], order[j]] = [order[j], order[i]];
      } else if (move < 0.85) {
        const stretch = order.splice(a, rng.int(1, 3));
        order.splice(b % (order.length + 1), 0, ...(rng.chance(0.5) ? stretch.reverse() : stretch));
      } else [order[a], order[b]] = [order[b], order[a]];
      if (!sameJson(order, value)) return Object.freeze(order);
    }
  }

  /** Order crossover (Davis 1985): a stretch of one parent in its place, and the rest in the other's order. */
  function child(kept: readonly T[], other: readonly T[], start: number, end: number): readonly T[] {
    const stretch = [...kept].slice(start, end);
    const taken = new Map<unknown, number>();
    for (const id of stretch.map(idOf)) taken.set(id, (taken.get(id) ?? 0) + 1);
    const rest = [...other].filter((item) => {
      const left = taken.get(idOf(item));
      if (left) taken.set(idOf(item), left - 1);
      return !left;
    });
    return Object.freeze([...rest.slice(0, start), ...stretch, ...rest.slice(start)]);
  }

  return defineGene<readonly T[]>({
    space: { type: 'opaque', canVary: changes },
    shape: `order of ${JSON.stringify(all)}`,
    sample: (rng) => Object.freeze(rng.shuffle(all)),
    cross(a, b, rng) {
      const [start, end] = [rng.int(0, length), rng.int(0, length)].sort((x, y) => x - y);
      return [child(a, b, start, end), child(b, a, start, end)];
    },
    ...oneTrait(mutate, changes),
    adopt(value, path) {
      const left = [...all];
      const order = Array.from(requireItems(value, length, length, path), (item, i) => {
        const at = left.findIndex((other) => sameJson(other, item));
        if (at < 0) throw new InvalidValue(pathTo(path, i), `is ${quote(item)}, which is no item or comes too often`);
        return left.splice(at, 1)[0];
      });
      return Object.freeze(order);
    },
    distance: (a, b) => a.reduce((moved, item, i) => moved + (sameJson(item, b[i]) ? 0 : 1), 0) / (length || 1),
    observe: (value, path, report) =>
      value.forEach((item, i) => report(`${path && `${path}: `}place of ${labelOf(item)}`, i + 1)),
  });
}
