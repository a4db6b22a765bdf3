import type { Rng } from '../numeric/rng.ts';
import { defineGene, kindOf } from './define.ts';
import { Flaw, pathTo } from './json.ts';
import { blendShare, sizeOf, type Blend, type Gene } from './kind.ts';
import { MOST_TRAITS, requireTraits } from './limits.ts';
import { quote, requireWhole } from './messages.ts';
import { varyPart, type Picker } from './picker.ts';

/** A fixed number of values, each with a place of its own. */
export function array<T>(item: Gene<T>, length: number): Gene<readonly T[]> {
  const kind = kindOf(item, 'gene.array: the item');
  requireWhole('gene.array: length', length, 0, MOST_TRAITS);
  const { size } = kind;
  if (typeof size === 'number') requireTraits('gene.array', size * length);

  function build(part: (index: number) => T): readonly T[] {
    const result: T[] = [];
    for (let i = 0; i < length; i++) result.push(part(i));
    return Object.freeze(result);
  }

  /** As the item's own `cross` would, with three coins an item from one draw. */
  function crossLeaves(first: T[], second: T[], rng: Rng, blend?: Blend<T>): void {
    for (let i = 0, coins = 0; i < length; i++) {
      const x = first[i];
      const y = second[i];
      // Equal objects are not one object after a checkpoint, and that must not change the draws.
      if (x === y && typeof x !== 'object') continue;
      // The highest bit marks where the coins end.
      coins = coins > 7 ? coins : Math.floor((1 + rng.float()) * 0x40000000);
      if (blend && (coins & 6) === 0) {
        const share = blendShare(rng);
        first[i] = blend(x, y, share);
        second[i] = blend(y, x, share);
      } else if (coins & 1) {
        first[i] = y;
        second[i] = x;
      }
      coins >>= 3;
    }
  }

  // V8 spreads a frozen array fast, but is slow to index it and slower still to slice or map it.
  function cross(a: readonly T[], b: readonly T[], rng: Rng): [readonly T[], readonly T[]] {
    const first = [...a];
    const second = [...b];
    if (kind.swaps) crossLeaves(first, second, rng, kind.swaps.blend);
    else for (let i = 0; i < length; i++) [first[i], second[i]] = kind.cross(first[i], second[i], rng);
    return [Object.freeze(first), Object.freeze(second)];
  }

  function vary(value: readonly T[], picker: Picker, rng: Rng): readonly T[] {
    const result = [...value];
    for (let i = 0; i < length; i++) {
      if (size === 1) {
        const passed = Math.min(picker.skip, length - i);
        picker.skip -= passed;
        if ((i += passed) === length) break;
      }
      result[i] = varyPart(kind, result[i], picker, rng);
    }
    return Object.freeze(result);
  }

  return defineGene<readonly T[]>({
    shape: `${length} of ${kind.shape}`,
    size:
      typeof size === 'number' ? size * length : (value) => value.reduce((all, part) => all + sizeOf(kind, part), 0),
    sample: (rng) => build(() => kind.sample(rng)),
    cross,
    vary,
    adopt(value, path) {
      const items = requireItems(value, length, length, path);
      return build((i) => kind.adopt(items[i], pathTo(path, i)));
    },
    distance(a, b) {
      let total = 0;
      const [mine, theirs] = [[...a], [...b]];
      for (let i = 0; i < length; i++) if (mine[i] !== theirs[i]) total += kind.distance(mine[i], theirs[i]);
      return total / (length || 1);
    },
    map: (value, replace) => build((i) => replace(kind, value[i], i)),
  });
}

export function requireItems(value: unknown, least: number, most: number, path: string): readonly unknown[] {
  if (!Array.isArray(value)) throw new Flaw(path, `is ${quote(value)}, not an array`);
  if (value.length < least || value.length > most) {
    throw new Flaw(path, `has ${value.length} items, not ${least === most ? least : `${least} to ${most}`}`);
  }
  return value;
}
