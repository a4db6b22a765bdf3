import { ln } from '../numeric/math.ts';
import type { Rng } from '../numeric/rng.ts';
import { sizeOf, type Kind } from './kind.ts';

/** Says which traits a mutation changes, by counting down those to pass over. */
export interface Picker {
  skip: number;
  /** Called by the trait that it landed on. */
  advance(): void;
}

/** Changes each trait with the given chance (by default, one over their number), and at least one. */
export function mutateTraits<T>(kind: Kind<T>, value: T, rng: Rng, chance?: number): T {
  const size = sizeOf(kind, value);
  if (size === 0) return value;
  const rate = chance ?? 1 / size;
  // The gaps between changed traits are geometric, so the cost follows the changes and not the traits.
  let logMiss = rate > 0 ? ln(1 - rate) : 0;
  const gap = (): number => (logMiss === 0 ? Infinity : Math.floor(ln(1 - rng.float()) / logMiss));
  const picker: Picker = { skip: gap(), advance: () => void (picker.skip = gap()) };
  if (picker.skip >= size) {
    picker.skip = rng.int(0, size - 1);
    logMiss = 0;
  }
  return kind.vary(value, picker, rng);
}

/** Varies one part of a container if the picker lands in it, and otherwise passes over it. */
export function varyPart<T>(kind: Kind<T>, part: T, picker: Picker, rng: Rng): T {
  const size = sizeOf(kind, part);
  if (picker.skip < size) return kind.vary(part, picker, rng);
  picker.skip -= size;
  return part;
}
