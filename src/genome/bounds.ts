// The numbers of a genome that lie at an end of their ranges.

import { readCoordinates } from './coordinates.ts';
import { eachTrait, type Kind } from './kind.ts';
import { rangeOf } from './space.ts';

export interface Bound {
  path: string;
  side: 'lower' | 'upper';
  value: number;
  /** Its place among the genome's coordinates. */
  coordinate: number;
}

/** A continuous trait this near an end of its range, as a share of it, is at that bound. */
const NEAR = 0.03;

export function boundsReachedBy<G>(kind: Kind<G>, genome: G): Bound[] {
  const bounds: Bound[] = [];
  let coordinate = 0;
  eachTrait(kind, genome, (own, value, path) => {
    const [range, coordinates] = [rangeOf(own.space), readCoordinates(own, value)];
    const at = coordinates[0]?.at;
    // A trait with two values is always at an end.
    if (range && range.max - range.min > 1.5 * range.step && (at <= NEAR || at >= 1 - NEAR)) {
      const [side, end] = at < 0.5 ? (['lower', range.min] as const) : (['upper', range.max] as const);
      bounds.push({ path: path || 'genome', side, value: end, coordinate });
    }
    coordinate += coordinates.length;
  });
  return bounds;
}
