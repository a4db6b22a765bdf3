// The paper names the moves but gives no numbers, so these are ours. Times are in ticks, lengths in metres.

export const TICKS_A_SECOND = 10;

export interface Attack {
  reach: number;
  /** From the start of the attack to the blow. */
  windUp: number;
  /** From the blow to the next action. */
  recovery: number;
  damage: number;
  /** How far a hit throws the enemy. */
  push: number;
  /** The share of the power bar that a hit fills. */
  power: number;
}

/**
 * A normal attack lands first and breaks off a strong one; a strong attack reaches farther and hits harder.
 * The ultimate can be neither parried nor broken off. It spends all power, and its damage here is for a full bar.
 */
export const ATTACKS: Record<'normal' | 'strong' | 'ultimate', Attack> = {
  normal: { reach: 2, windUp: 5, recovery: 2, damage: 10, push: 0.3, power: 0.1 },
  strong: { reach: 2.8, windUp: 8, recovery: 6, damage: 18, push: 1, power: 0.15 },
  ultimate: { reach: 3.6, windUp: 8, recovery: 8, damage: 60, push: 3, power: 0 },
};

/** A blow that meets the guard staggers the attacker. A guard that meets nothing leaves the fighter open. */
export const PARRY = { guard: 4, recovery: 5, stagger: 10 };

/** How long a fighter who is hit cannot act. */
export const FLINCH = 3;

/** Each hit adds `bonus` to the next, up to `longest` times. A blow that misses or is parried ends the chain. */
export const CHAIN = { bonus: 0.2, longest: 2 };

/** One item at a time appears, `wait` after the last was taken, and restores a share of full health. */
export const ITEM = { wait: 100, restores: 0.15, reach: 0.6 };
