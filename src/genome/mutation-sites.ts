// Chooses which traits of a genome a mutation changes.
import { ln } from '../numeric/math.ts';
import type { Rng } from '../numeric/rng.ts';
import { sizeOf, type Kind, type Sites } from './kind.ts';

/** Past every trait, and still a small integer. */
const NEVER = 0x3fffffff;

/**
 * Says which traits a mutation changes, by counting down those to pass over. The gaps are geometric, so the cost
 * follows the changes and not the traits, and a gap may run on from one genome into the next.
 */
export class MutationSites implements Sites {
  skip = 0;
  private rate = -1;
  private logMiss = -Infinity;
  /** The rest of a gap that passed over all of the present genome, or -1. */
  private held = -1;

  /** `chance` is for each trait. By default it is one over their number. */
  constructor(
    private readonly rng: Rng,
    private readonly chance?: number,
  ) {}

  /** Readies it for a genome of this many traits, so that it lands on at least one. */
  aim(size: number): this {
    const rate = this.chance ?? 1 / size;
    if (this.held >= 0) this.skip = this.held;
    this.held = -1;
    if (rate !== this.rate) {
      this.rate = rate;
      this.logMiss = ln(1 - rate);
      this.advance();
    }
    if (this.skip >= size) {
      this.held = this.logMiss === 0 ? NEVER : this.skip - size;
      this.skip = this.rng.int(0, size - 1);
    }
    return this;
  }

  /** Called by the trait that it landed on. */
  advance(): void {
    const isOver = this.held >= 0 || this.logMiss === 0;
    this.skip = isOver ? NEVER : Math.min(NEVER, Math.floor(ln(1 - this.rng.float()) / this.logMiss)) | 0;
  }
}

/** Changes each trait with the given chance, and at least one. */
export function mutateTraits<T>(kind: Kind<T>, value: T, rng: Rng, chance?: number): T {
  const size = sizeOf(kind, value);
  return size === 0 ? value : kind.vary(value, new MutationSites(rng, chance).aim(size), rng);
}

/** Varies one part of a container if a site lies in it, and otherwise passes over it. */
export function varyPart<T>(kind: Kind<T>, part: T, sites: Sites, rng: Rng): T {
  const size = sizeOf(kind, part);
  if (sites.skip < size) return kind.vary(part, sites, rng);
  sites.skip -= size;
  return part;
}
