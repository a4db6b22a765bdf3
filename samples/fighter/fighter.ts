import type { Rng } from 'ga-run/runtime';
import type { Action, Brain } from './brain.ts';
import type { Stats } from './levels.ts';
import { ATTACKS, CHAIN, FLINCH, PARRY, TICKS_A_SECOND } from './moves.ts';
import { distanceBetween, stepToward, type Point } from './ring.ts';

export interface Contender {
  brain: Brain;
  stats: Stats;
}

/** A contender's state in one fight. Moments are tick numbers. */
export interface Fighter extends Contender, Point {
  health: number;
  power: number;
  chain: number;
  /** Undefined while the fighter hesitates, flinches or staggers. */
  action: Action | undefined;
  began: number;
  attacked: number;
  busyUntil: number;
}

export interface Blow {
  attack: keyof typeof ATTACKS;
  result: 'hit' | 'missed' | 'parried';
}

export function enter({ brain, stats }: Contender, { x, y }: Point): Fighter {
  return {
    brain,
    stats,
    x,
    y,
    health: stats.health,
    power: 0,
    chain: 0,
    action: undefined,
    began: 0,
    attacked: -Infinity,
    busyUntil: 0,
  };
}

/** Metres run in a tick. */
export const stride = ({ stats }: Fighter): number => (3 + stats.speed / 25) / TICKS_A_SECOND;

const isAttack = (action: Action | undefined): action is Blow['attack'] =>
  action === 'normal' || action === 'strong' || action === 'ultimate';

/** Running can be given up at any tick; an attack or a parry must be seen through. */
export function begin(fighter: Fighter, action: Action, now: number): void {
  fighter.action = action;
  fighter.began = now;
  if (action === 'parry') fighter.busyUntil = now + PARRY.guard + PARRY.recovery;
  if (isAttack(action)) {
    fighter.attacked = now;
    fighter.busyUntil = now + ATTACKS[action].windUp + ATTACKS[action].recovery;
  }
}

/** The blow that falls at this tick, if any. It changes nothing, so two blows of one tick are judged alike. */
export function blowOf(attacker: Fighter, enemy: Fighter, now: number): Blow | undefined {
  const attack = attacker.action;
  if (!isAttack(attack) || now !== attacker.began + ATTACKS[attack].windUp) return undefined;
  if (distanceBetween(attacker, enemy) > ATTACKS[attack].reach) return { attack, result: 'missed' };
  const guarded = enemy.action === 'parry' && now <= enemy.began + PARRY.guard;
  return { attack, result: guarded && attack !== 'ultimate' ? 'parried' : 'hit' };
}

export function land({ attack, result }: Blow, attacker: Fighter, enemy: Fighter, now: number, rng: Rng): void {
  const { damage, push, power } = ATTACKS[attack];
  const force = attack === 'ultimate' ? attacker.power : 1 + CHAIN.bonus * attacker.chain;
  if (attack === 'ultimate') attacker.power = 0;
  attacker.chain = result === 'hit' ? Math.min(CHAIN.longest, attacker.chain + 1) : 0;

  if (result === 'parried') {
    halt(attacker, now + PARRY.stagger);
    halt(enemy, now);
  } else if (result === 'hit') {
    const critical = rng.chance(attacker.stats.luck / 200) ? 2 : 1;
    enemy.health -= (damage * force * critical * (50 + 2 * attacker.stats.strength)) / (60 + enemy.stats.endurance);
    attacker.power = Math.min(1, attacker.power + power);
    stepToward(enemy, attacker, -push);
    if (enemy.action !== 'ultimate') halt(enemy, now + FLINCH);
  }
}

function halt(fighter: Fighter, until: number): void {
  fighter.action = undefined;
  fighter.busyUntil = until;
}
