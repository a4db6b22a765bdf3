import type { Curve } from 'ga-run/runtime';
import type { Brain } from './brain.ts';

/** A curve through [x, y, slope] keys; a key without a slope is level. */
const through = (...keys: [x: number, y: number, slope?: number][]): Curve =>
  keys.map(([x, y, slope = 0]) => ({ x, y, slope }));

/**
 * The shapes that the paper describes, placed to suit this game's moves. On the distance axis, a normal attack reaches
 * 0.25, a strong one 0.35 and the ultimate 0.45. On the time axis, a normal blow falls at 0.17, a strong one at 0.27.
 */
export const designed: Brain = {
  // From the edge of its reach, at an enemy who is recovering or idle.
  strong: {
    distance: through([0, 0.1], [0.3, 1], [0.4, 0], [1, 0]),
    sinceAttack: through([0, 0], [0.15, 0.1], [0.3, 0.45], [1, 0.45]),
  },
  // From close by, best just after the enemy's blow.
  normal: {
    distance: through([0, 1], [0.22, 0.9, -1], [0.3, 0], [1, 0]),
    sinceAttack: through([0, 0.3], [0.15, 0.3], [0.3, 0.8], [1, 0.6]),
  },
  // Within the enemy's reach, at the moment when one guard covers both kinds of blow.
  parry: {
    distance: through([0, 0.7], [0.33, 0.65, -0.3], [0.45, 0], [1, 0]),
    sinceAttack: through([0, 0], [0.15, 1], [0.33, 0], [1, 0]),
  },
  // Whenever the enemy is out of reach, and more keenly in good health.
  chase: {
    distance: through([0, 0], [0.2, 0.3, 2], [0.42, 0.8], [1, 0.8]),
    health: through([0, 0.3, 0.2], [0.3, 0.36, 0.2], [0.7, 0.44, 0.2], [1, 0.5, 0.2]),
  },
  // When hurt, when the enemy is far from beaten, and when the item is near.
  heal: {
    health: through([0, 1], [0.45, 0.9, -0.6], [0.9, 0], [1, 0]),
    enemyHealth: through([0, 0.4, 0.5], [0.3, 0.55, 0.5], [0.7, 0.75, 0.5], [1, 0.9, 0.5]),
    itemDistance: through([0, 1, -0.7], [0.3, 0.79, -0.7], [0.7, 0.51, -0.7], [1, 0.3, -0.7]),
  },
  // As soon as it is unlocked and the enemy is well within its reach.
  ultimate: {
    distance: through([0, 0.9], [0.33, 1], [0.48, 0], [1, 0]),
    power: through([0, 0], [0.45, 0], [0.5, 0.9], [1, 1]),
  },
};
