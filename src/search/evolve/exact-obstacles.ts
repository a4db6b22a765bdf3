// What keeps a winner out of its bands where there is no noise, so that each genome that was played is proof enough.

import { boundsReachedBy, type Bound } from '../../genome/bounds.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { valueOf } from '../../trials/tally.ts';
import type { Obstacle } from '../model/obstacles.ts';
import { gapTo } from '../score.ts';

/** `misses` are indexes of aims. `bounds` leaves out any from which another genome was away, and did just the same. */
export function exactObstaclesOf<G>(
  { aims, kind }: ResolvedProblem<G>,
  winner: Tried<G>,
  tried: readonly Tried<G>[],
  misses: readonly number[],
): { obstacles: Obstacle[]; bounds: Bound[] } {
  const isSame = ({ tally }: Tried<G>, at: number): boolean =>
    valueOf(tally, aims[at]) === valueOf(winner.tally, aims[at]);
  const equals = tried
    .filter((one) => aims.every((_, at) => isSame(one, at)))
    .map(({ genome }) => boundsReachedBy(kind, genome));
  const bounds = boundsReachedBy(kind, winner.genome).filter(({ path, side }) =>
    equals.every((others) => others.some((other) => other.path === path && other.side === side)),
  );

  function isReached(at: number): boolean {
    const aim = aims[at];
    const [side, edge] = valueOf(winner.tally, aim) < aim.low ? [1, aim.low] : [-1, aim.high];
    return tried.some(({ tally }) => side * (valueOf(tally, aim) - edge) >= 0);
  }
  const alone = misses
    .filter((at) => !isReached(at))
    .map((at): Obstacle =>
      tried.every((one) => isSame(one, at)) && tried.length > 1
        ? { cause: 'flat', aims: [at] }
        : { cause: 'ranges', aims: [at], bounds },
    );
  const isBrokenBy = ({ tally }: Tried<G>, at: number): boolean =>
    gapTo(valueOf(tally, aims[at]), aims[at].low, aims[at].high) > 0;
  const mending = tried.filter((one) => misses.some((at) => !isBrokenBy(one, at)));
  const rivals = [...aims.keys()].filter(
    (at) =>
      isBand(aims[at]) && (misses.includes(at) || (mending.length > 0 && mending.every((one) => isBrokenBy(one, at)))),
  );
  const isConflict = alone.length === 0 && rivals.length > 1;
  return { bounds, obstacles: isConflict ? [{ cause: 'conflict', aims: rivals }] : alone };
}
