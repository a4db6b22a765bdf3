// An enemy's fitness. The four parts and their order are the paper's; the weights are ours.
import type { Build } from './build.ts';
import type { Fighter } from './fighter.ts';

const weights = { damage: 1, nearMisses: 0.2, position: 5, seconds: 0.25 };
/** A melee enemy that stays this many metres from a ranged player earns nothing for its position. */
const FAR = 10;

export interface Report {
  threat: number;
  /** Dealt to the player. */
  damage: number;
  /** The damage of attacks that only just missed. */
  nearMisses: number;
  /** How well it kept the distance that suits it, from 0 to 1. */
  position: number;
  /** Time alive. */
  seconds: number;
}

export function report(enemy: Fighter, player: Build): Report {
  const { dealt: damage, nearlyDealt: nearMisses, seconds } = enemy;
  const position = positionOf(enemy, player);
  const threat =
    weights.damage * damage + weights.nearMisses * nearMisses + weights.position * position + weights.seconds * seconds;
  return { threat, damage, nearMisses, position, seconds };
}

function positionOf({ build, stats, metreSeconds, seconds }: Fighter, player: Build): number {
  if (build.attack === player.attack) return 0.5;
  const metres = metreSeconds / seconds;
  return build.attack === 'melee' ? Math.max(0, 1 - metres / FAR) : Math.min(1, metres / stats.range);
}
