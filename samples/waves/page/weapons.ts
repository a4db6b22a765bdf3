// What the page adds to the notebook's fight: three weapons for the player, and for each enemy armour against one.
import type { Build } from '../build.ts';
import type { Fighter, Input } from '../fighter.ts';
import { step, type Game } from '../game.ts';

export const weapons = {
  sword: { attack: 'melee', defence: 'block', damage: 30, attackSpeed: 2, range: 3.5, movement: 4.5 },
  sling: { attack: 'ranged', defence: 'dash', damage: 13, attackSpeed: 3.5, range: 6.5, movement: 4 },
  bow: { attack: 'ranged', defence: 'dash', damage: 36, attackSpeed: 1.2, range: 11, movement: 3 },
} as const;
export type Weapon = keyof typeof weapons;
export const weaponNames = Object.keys(weapons) as Weapon[];

export const HEALTH = 1500;
/** Armour divides its weapon's damage by this. */
const ARMOUR = 4;
/** Seconds from taking a weapon until it can attack, so that changing at random does not pay. */
const DRAW = 0.6;

export const armourOf = ({ build }: Fighter): Weapon => (build as Build & { armour: Weapon }).armour;

/** A change of weapon costs the attacks under way, so every hit is by the weapon in hand. */
export function arm({ player, playerShots }: Game, weapon: Weapon): void {
  const { attack, defence, ...stats } = weapons[weapon];
  const build = { ...player.build, attack, defence };
  Object.assign(player, { build, stats: { ...stats, health: HEALTH }, windup: 0, defending: 0, attackWait: DRAW });
  playerShots.length = 0;
}

/** One tick. The notebook's game knows no armour, so for that tick an armoured enemy has more health instead. */
export function fight(game: Game, weapon: Weapon, input: Input): void {
  const armoured = game.fighting.filter((enemy) => armourOf(enemy) === weapon);
  for (const enemy of armoured) enemy.health *= ARMOUR;
  step(game, input);
  for (const enemy of armoured) enemy.health /= ARMOUR;
}
