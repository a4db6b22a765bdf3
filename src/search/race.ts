// The one race: the best are played again, and each round drops the worse half, so that luck does not pick the winners.
// `evolve` races genomes where its method is not sure of its own, and a hunt races cases.
//
// Source: successive halving (Karnin, Koren and Somekh 2013).

import type { Procedure } from '../trials/procedure.ts';

/**
 * Gives them all, best first. `round` plays each of some for so many trials, and ranks them by all that they have had.
 */
export function* race<T>(
  entrants: readonly T[],
  { winners, trials }: { winners: number; trials: number },
  round: (field: T[], each: number) => Procedure<T[]>,
): Procedure<T[]> {
  const halved = (size: number): number => Math.max(winners, 1, Math.ceil(size / 2));
  let [field, out, left] = [[...entrants], [] as T[], trials];
  while (field.length > Math.max(1, winners)) {
    let rounds = 0;
    for (let size = field.length; size > Math.max(1, winners); size = halved(size)) rounds++;
    const each = Math.floor(left / rounds / field.length);
    if (each <= 0) break;
    left -= each * field.length;
    const ranked = yield* round(field, each);
    [field, out] = [ranked.slice(0, halved(ranked.length)), [...ranked.slice(halved(ranked.length)), ...out]];
  }
  return [...field, ...out];
}
