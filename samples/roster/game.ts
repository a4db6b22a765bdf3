// Two squads of equal cost meet on a lane, and fight until one is dead or runs away.
import type { Rng } from 'ga-run';

export interface Unit {
  /** In gold. A squad is as many soldiers as `GOLD` buys; what is left over may buy one more, by luck. */
  cost: number;
  hp: number;
  damage: number;
  /** Taken off every hit, so it counts most against light, quick weapons. */
  armour: number;
  /** Attacks a minute. */
  rate: number;
  /** In metres. */
  range: number;
  /** In metres a second. */
  speed: number;
  /** How many others near the target a hit also hurts. */
  splash: number;
}

/** The sheet's columns, for `readTable`. */
export const columns = {
  name: 'string',
  cost: 'number',
  hp: 'number',
  damage: 'number',
  armour: 'number',
  rate: 'number',
  range: 'number',
  speed: 'number',
  splash: 'number',
} as const;

export interface Fight {
  /** Whether the first squad won. */
  won: boolean;
  seconds: number;
}

interface Soldier {
  x: number;
  hp: number;
  /** Seconds until the next attack. */
  wait: number;
  target: Soldier | undefined;
}

interface Squad {
  unit: Unit;
  size: number;
  standing: Soldier[];
  /** Multiplies its damage: above 1 on the higher ground. */
  footing: number;
  /** It runs away once it has lost this share of its soldiers. */
  nerve: number;
}

export const GOLD = 600;
export const TIME_LIMIT = 120;
const TICK = 0.5;
const MISS = 0.25;
const STEEPEST_SLOPE = 0.3;
const SPLASH_SHARE = 0.3;
const SPLASH_RADIUS = 3;

export function fight(first: Unit, second: Unit, rng: Rng): Fight {
  const slope = STEEPEST_SLOPE * (2 * rng.float() - 1);
  const a = muster(first, 0, 1 + slope, rng);
  const b = muster(second, 5 + 40 * rng.float(), 1 - slope, rng);
  // Acting first is an edge, so a coin gives out the first turn.
  const [early, late] = rng.chance(0.5) ? [a, b] : [b, a];
  for (let seconds = TICK; seconds <= TIME_LIMIT; seconds += TICK) {
    if (advance(early, late, rng)) return { won: early === a, seconds };
    if (advance(late, early, rng)) return { won: late === a, seconds };
  }
  const lead = losses(b) - losses(a);
  return { won: lead === 0 ? rng.chance(0.5) : lead > 0, seconds: TIME_LIMIT };
}

function muster(unit: Unit, x: number, footing: number, rng: Rng): Squad {
  const { cost } = unit;
  if (!(cost >= 1 && cost <= GOLD)) throw new Error(`A unit must cost 1 to ${GOLD} gold, but one costs ${cost}.`);
  const spare = GOLD % cost;
  const size = Math.floor(GOLD / cost) + (spare > 0 && rng.chance(spare / cost) ? 1 : 0);
  const standing: Soldier[] = [];
  for (let i = 0; i < size; i++) {
    standing.push({ x: x + 8 * rng.float(), hp: unit.hp, wait: (60 / unit.rate) * rng.float(), target: undefined });
  }
  return { unit, size, standing, footing, nerve: 0.3 + 0.7 * rng.float() };
}

const losses = (squad: Squad): number => 1 - squad.standing.length / squad.size;

/** One tick for one squad. True if it breaks the enemy. */
function advance(squad: Squad, enemy: Squad, rng: Rng): boolean {
  const { range, speed, rate } = squad.unit;
  const stride = speed * TICK;
  for (const soldier of squad.standing) {
    if (!soldier.target || soldier.target.hp <= 0) soldier.target = rng.pick(enemy.standing);
    const gap = soldier.target.x - soldier.x;
    const tooFar = Math.abs(gap) - range;
    if (tooFar > 0) soldier.x += Math.sign(gap) * Math.min(stride, tooFar);
    if (tooFar >= stride) continue;
    // The part of the tick that walking left over goes to the weapon, so that every bit of speed and range counts.
    soldier.wait -= tooFar > 0 ? TICK - tooFar / speed : TICK;
    while (soldier.wait <= 0 && soldier.target.hp > 0) {
      soldier.wait += 60 / rate;
      if (strike(squad, soldier.target, enemy, rng) && losses(enemy) >= enemy.nerve) return true;
    }
  }
  return false;
}

/** One attack. True if anyone falls. */
function strike({ unit, footing }: Squad, target: Soldier, enemy: Squad, rng: Rng): boolean {
  const roll = rng.float();
  if (roll < MISS) return false;
  // The same roll sets the force of a hit, from half to one and a half times the unit's damage.
  const force = unit.damage * footing * (0.5 + (roll - MISS) / (1 - MISS));
  let fell = wound(target, force, enemy.unit);
  for (let i = 0, left = unit.splash; left > 0 && i < enemy.standing.length; i++) {
    const other = enemy.standing[i];
    if (other === target || Math.abs(other.x - target.x) > SPLASH_RADIUS) continue;
    fell = wound(other, force * SPLASH_SHARE, enemy.unit) || fell;
    left--;
  }
  if (fell) enemy.standing = enemy.standing.filter(({ hp }) => hp > 0);
  return fell;
}

function wound(soldier: Soldier, force: number, { armour }: Unit): boolean {
  soldier.hp -= Math.max(1, force - armour);
  return soldier.hp <= 0;
}
