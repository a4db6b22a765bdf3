// The range of each trait that people have played, and how a genome is brought into it.
import { pathOfPart, traitsOf } from '../../genome/space.ts';
import type { Kind } from '../../genome/kind.ts';
import { observe } from '../../genome/observe.ts';
import { clamp } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';

export interface PlayedRange<G> {
  /** The paths of its traits that lie outside, and of its numbers that are at an end where their gene goes further. */
  outside(genome: G): string[];
  atEnds(genome: G): string[];
  /** With each trait that lies outside moved in. Only a variant or a list's length may then be left outside. */
  movedIn(genome: G, rng: Rng): G;
  /** The same for a random genome, whose numbers are to lie evenly over the range. */
  shrunkIn(genome: G, rng: Rng): G;
}

type Replace = <U>(kind: Kind<U>, value: U, path: string) => U;

const mapTraits = <T>(kind: Kind<T>, value: T, replace: Replace, path = ''): T =>
  kind.map && !kind.space.isSealed
    ? kind.map(value, (own, part, key) => mapTraits(own, part, replace, pathOfPart(path, key)))
    : replace(kind, value, path);

/** Each number or label in a value, by a name. A curve is its heights. */
function eachSeen<T>(
  kind: Kind<T>,
  value: T,
  path: string,
  visit: (name: string, seen: number | string, path: string) => void,
): void {
  observe(kind, value, path, (own, seen) =>
    typeof seen === 'object'
      ? seen.heights.forEach((height, i) => visit(`${own}@${i}`, height, own))
      : visit(own, seen, own),
  );
}

export function playedRangeOf<G>(kind: Kind<G>, genomes: readonly G[]): PlayedRange<G> {
  const [ends, labels] = [new Map<string, [number, number]>(), new Set<string>()];
  /** By path, the values that people played. */
  const values = new Map<string, unknown[]>();
  for (const genome of genomes) {
    eachSeen(kind, genome, '', (name, seen) => {
      if (typeof seen === 'string') return void labels.add(JSON.stringify([name, seen]));
      const [low, high] = ends.get(name) ?? [seen, seen];
      ends.set(name, [Math.min(low, seen), Math.max(high, seen)]);
    });
    mapTraits(
      kind,
      genome,
      (_, value, path) => (
        values
          .set(path, values.get(path) ?? [])
          .get(path)!
          .push(value),
        value
      ),
    );
  }

  const variants = new Set(traitsOf(kind.space).flatMap(({ parent }) => parent?.path ?? []));

  function outsideIn<T>(own: Kind<T>, value: T, from: string): string[] {
    const paths = new Set<string>();
    eachSeen(own, value, from, (name, seen, path) => {
      const [low, high] = ends.get(name) ?? [NaN, NaN];
      const isInside =
        typeof seen === 'string' ? labels.has(JSON.stringify([name, seen])) : seen >= low && seen <= high;
      if (!isInside) paths.add(path || 'genome');
    });
    return [...paths];
  }

  /** The gene's nearest value to `wanted` in the range, if it has one. */
  function numberIn({ coordinates, space }: Kind<number>, wanted: number, [low, high]: readonly number[]): number {
    if (!coordinates || space.type !== 'number') return wanted;
    const value = clamp(clamp(wanted, low, high), space.range.min, space.range.max);
    const [{ at, spacing }] = coordinates.read(value);
    if (spacing === 0) return value;
    const snapped = coordinates.write(NaN, [at]);
    const inward = snapped + space.range.step * (snapped < low ? 1 : snapped > high ? -1 : 0);
    return coordinates.write(NaN, [coordinates.read(Math.max(inward, space.range.min))[0].at]);
  }

  const moved = (genome: G, rng: Rng, isShrunk: boolean): G =>
    mapTraits(kind, genome, <U>(own: Kind<U>, value: U, path: string): U => {
      const range = ends.get(path);
      if (own.space.type === 'number' && own.coordinates && range && !own.space.isSealed) {
        const wanted = isShrunk
          ? range[0] + own.coordinates.read(value)[0].at * (range[1] - range[0])
          : (value as number);
        return outsideIn(own, value, path).length > 0 || isShrunk
          ? (numberIn(own as unknown as Kind<number>, wanted, range) as U)
          : value;
      }
      // A variant's fields would not fit another's name.
      return !variants.has(path) && values.has(path) && outsideIn(own, value, path).length > 0
        ? (rng.pick(values.get(path)!) as U)
        : value;
    });

  return {
    outside: (genome) => outsideIn(kind, genome, ''),
    atEnds(genome) {
      const paths = new Set<string>();
      mapTraits(kind, genome, ({ space }, value, path) => {
        const [low, high] = ends.get(path) ?? [];
        if (space.type !== 'number' || typeof value !== 'number' || low === undefined) return value;
        const near = Math.max(space.range.step * 0.999, (high! - low) / 100);
        if (
          (value - low <= near && low > space.range.min + near) ||
          (high! - value <= near && high! < space.range.max - near)
        )
          paths.add(path || 'genome');
        return value;
      });
      return [...paths];
    },
    movedIn: (genome, rng) => (outsideIn(kind, genome, '').length > 0 ? moved(genome, rng, false) : genome),
    shrunkIn: (genome, rng) => moved(genome, rng, true),
  };
}
