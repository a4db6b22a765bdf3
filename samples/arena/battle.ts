// One battle, a second at a time. The strategies and the result follow Nesheim 2021 (3.1.3, 4.2.3); combat is ours.
import type { Rng } from 'ga-run/runtime';
import { COLUMNS, ROWS, type Setup, type Unit } from './setup.ts';
import { bases, unitTypes, type UnitType } from './units.ts';

export const TIME_LIMIT = 60;
const AMBUSH_SECONDS = [3, 7] as const;
const HIT_CHANCE = 0.6;
/** A hit at strength 100 kills this many normal units for each one that fires. */
const FULL_BLOW = 0.8;

export interface Battle {
  /** Whether the player won. */
  won: boolean;
  /** The share of the player's army that is left, less the challenge's: from -1 to 1. */
  result: number;
  seconds: number;
}

/** A unit on the field. Troops may share a tile once the battle is under way. */
interface Troop {
  type: UnitType;
  /** Its place in `bases`. */
  base: number;
  /** In normal units. A troop's damage falls with its health. */
  health: number;
  appears: number;
  x: number;
  y: number;
  /** The ground that it may cover. */
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** What this second does to it. Held back until all have acted, so that neither side strikes first. */
  wounds: number;
  nextX: number;
  nextY: number;
}

export function battle(player: Setup, challenge: Setup, rng: Rng): Battle {
  const ours = player.map((unit) => deploy(unit, unit.column, rng));
  const theirs = challenge.map((unit) => deploy(unit, COLUMNS - 1 - unit.column, rng));
  const ourStart = healthOf(ours);
  const theirStart = healthOf(theirs);

  let seconds = 0;
  while (seconds < TIME_LIMIT && healthOf(ours) > 0 && healthOf(theirs) > 0) {
    const weActed = act(ours, theirs, seconds, rng);
    const theyActed = act(theirs, ours, seconds, rng);
    if (!weActed && !theyActed && seconds >= AMBUSH_SECONDS[1]) break;
    settle(ours);
    settle(theirs);
    seconds++;
  }
  const result = healthOf(ours) / ourStart - healthOf(theirs) / theirStart;
  return { won: result > 0, result, seconds };
}

function deploy({ type: name, amount, row: y, strategy }: Unit, x: number, rng: Rng): Troop {
  const type = unitTypes[name];
  const leash = type.speed === 0 ? 0 : strategy === 'guard' ? 1 : COLUMNS;
  const shore = type.base === 'air' || type.base === 'navy' ? 0 : 1;
  return {
    type,
    base: bases.indexOf(type.base),
    health: amount * type.worth,
    appears: strategy === 'ambush' ? rng.int(...AMBUSH_SECONDS) : 0,
    x,
    y,
    left: x - leash,
    right: x + leash,
    top: Math.max(y - leash, shore),
    bottom: Math.min(y + leash, ROWS - 1 - shore),
    wounds: 0,
    nextX: x,
    nextY: y,
  };
}

/** Each troop fires at its target, or closes in on it. False if none had a target. */
function act(troops: Troop[], enemies: Troop[], second: number, rng: Rng): boolean {
  let acted = false;
  for (const troop of troops) {
    const target = isPresent(troop, second) && chooseTarget(troop, enemies, second);
    if (!target) continue;
    acted = true;
    const gap = distance(troop.x, troop.y, target) - troop.type.range;
    if (gap > 0) advance(troop, target, Math.min(gap, troop.type.speed));
    else if (rng.chance(HIT_CHANCE)) {
      target.wounds += (Math.ceil(troop.health) * FULL_BLOW * troop.type.strength[target.base]) / 100;
    }
  }
  return acted;
}

/** The enemy that it hurts most, of those that it can reach; each tile to walk makes one less inviting. */
function chooseTarget(troop: Troop, enemies: Troop[], second: number): Troop | undefined {
  const { range, strength } = troop.type;
  let best: Troop | undefined;
  let bestAppeal = 0;
  for (const enemy of enemies) {
    if (!isPresent(enemy, second)) continue;
    const appeal = strength[enemy.base] / (1 + Math.max(0, distance(troop.x, troop.y, enemy) - range));
    if (appeal <= bestAppeal) continue;
    const nearest = distance(clamp(enemy.x, troop.left, troop.right), clamp(enemy.y, troop.top, troop.bottom), enemy);
    if (nearest > range) continue;
    best = enemy;
    bestAppeal = appeal;
  }
  return best;
}

function advance(troop: Troop, target: Troop, stride: number): void {
  troop.nextX = clamp(troop.x + clamp(target.x - troop.x, -stride, stride), troop.left, troop.right);
  troop.nextY = clamp(troop.y + clamp(target.y - troop.y, -stride, stride), troop.top, troop.bottom);
}

function settle(troops: Troop[]): void {
  for (const troop of troops) {
    troop.health = Math.max(0, troop.health - troop.wounds);
    troop.wounds = 0;
    troop.x = troop.nextX;
    troop.y = troop.nextY;
  }
}

const isPresent = (troop: Troop, second: number): boolean => troop.health > 0 && troop.appears <= second;
const healthOf = (troops: Troop[]): number => troops.reduce((sum, troop) => sum + troop.health, 0);
const distance = (x: number, y: number, to: Troop): number => Math.max(Math.abs(to.x - x), Math.abs(to.y - y));
const clamp = (value: number, low: number, high: number): number => (value < low ? low : value > high ? high : value);
