// A run through a dungeon, one fight a day. The hero earns gold, pays for healing and repairs, and buys weapons.
import type { Rng } from 'ga-run';

export interface Economy {
  /** Gold for a fight on the first day, and how much more each day brings. */
  loot: number;
  lootGrowth: number;
  /** For each point of health. */
  healPrice: number;
  /** The share of the purse that the inn takes each night. */
  innFee: number;
  prices: Record<Weapon, number>;
}

const POWER = { Dagger: 4, Bow: 6, Sword: 7, Axe: 9 };
export type Weapon = keyof typeof POWER;
const WEAPONS = Object.keys(POWER) as Weapon[];

export const DAYS = 30;
/** A weapon breaks after so many fights. */
const LIFE = 5;

export interface Run {
  /** By day. Health is as the fight left it. */
  gold: number[];
  health: number[];
  /** The share of the 30 days for which each weapon was bought. */
  picks: Record<Weapon, number>;
  survived: boolean;
}

export function playRun(economy: Economy, rng: Rng): Run {
  // Players differ in what they like.
  const taste = WEAPONS.map(() => Math.exp(rng.normal(0, 0.3)));
  const picks = { Dagger: 0, Bow: 0, Sword: 0, Axe: 0 };
  const [gold, health]: number[][] = [[], []];
  let [purse, hp, power] = [100, 100, 0];

  for (let day = 0; day < DAYS; day++) {
    if (day % LIFE === 0) {
      const worth = (weapon: Weapon): number =>
        (taste[WEAPONS.indexOf(weapon)] * POWER[weapon]) / economy.prices[weapon];
      const [weapon] = WEAPONS.filter((one) => economy.prices[one] <= purse).sort((a, b) => worth(b) - worth(a));
      power = weapon ? POWER[weapon] : 1;
      purse -= weapon ? economy.prices[weapon] : 0;
      if (weapon) picks[weapon] += LIFE / DAYS;
    }
    hp -= (rng.float() * (70 + 4.5 * day)) / Math.sqrt(power);
    if (hp <= 0) break;
    purse += (economy.loot + economy.lootGrowth * day) * (0.5 + rng.float());
    const healed = Math.min(100 - hp, purse / economy.healPrice);
    [hp, purse] = [hp + healed, (purse - healed * economy.healPrice) * (1 - economy.innFee)];
    gold.push(purse);
    health.push(hp - healed);
  }
  return { gold, health, picks, survived: gold.length === DAYS };
}
