export interface Stats {
  health: number;
  /** Raises the damage dealt. */
  strength: number;
  /** Lowers the damage taken. */
  endurance: number;
  /** Raises the pace of running. */
  speed: number;
  /** Raises the chance of a critical hit. */
  luck: number;
}

/**
 * Health and the caps are Table 1 of Nugroho, Affan and Purnomo (2024). The paper deals each level's points at random;
 * here a stat climbs evenly from 10 to its cap, so that two fighters of one level differ only in how they choose.
 */
export function statsAt(level: number): Stats {
  if (!Number.isInteger(level) || level < 1 || level > 100) {
    throw new Error(`A level is a whole number from 1 to 100, but got ${level}.`);
  }
  const toward = (cap: number): number => Math.round(10 + ((cap - 10) * (level - 1)) / 99);
  return {
    health: 159 + 4 * (level - 1),
    strength: toward(74),
    endurance: toward(63),
    speed: toward(65),
    luck: toward(60),
  };
}
