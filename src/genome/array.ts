import type { Rng } from '../numeric/rng.ts';
import { defineGene, kindOf } from './define.ts';
import { Flaw, pathTo } from './json.ts';
import { sizeOf, type Gene } from './kind.ts';
import { MOST_TRAITS, requireTraits } from './limits.ts';
import { quote, requireWhole } from './messages.ts';
import { varyPart } from './picker.ts';

/** A fixed number of values, each with a place of its own. */
export function array<T>(item: Gene<T>, length: number): Gene<readonly T[]> {
  const kind = kindOf(item, 'gene.array: the item');
  requireWhole('gene.array: length', length, 0, MOST_TRAITS);
  const { size } = kind;
  if (typeof size === 'number') requireTraits('gene.array', size * length);

  // Plain loops throughout: the built-in array methods are several times slower on frozen arrays.
  function build(part: (index: number) => T): readonly T[] {
    const result: T[] = [];
    for (let i = 0; i < length; i++) result.push(part(i));
    return Object.freeze(result);
  }

  function cross(a: readonly T[], b: readonly T[], rng: Rng): [readonly T[], readonly T[]] {
    const first = [...a];
    const second = [...b];
    for (let i = 0, coins = 0; i < length; i++, coins >>= 1) {
      if (kind.swaps && i % 30 === 0) coins = rng.int(0, 0x3fffffff);
      const x = first[i];
      const y = second[i];
      if (!kind.swaps) [first[i], second[i]] = kind.cross(x, y, rng);
      else if (coins & 1) [first[i], second[i]] = [y, x];
    }
    return [Object.freeze(first), Object.freeze(second)];
  }

  return defineGene<readonly T[]>({
    shape: `${length} of ${kind.shape}`,
    size:
      typeof size === 'number' ? size * length : (value) => value.reduce((all, part) => all + sizeOf(kind, part), 0),
    sample: (rng) => build(() => kind.sample(rng)),
    cross,
    vary(value, picker, rng) {
      const result = [...value];
      for (let i = 0; i < length; i++) result[i] = varyPart(kind, result[i], picker, rng);
      return Object.freeze(result);
    },
    adopt(value, path) {
      const items = requireItems(value, length, length, path);
      return build((i) => kind.adopt(items[i], pathTo(path, i)));
    },
    distance(a, b) {
      let total = 0;
      for (let i = 0; i < length; i++) total += kind.distance(a[i], b[i]);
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
