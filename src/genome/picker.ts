import { ln } from '../numeric/math.ts';
import type { Rng } from '../numeric/rng.ts';
import { sizeOf, type Kind } from './kind.ts';

/** Past every trait, and still a small integer. */
const NEVER = 0x3fffffff;

let known = { rate: 0, logMiss: 0 };

/** Says which traits a mutation changes, by counting down those to pass over. */
export class Picker {
  skip = 0;
  private logMiss: number;

  constructor(
    size: number,
    rate: number,
    private readonly rng: Rng,
  ) {
    if (rate !== known.rate) known = { rate, logMiss: ln(1 - rate) };
    this.logMiss = known.logMiss;
    this.advance();
    if (this.skip < size) return;
    this.skip = rng.int(0, size - 1);
    this.logMiss = 0;
  }

  /** Called by the trait that it landed on. The gaps are geometric, so the cost follows the changes and not the traits. */
  advance(): void {
    this.skip = this.logMiss === 0 ? NEVER : Math.min(NEVER, Math.floor(ln(1 - this.rng.float()) / this.logMiss)) | 0;
  }
}

/** Changes each trait with the given chance (by default, one over their number), and at least one. */
export function mutateTraits<T>(kind: Kind<T>, value: T, rng: Rng, chance?: number): T {
  const size = sizeOf(kind, value);
  return size === 0 ? value : kind.vary(value, new Picker(size, chance ?? 1 / size, rng), rng);
}

/** Varies one part of a container if the picker lands in it, and otherwise passes over it. */
export function varyPart<T>(kind: Kind<T>, part: T, picker: Picker, rng: Rng): T {
  const size = sizeOf(kind, part);
  if (picker.skip < size) return kind.vary(part, picker, rng);
  picker.skip -= size;
  return part;
}
