// `gene.list`: an unordered squad or deck of varying size.
import { InvalidValue, pathTo, sameJson } from '../../input/json.ts';
import { quote, requireKnown, requireWhole } from '../../input/messages.ts';
import type { Rng } from '../../numeric/rng.ts';
import { defineGene, kindOf } from '../define.ts';
import { sizeOf, type Gene } from '../kind.ts';
import { varyPart } from '../mutation-sites.ts';
import { requireItems } from './array.ts';

const LONGEST = 1000;

export interface ListOptions<T> {
  min: number;
  max: number;
  uniqueBy?: readonly (keyof NoInfer<T> | ((item: NoInfer<T>) => string | number))[];
}

/** An unordered squad or deck; `uniqueBy` names the fields, or gives the keys, that no two items share. */
export function list<T>(item: Gene<T>, options: ListOptions<T>): Gene<readonly T[]> {
  const kind = kindOf(item, 'gene.list: the item');
  requireKnown('gene.list', 'option', options, ['min', 'max', 'uniqueBy']);
  const { min, max, uniqueBy = [] } = options;
  requireWhole('gene.list: min', min, 0, LONGEST);
  requireWhole('gene.list: max', max, 0, LONGEST);
  if (min > max) throw new Error(`gene.list: min (${min}) is above max (${max}).`);
  if (!Array.isArray(uniqueBy)) throw new Error(`gene.list: uniqueBy must be an array, but is ${quote(uniqueBy)}.`);

  const keys = uniqueBy.map((by) => keyReader<T>(by));
  const clash = (a: T, b: T): boolean => keys.some((key) => sameJson(key(a), key(b)));
  const fits = (items: readonly T[], added: T, except = -1): boolean =>
    keys.length === 0 || items.every((other, i) => i === except || !clash(other, added));
  const isUnique = (items: readonly T[]): boolean => items.every((part, i) => fits(items, part, i));

  /** An item that could join, unless the unique keys seem to be used up. */
  function recruit(items: readonly T[], rng: Rng, except?: number): T | undefined {
    for (let tries = 0; tries < 100 + 20 * items.length; tries++) {
      const added = kind.sample(rng);
      if (fits(items, added, except)) return added;
    }
    return undefined;
  }

  function sample(rng: Rng): readonly T[] {
    for (let tries = 0; tries < 20; tries++) {
      const items: T[] = [];
      for (let wanted = rng.int(min, max); items.length < wanted;) {
        const added = recruit(items, rng);
        if (added === undefined) break;
        items.push(added);
      }
      if (items.length >= min) return Object.freeze(items);
    }
    throw new Error(
      `gene.list cannot find ${min} items that differ as uniqueBy asks. Lower min, or allow more values.`,
    );
  }

  /** Adds, drops or replaces one item. */
  function reshape(items: T[], rng: Rng): void {
    const moves = [items.length < max && 'add', items.length > min && 'drop', items.length > 0 && 'replace'];
    const move = rng.pick(moves.filter(Boolean));
    const at = move === 'add' ? items.length : rng.int(0, items.length - 1);
    if (move === 'drop') return void items.splice(at, 1);
    const added = recruit(items, rng, at);
    if (added !== undefined) items[at] = added;
  }

  /** Items trade places between the parents wherever both stay unique. */
  function cross(a: readonly T[], b: readonly T[], rng: Rng): [readonly T[], readonly T[]] {
    const [short, long] = a.length <= b.length ? [[...a], [...b]] : [[...b], [...a]];
    const partners = rng.shuffle([...long.keys()]);
    short.forEach((mine, i) => {
      const twin = long.findIndex((other) => clash(mine, other));
      const j = twin < 0 ? partners[i] : twin;
      const [x, y] = twin < 0 ? (rng.chance(0.5) ? [long[j], mine] : [mine, long[j]]) : kind.cross(mine, long[j], rng);
      if (fits(short, x, i) && fits(long, y, j)) [short[i], long[j]] = [x, y];
    });
    return a.length <= b.length
      ? [Object.freeze(short), Object.freeze(long)]
      : [Object.freeze(long), Object.freeze(short)];
  }

  /** Each item is paired with the nearest that is left; one with no partner counts in full. */
  function distance(a: readonly T[], b: readonly T[]): number {
    if (a.length > b.length) return distance(b, a);
    const left = [...b];
    let total = b.length - a.length;
    for (const mine of a) {
      const gaps = left.map((other) => kind.distance(mine, other));
      const least = Math.min(...gaps);
      left.splice(gaps.indexOf(least), 1);
      total += least;
    }
    return total / (b.length || 1);
  }

  return defineGene<readonly T[]>({
    space: { type: 'list', item: kind.space, min, max },
    shape: `${min} to ${max} of ${kind.shape}`,
    // A function's text changes with every build of a game, so only its being there counts.
    uniqueness: [...uniqueBy.map((by) => (typeof by === 'function' ? '()' : String(by))).sort(), kind.uniqueness ?? '']
      .filter(Boolean)
      .join(),
    // Who is in the list counts as one more trait.
    size: max === 0 ? 0 : (items) => items.reduce((all, part) => all + sizeOf(kind, part), 1),
    sample,
    cross,
    vary(value, sites, rng) {
      const items = [...value];
      items.forEach((part, i) => {
        const varied = varyPart(kind, part, sites, rng);
        if (varied !== part) items[i] = fits(items, varied, i) ? varied : (recruit(items, rng, i) ?? part);
      });
      if (sites.skip-- === 0) {
        sites.advance();
        reshape(items, rng);
      }
      return Object.freeze(items);
    },
    adopt(value, path) {
      const items = Array.from(requireItems(value, min, max, path), (part, i) => kind.adopt(part, pathTo(path, i)));
      if (!isUnique(items)) throw new InvalidValue(path, 'has two items that are the same by uniqueBy');
      return Object.freeze(items);
    },
    distance,
    map(value, replace) {
      const items = value.map((part) => replace(kind, part, null));
      return items.every((part, i) => part === value[i]) || !isUnique(items) ? value : Object.freeze(items);
    },
    observe: (value, path, report) => void (min < max && report(pathTo(path, 'length'), value.length)),
  });
}

function keyReader<T>(by: keyof T | ((item: T) => string | number)): (item: T) => unknown {
  return (item) => {
    const key = typeof by === 'function' ? by(item) : item?.[by];
    if (key !== undefined) return key;
    throw new Error(`gene.list: uniqueBy (${quote(by)}) finds nothing in the item ${quote(item)}.`);
  };
}
