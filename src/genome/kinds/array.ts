// `gene.array`: a fixed number of values of one gene.
import { InvalidValue, pathTo } from '../../input/json.ts';
import { quote, requireKnown, requireWhole } from '../../input/messages.ts';
import type { Rng } from '../../numeric/rng.ts';
import { defineGene, kindOf } from '../define.ts';
import { BLEND_CHANCE, blendShare, sizeOf, type Blend, type Gene, type Kind, type Sites } from '../kind.ts';
import { MOST_TRAITS, requireTraits } from '../limits.ts';
import { varyPart } from '../mutation-sites.ts';
import { requireNumberItem, requireTrend, withTrend, type Trend } from './trend.ts';

/**
 * A fixed number of values, each with a place of its own. With `trend`, a table of numbers that never falls, or never
 * rises: experience or prices by level.
 */
export function array<T>(item: Gene<T>, length: number, options: { trend?: Trend } = {}): Gene<readonly T[]> {
  const kind = kindOf(item, 'gene.array: the item');
  requireWhole('gene.array: length', length, 0, MOST_TRAITS);
  requireKnown('gene.array', 'option', options, ['trend']);
  if (options.trend === undefined) return defineGene(arrayKind(kind, length));
  requireTrend('gene.array', options.trend);
  requireNumberItem(kind.space);
  const table = withTrend(arrayKind(kind as unknown as Kind<number>, length), options.trend);
  return defineGene(table) as unknown as Gene<readonly T[]>;
}

function arrayKind<T>(kind: Kind<T>, length: number): Kind<readonly T[]> {
  const { size } = kind;
  if (typeof size === 'number') requireTraits('gene.array', size * length);

  function build(part: (index: number) => T): readonly T[] {
    const result: T[] = [];
    for (let i = 0; i < length; i++) result.push(part(i));
    return Object.freeze(result);
  }

  // V8 spreads a frozen array fast, but is slow to index it and slower still to slice or map it.
  function crossOpen(a: readonly T[], b: readonly T[], rng: Rng): [T[], T[]] {
    const first = [...a];
    const second = [...b];
    if (!kind.swaps) for (let i = 0; i < length; i++) [first[i], second[i]] = kind.cross(first[i], second[i], rng);
    else if (kind.swaps.blend && rng.chance(BLEND_CHANCE)) blendAll(first, second, kind.swaps.blend, blendShare(rng));
    else swapSome(first, second, rng);
    return [first, second];
  }

  function varyOpen(items: T[], sites: Sites, rng: Rng): readonly T[] {
    if (size === 1) {
      let passed = 0;
      for (; passed + sites.skip < length; passed++) {
        passed += sites.skip;
        sites.skip = 0;
        items[passed] = kind.vary(items[passed], sites, rng);
      }
      sites.skip -= length - passed;
    } else for (let i = 0; i < length; i++) items[i] = varyPart(kind, items[i], sites, rng);
    return Object.freeze(items);
  }

  return {
    space: { type: 'array', item: kind.space, length },
    shape: `${length} of ${kind.shape}`,
    uniqueness: kind.uniqueness,
    size:
      typeof size === 'number' ? size * length : (value) => value.reduce((all, part) => all + sizeOf(kind, part), 0),
    sample: (rng) => build(() => kind.sample(rng)),
    cross(a, b, rng) {
      const [first, second] = crossOpen(a, b, rng);
      return [Object.freeze(first), Object.freeze(second)];
    },
    vary: (value, sites, rng) => varyOpen([...value], sites, rng),
    drafts: { cross: crossOpen, vary: varyOpen },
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
  };
}

/** Coins that are tossed in one draw. So many bits are still a small integer to V8. */
const COINS = 30;

const highestBit = (bits: number): number => 31 - Math.clz32(bits);

/** Swaps each item or not, in place. It visits only those whose coins came up. */
function swapSome<T>(first: T[], second: T[], rng: Rng): void {
  for (let from = 0; from < first.length; from += COINS) {
    const tosses = 1 << Math.min(COINS, first.length - from);
    for (let swaps = (rng.float() * tosses) | 0; swaps !== 0; swaps &= swaps - 1) {
      const i = from + highestBit(swaps & -swaps);
      const mine = first[i];
      first[i] = second[i];
      second[i] = mine;
    }
  }
}

/** Moves both along the line between them, which suits traits that act together. */
function blendAll<T>(first: T[], second: T[], blend: Blend<T>, share: number): void {
  for (let i = 0; i < first.length; i++) {
    const x = first[i];
    const y = second[i];
    if (x === y) continue;
    first[i] = blend(x, y, share);
    second[i] = blend(y, x, share);
  }
}

export function requireItems(value: unknown, least: number, most: number, path: string): readonly unknown[] {
  if (!Array.isArray(value)) throw new InvalidValue(path, `is ${quote(value)}, not an array`);
  if (value.length < least || value.length > most) {
    throw new InvalidValue(path, `has ${value.length} items, not ${least === most ? least : `${least} to ${most}`}`);
  }
  return value;
}
