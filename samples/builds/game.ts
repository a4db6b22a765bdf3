// A hero with four talents fights a boss, a turn at a time.
import type { Rng } from 'ga-run/runtime';

/** Each talent's one number, as the game ships it. */
export const shipped = {
  /** More damage with each blow. */
  might: 0.6,
  /** The chance of a double blow. */
  keen: 0.06,
  /** More damage with the first blow. */
  ambush: 6,
  /** More damage once the boss is down to a third. */
  execute: 2,
  /** More damage for each turn that has passed. */
  fury: 0.14,
  /** The share of each of the boss's blows that it takes itself. */
  thorns: 0.045,
  /** More health. */
  vigour: 6,
  /** Taken off each of the boss's blows. */
  plate: 0.65,
  /** The chance that the boss misses. */
  dodge: 0.04,
  /** More healing each turn. */
  regrowth: 0.6,
  /** Healing, once, when health falls under 25. */
  rally: 6,
  /** The share of the boss's health that it starts without. */
  curse: 0.055,
  /** The chance that a blow also heals a little. */
  leech: 0.65,
  /** The chance that healing also raises a small guard. */
  ward: 0.65,
  /** The chance that raising a guard also deals a small blow. */
  riposte: 0.65,
};

export type Numbers = typeof shipped;
export type Talent = keyof Numbers;
export const talents = Object.keys(shipped) as Talent[];

const BOSS = { health: 120, blow: 15 };
/** A talent's extra blow, healing or guard. */
const SMALL = 0.9;

/** With `isTold`, its `story` has a row for each turn. */
export function fight(
  numbers: Numbers,
  build: readonly Talent[],
  rng: Rng,
  isTold = false,
): { won: boolean; turns: number; story: object[] } {
  const story: object[] = [];
  const of = (talent: Talent): number => (build.includes(talent) ? numbers[talent] : 0);
  // Some days the boss is fiercer than on others.
  const temper = 0.65 + 0.7 * rng.float();
  let [hero, boss] = [100 + of('vigour'), BOSS.health * (1 - of('curse'))];
  let [rally, guard, extras] = [of('rally'), 0, 0];

  const extra = (talent: Talent, act: (size: number) => void): void => {
    if (!rng.chance(of(talent))) return;
    extras++;
    act(SMALL);
  };
  function strike(damage: number): void {
    boss -= damage;
    extra('leech', heal);
  }
  function heal(health: number): void {
    hero += health;
    extra('ward', brace);
  }
  function brace(size: number): void {
    guard += size;
    extra('riposte', strike);
  }

  for (let turn = 1; ; turn++) {
    [guard, extras] = [0, 0];
    const bonus = of('might') + (turn === 1 ? of('ambush') : 0) + (boss < BOSS.health / 3 ? of('execute') : 0);
    strike((7 + 6 * rng.float() + bonus + of('fury') * (turn - 1)) * (rng.chance(of('keen')) ? 2 : 1));
    heal(2 + of('regrowth'));
    brace(2);
    if (boss > 0 && !rng.chance(of('dodge'))) {
      const blow = BOSS.blow * temper * (0.7 + 0.6 * rng.float());
      hero -= Math.max(0, blow - guard - of('plate'));
      boss -= blow * of('thorns');
    }
    if (hero < 25) [hero, rally] = [hero + rally, 0];
    if (isTold) story.push({ turn, 'extra actions': extras, hero: Math.round(hero), boss: Math.round(boss) });
    if (boss <= 0 || hero <= 0) return { won: hero > 0, turns: turn, story };
  }
}
