// What a roster's matchups add up to: each unit's scores, who perfect players would pick, and who is dominated.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { ascending, mean, quantile, square } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';
import { sideOf, sidesOfUnit, type Roster } from '../problem/roster/roster.ts';
import { meanOf, momentsOf, type Moments, type Tally } from '../trials/tally.ts';
import { equilibriumOf, type Edges } from './equilibrium.ts';
import { ALPHA, estimateOf, type Estimate } from './estimate.ts';

/** Who beats whom in a roster, and who is worth picking. */
export interface Metagame {
  /** `won[a][b]` is a's mean score against b; `won[a][a]` is 0.5. */
  won: Record<string, Record<string, Estimate>>;
  /** Each unit's mean over its opponents. */
  overall: Record<string, Estimate>;
  /** How often perfect players would pick each unit, if neither saw the other's choice, with an interval. A pair
   *  that is not shown to differ from 0.5 counts as 0.5. */
  picks: Record<string, { share: number; low: number; high: number }>;
  /** For each unit, those that are shown to beat it, and to do about as well or better against every other. */
  dominatedBy: Record<string, string[]>;
}

/** A unit's mean score against another, less 0.5, and its standard error. */
type Grid = { edge: number; error: number }[][];

/** Of the bootstrap. The time for one grows with the cube of the units. */
const resamplesFor = (units: number): number => (units <= 30 ? 200 : 80);

/** The standard errors past which any of so many tests passes by luck only `ALPHA` of the time (Bonferroni). */
const errorsFor = (tests: number): number => normalQuantile(1 - ALPHA / 2 / tests, 0, 1);

function cellOf(moments: Moments | null): Grid[number][number] {
  if (!moments) return { edge: 0, error: 0.5 };
  // One more win and one more loss, so that a short run of equal scores is not taken for certain (Agresti and Caffo
  // 2000).
  const edge = meanOf(moments) - 0.5;
  const [n, shrunk] = [moments.n + 2, (edge * moments.n) / (moments.n + 2)];
  return { edge, error: Math.sqrt((moments.m2 + moments.n * square(edge) + 0.5) / n - square(shrunk)) / Math.sqrt(n) };
}

/** By how many standard errors `a` does better than `b` against a third. */
const lead = (grid: Grid, a: number, b: number, third: number): number =>
  (grid[a][third].edge - grid[b][third].edge) / Math.sqrt(square(grid[a][third].error) + square(grid[b][third].error));

/**
 * No trials can show that two units do just the same against a third. So `a` must be shown to fall short of `b` by less
 * than this share of its edge over `b`, if at all (a test of non-inferiority, Blackwelder 1982).
 */
const SLACK = 0.3;

function isNoWorse(grid: Grid, a: number, b: number, third: number): boolean {
  const error = Math.sqrt(square(grid[a][third].error) + square(grid[b][third].error));
  return lead(grid, a, b, third) + (SLACK * grid[a][b].edge) / error >= errorsFor(1);
}

/**
 * The edges that the trials show. Units that no matchup tells apart share their mean edges: otherwise the luckier of
 * two equal units would get all of their picks. `errors` is how far apart they may seem.
 */
function shownEdges(grid: Grid, errors: number): Edges {
  const units = [...grid.keys()];
  const shown = grid.map((row) => row.map(({ edge, error }) => (Math.abs(edge) > errorsFor(1) * error ? edge : 0)));
  const areAlike = (a: number, b: number): boolean =>
    Math.abs(grid[a][b].edge) <= errors * grid[a][b].error &&
    units.every((c) => c === a || c === b || Math.abs(lead(grid, a, b, c)) <= errors);
  const groups: number[][] = [];
  const groupOf = units.map((unit) => {
    const group = groups.find((members) => members.every((other) => areAlike(unit, other))) ?? [];
    if (group.push(unit) === 1) groups.push(group);
    return group;
  });
  return groupOf.map((own) =>
    Float64Array.from(groupOf, (other) => mean(own.flatMap((a) => other.map((b) => shown[a][b])))),
  );
}

/** The intervals come from grids drawn within each pair's error, in which small edges count too. */
function picksOf(grid: Grid, errors: number): Metagame['picks'][string][] {
  const rng = createRng('picks');
  const resampled = Array.from({ length: resamplesFor(grid.length) }, () => {
    const edges = grid.map(() => new Float64Array(grid.length));
    grid.forEach((row, a) =>
      row.slice(0, a).forEach(({ edge, error }, b) => (edges[b][a] = -(edges[a][b] = rng.normal(edge, error)))),
    );
    return equilibriumOf(edges, 5);
  });
  const tidy = (share: number, places: number): number => Number(share.toFixed(places));
  return equilibriumOf(shownEdges(grid, errors)).map((exact, unit) => {
    const [share, shares] = [tidy(exact, 5), ascending(resampled.map((picks) => picks[unit]))];
    const [low, high] = [ALPHA / 2, 1 - ALPHA / 2].map((level) => tidy(quantile(shares, level), 3));
    return { share, low: Math.min(low, share), high: Math.max(high, share) };
  });
}

export function metagameOf(roster: Roster, tally: Tally): Metagame {
  const { names, pairs } = roster;
  const byUnit = <T>(make: (unit: number) => T): Record<string, T> =>
    Object.fromEntries(names.map((name, unit) => [name, make(unit)]));
  const moments = names.map((_, a) =>
    names.map((_, b) => (a === b ? null : momentsOf(tally, { column: 0, ...sideOf(roster, a, b) }))),
  );
  const grid = moments.map((row, a) => row.map((cell, b) => (a === b ? { edge: 0, error: 0 } : cellOf(cell))));
  const [forPairs, forOpponents] = [errorsFor(pairs.length), errorsFor(names.length)];
  const dominates = (a: number, b: number): boolean =>
    grid[a][b].edge > forPairs * grid[a][b].error &&
    names.every((_, c) => c === a || c === b || (lead(grid, a, b, c) >= -forOpponents && isNoWorse(grid, a, b, c)));
  const picks = picksOf(grid, errorsFor(pairs.length * (names.length - 1)));
  const even = (): Estimate => ({ mean: 0.5, low: 0.5, high: 0.5, trials: 0 });
  return {
    won: byUnit((a) => byUnit((b) => (a === b ? even() : estimateOf(moments[a][b], { isShare: true })))),
    overall: byUnit((a) =>
      estimateOf(momentsOf(tally, { column: 0, sides: sidesOfUnit(roster, a) }), { isShare: true }),
    ),
    picks: byUnit((unit) => picks[unit]),
    dominatedBy: byUnit((b) => names.filter((_, a) => dominates(a, b))),
  };
}
