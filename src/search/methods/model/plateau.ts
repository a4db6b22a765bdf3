// A plateau is where genomes all give the very same result, such as a player who always wins. It has no slope to
// follow, so the way off it is many genomes with few trials each, and the first that differ are precious.
import { isBand, type Aim } from '../../../problem/aims.ts';
import { momentsOf } from '../../../trials/tally.ts';
import type { Point } from './points.ts';

/** With more of the points off it, there are slopes enough. */
const MOST_OFF = 0.15;

/** The points that lie off a plateau which misses a goal. Undefined if there is no such plateau. */
export function offPlateau<G>(aims: readonly Aim[], points: readonly Point<G>[]): Set<Point<G>> | undefined {
  for (const aim of aims.filter(({ of }) => of !== 'sd')) {
    const constants = points.map(({ tally }) => {
      const moments = momentsOf(tally, aim);
      return moments && moments.min === moments.max ? moments.min : Infinity;
    });
    const usual = constants.toSorted((a, b) => a - b || 0)[points.length >> 1];
    const off = points.filter((_, i) => constants[i] !== usual);
    const isWanted = isBand(aim) && usual >= aim.low && usual <= aim.high;
    if (usual < Infinity && !isWanted && off.length <= MOST_OFF * points.length) return new Set(off);
  }
  return undefined;
}
