import type { Rng } from 'ga-run/runtime';

export interface Point {
  x: number;
  y: number;
}

/** The side of the square ring, in metres. */
export const SIDE = 12;

export const anywhere = (rng: Rng): Point => ({ x: SIDE * rng.float(), y: SIDE * rng.float() });

export function distanceBetween(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/** Moves `point` toward `goal`, or away from it by a negative length, as far as the ropes allow. */
export function stepToward(point: Point, goal: Point, length: number): void {
  const distance = distanceBetween(point, goal);
  if (distance === 0) return;
  const share = Math.min(1, length / distance);
  point.x = Math.max(0, Math.min(SIDE, point.x + share * (goal.x - point.x)));
  point.y = Math.max(0, Math.min(SIDE, point.y + share * (goal.y - point.y)));
}
