// The values that a player tries first: every point in one stat, a deck of one card, each number at an end of its
// range.

import { ifValid } from '../input/json.ts';
import type { Rng } from '../numeric/rng.ts';
import type { Kind } from './kind.ts';

function pushed<T>(kind: Kind<T>, value: T, rng: Rng): T {
  const { space, coordinates } = kind;
  if (space.isSealed) return value;
  if (coordinates) {
    const all = coordinates.read(value);
    const one = rng.int(0, all.length - 1);
    return coordinates.write(
      value,
      all.map((_, i) => (space.type === 'allocation' ? Number(i === one) : rng.int(0, 1))),
    );
  }
  const parts: unknown[] = [];
  const whole =
    kind.map?.(value, <U>(own: Kind<U>, part: U) => parts[parts.push(pushed(own, part, rng)) - 1] as U) ?? value;
  if ((space.type !== 'list' && space.type !== 'array') || parts.length === 0 || rng.chance(0.2)) return whole;
  const length = space.type === 'array' ? space.length : rng.pick([space.max, space.max, space.min]);
  // A list may forbid twins.
  return ifValid(() => kind.adopt(new Array(length).fill(parts[0]), '')) ?? whole;
}

/** A random one. */
export const extremeOf = <T>(kind: Kind<T>, rng: Rng): T => pushed(kind, kind.sample(rng), rng);
