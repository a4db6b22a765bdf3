// A level of a platformer: a row of gaps to jump, some with a saw. The bot misjudges each jump by its `sloppiness`.
import type { Rng } from 'ga-run';

export interface Level {
  jumps: number;
  /** In tiles. A jump carries 5. */
  gap: number;
  /** The share of the gaps that have a saw. */
  saws: number;
}

const LIVES = 3;

/** `errorAt` gives how far, in tiles, a player may misjudge a jump. */
export function clears(level: Level, errorAt: (jump: number, hasSaw: boolean) => number, rng: Rng): boolean {
  let lives = LIVES;
  for (let jump = 0; jump < level.jumps && lives > 0; jump++) {
    const hasSaw = rng.chance(level.saws);
    const room = (5 - level.gap) * (hasSaw ? 0.7 : 1);
    while (lives > 0 && Math.abs(rng.normal(0, errorAt(jump, hasSaw))) > room) lives--;
  }
  return lives > 0;
}

export const botClears = (level: Level, sloppiness: number, rng: Rng): boolean => clears(level, () => sloppiness, rng);
