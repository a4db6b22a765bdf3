// The threat of a platform, after Harisa, Nugroho, Umaroh and Astuti 2023 (2.1). The paper gives no stats; these are ours.

export interface Enemy {
  /** Of one attack. */
  damage: number;
  /** Attacks a second. */
  frequency: number;
  health: number;
  speed: number;
}

export type Platform = readonly Enemy[];

export interface Player {
  health: number;
  speed: number;
}

const PLAYER: Player = { health: 100, speed: 5 };

/** The value at which each sum counts in full. The paper normalises its sums, but does not say how. */
const FULL = { damage: 2, health: 10, speed: 8 };

/** From 0 to 1: the mean of the paper's three sums (equations 1 to 3), each as a share of its full value. */
export function threatOf(enemies: Platform, player = PLAYER): number {
  const share = (full: number, term: (enemy: Enemy) => number): number =>
    Math.min(1, enemies.reduce((sum, enemy) => sum + term(enemy), 0) / full);
  const damage = share(FULL.damage, (enemy) => (enemy.damage * enemy.frequency) / player.health);
  const health = share(FULL.health, (enemy) => enemy.health / player.health);
  const speed = share(FULL.speed, (enemy) => enemy.speed / player.speed);
  return (damage + health + speed) / 3;
}

/** The paper's bands end at 0.3 and 0.6, and are given to two decimals. */
export function difficultyOf(threat: number): 'easy' | 'medium' | 'hard' {
  const percent = Math.round(100 * threat);
  return percent <= 30 ? 'easy' : percent <= 60 ? 'medium' : 'hard';
}
