// `gene.allocation`: a fixed number of points, shared among named keys.
import { InvalidValue, pathTo } from '../../input/json.ts';
import { quote, requireWhole } from '../../input/messages.ts';
import { apportion, clamp, sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { defineGene } from '../define.ts';
import { oneTrait, type Gene } from '../kind.ts';
import { nudge } from './number.ts';
import { builder, requireFields } from './object.ts';

type Points = Readonly<Record<string, number>>;

/** Whole points shared among the keys, always adding up to `total`. */
export function allocation<const K extends string>(keys: readonly K[], total: number): Gene<Record<K, number>> {
  const named = Array.isArray(keys) && keys.length > 0 && keys.every((key) => typeof key === 'string');
  if (!named || new Set(keys).size < keys.length) {
    throw new Error(`gene.allocation needs a list of different names, but got ${quote(keys)}.`);
  }
  requireWhole('gene.allocation: total', total, 0, 1e9);
  const names: readonly string[] = [...keys];
  const build = builder(names);
  const from = (points: readonly number[]): Points => build((i) => points[i]);
  const pointsOf = (value: Points): number[] => names.map((name) => value[name]);
  const changes = total > 0 && names.length > 1;

  /** Stars and bars: every way to share the points is as likely as another. */
  function sample(rng: Rng): Points {
    const places = total + names.length - 1;
    const bars = new Set<number>();
    while (bars.size < names.length - 1) bars.add(rng.int(0, places - 1));
    const edges = [-1, ...[...bars].sort((a, b) => a - b), places];
    return build((i) => edges[i + 1] - edges[i] - 1);
  }

  function mutate(value: Points, rng: Rng): Points {
    const points = pointsOf(value);
    const giver = rng.pick([...points.keys()].filter((i) => points[i] > 0));
    const taker = (giver + rng.int(1, names.length - 1)) % names.length;
    const moved = clamp(Math.round(Math.abs(nudge(rng)) * total), 1, points[giver]);
    points[giver] -= moved;
    points[taker] += moved;
    return from(points);
  }

  /** Each key's points come from either parent, and are then scaled back to the total. */
  function cross(a: Points, b: Points, rng: Rng): [Points, Points] {
    const pairs = names.map((name) => (rng.chance(0.5) ? [a[name], b[name]] : [b[name], a[name]]));
    const child = (side: number): Points =>
      from(
        apportion(
          total,
          pairs.map((pair) => pair[side]),
        ),
      );
    return [child(0), child(1)];
  }

  return defineGene<Points>({
    space: { type: 'allocation', keys: names, total },
    shape: `${total} among ${JSON.stringify(names)}`,
    sample,
    cross,
    ...oneTrait(mutate, changes),
    adopt(value, path) {
      const given = requireFields(value, names, path);
      const wrong = names.find((name) => !Number.isInteger(given[name]) || (given[name] as number) < 0);
      if (wrong !== undefined)
        throw new InvalidValue(pathTo(path, wrong), `is ${quote(given[wrong])}, not a count of points`);
      const points = pointsOf(given as Points).map((n) => n + 0);
      if (sum(points) !== total) throw new InvalidValue(path, `adds up to ${sum(points)}, not ${total}`);
      return from(points);
    },
    distance: (a, b) => sum(names.map((name) => Math.abs(a[name] - b[name]))) / (2 * total || 1),
    coordinates: changes
      ? {
          read: (value) => names.map((name) => ({ at: value[name] / total, spacing: 1 / total })),
          write: (_, to) =>
            from(
              apportion(
                total,
                to.map((share) => clamp(share, 0, 1)),
              ),
            ),
        }
      : undefined,
  }) as Gene<Record<K, number>>;
}
