// Neighbouring steps of a list behave alike. So only a few of them, the leaders, have a process fitted, and each of the
// others borrows the nearest leader's. A longer list then costs a search no points and no rounds.
import { isStep, type Aim } from '../../problem/aims.ts';

const LEADERS = 10;

/** For each aim, the place of its leader among them. Most lead themselves. */
export function leadersOf(aims: readonly Aim[]): number[] {
  const lists = new Map<string, number[]>();
  aims.forEach((aim, at) => {
    const key = isStep(aim) && JSON.stringify([aim.metric.replace(/\d+$/, ''), aim.of, aim.case]);
    if (key)
      lists
        .set(key, lists.get(key) ?? [])
        .get(key)!
        .push(at);
  });
  const leaders = [...aims.keys()];
  for (const places of lists.values()) {
    const size = Math.ceil(places.length / LEADERS);
    places.forEach((at, i) => (leaders[at] = places[Math.min(i - (i % size) + (size >> 1), places.length - 1)]));
  }
  return leaders;
}

export const processesFor = (aims: readonly Aim[]): number => new Set(leadersOf(aims)).size;
