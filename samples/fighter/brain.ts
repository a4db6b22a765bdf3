import { curveAt, type Curve } from 'ga-run/runtime';

/** For each action, a curve over each thing that it weighs. */
export interface Brain {
  strong: { distance: Curve; sinceAttack: Curve };
  normal: { distance: Curve; sinceAttack: Curve };
  parry: { distance: Curve; sinceAttack: Curve };
  chase: { distance: Curve; health: Curve };
  heal: { health: Curve; enemyHealth: Curve; itemDistance: Curve };
  ultimate: { distance: Curve; power: Curve };
}
export type Action = keyof Brain;

/** What a fighter knows, each from 0 to 1. */
export interface Senses {
  distance: number;
  /** The time since the enemy last began an attack. */
  sinceAttack: number;
  health: number;
  enemyHealth: number;
  /** Undefined while the ring holds no healing item. */
  itemDistance: number | undefined;
  power: number;
}

/** The share of a full power bar that unlocks the ultimate. */
export const UNLOCKED = 0.5;

export const ACTIONS: readonly Action[] = ['chase', 'strong', 'normal', 'parry', 'heal', 'ultimate'];

/** The action with the highest utility; of equals, the first in `ACTIONS`. */
export function choose(brain: Brain, senses: Senses): Action {
  let best = ACTIONS[0];
  let highest = -Infinity;
  for (const action of ACTIONS) {
    const score = utility(brain, action, senses);
    if (score <= highest) continue;
    best = action;
    highest = score;
  }
  return best;
}

/** The mean of an action's curves, or -Infinity while the action is impossible. */
export function utility(brain: Brain, action: Action, senses: Senses): number {
  const { distance, sinceAttack, health, enemyHealth, itemDistance, power } = senses;
  switch (action) {
    case 'strong':
      return (curveAt(brain.strong.distance, distance) + curveAt(brain.strong.sinceAttack, sinceAttack)) / 2;
    case 'normal':
      return (curveAt(brain.normal.distance, distance) + curveAt(brain.normal.sinceAttack, sinceAttack)) / 2;
    case 'parry':
      return (curveAt(brain.parry.distance, distance) + curveAt(brain.parry.sinceAttack, sinceAttack)) / 2;
    case 'chase':
      return (curveAt(brain.chase.distance, distance) + curveAt(brain.chase.health, health)) / 2;
    case 'heal': {
      if (itemDistance === undefined) return -Infinity;
      const need = curveAt(brain.heal.health, health) + curveAt(brain.heal.enemyHealth, enemyHealth);
      return (need + curveAt(brain.heal.itemDistance, itemDistance)) / 3;
    }
    case 'ultimate':
      if (power < UNLOCKED) return -Infinity;
      return (curveAt(brain.ultimate.distance, distance) + curveAt(brain.ultimate.power, power)) / 2;
  }
}
