// The trials that a model is fitted to, gathered by genome. Past a limit, near neighbours are joined, so that every
// trial counts however long the search.
import type { Posterior } from '../../../model/response.ts';
import { square, sum } from '../../../numeric/math.ts';
import { joinTallies, type Tally } from '../../../trials/tally.ts';

export interface Point<G> {
  /** Of several that were joined, the one with most trials. Absent where it may not be tried again. */
  genome?: G;
  /** Its features; of several, their mean. */
  at: number[];
  tally: Tally;
  /** Its trials come from an earlier run. */
  isEarlier: boolean;
  /** By fit: the last stand-in for its wins and losses. */
  readings: (Posterior | undefined)[];
}

/** A point that gains less than this share of its trials stays where it is, and so stays that of its genome. */
const SLIGHT = 0.1;
/** Added to a squared distance, since a breakpoint may lie between the nearest neighbours. */
const BREAKPOINT = 0.001;
/** The squared distance from the champion at which joining costs half as much. */
const NEARBY = 0.05;

export function squaredDistance(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += square(a[i] - b[i]);
  return total;
}

function join<G>(a: Point<G>, b: Point<G>): Point<G> {
  const [more, fewer] = a.tally.trials >= b.tally.trials ? [a, b] : [b, a];
  const share = fewer.tally.trials / (more.tally.trials + fewer.tally.trials);
  return {
    ...more,
    at: share < SLIGHT ? more.at : more.at.map((x, i) => x + share * (fewer.at[i] - x)),
    tally: joinTallies(more.tally, fewer.tally),
  };
}

/** Adds it at the end, with the trials that its genome already has. */
export function addPoint<G>(points: Point<G>[], point: Point<G>): void {
  const twin = points.findIndex((old) => old.isEarlier === point.isEarlier && squaredDistance(old.at, point.at) === 0);
  points.push(twin < 0 ? point : { ...join(points.splice(twin, 1)[0], point), readings: [] });
}

/** Joins the pairs that cost least: near each other, with few trials, and far from `centre`. The `kept` stay apart. */
export function limitPoints<G>(
  points: Point<G>[],
  most: number,
  centre?: readonly number[],
  kept?: ReadonlySet<Point<G>>,
): void {
  while (points.length > most) {
    const scales = points.map(
      (point) => (kept?.has(point) ? 1e6 : 1) / (centre ? NEARBY + squaredDistance(point.at, centre) : 1),
    );
    const pairs = points.slice(1).map(({ at, tally, isEarlier }, before) => {
      let best = { cost: Infinity, i: before + 1, j: 0 };
      for (let j = 0; j <= before; j++) {
        if (points[j].isEarlier !== isEarlier) continue;
        const trials = 1 / sum([1 / tally.trials, 1 / points[j].tally.trials]);
        const cost = trials * (squaredDistance(at, points[j].at) + BREAKPOINT) * Math.max(scales[best.i], scales[j]);
        if (cost < best.cost) best = { cost, i: best.i, j };
      }
      return best;
    });
    const [touched, gone] = [new Set<number>(), new Set<Point<G>>()];
    for (const { i, j } of pairs.sort((a, b) => a.cost - b.cost).slice(0, Math.min(points.length - most, most / 4))) {
      if (touched.has(i) || touched.has(j)) continue;
      touched.add(i).add(j);
      points[i] = join(points[i], points[j]);
      gone.add(points[j]);
    }
    points.splice(0, points.length, ...points.filter((point) => !gone.has(point)));
  }
}
