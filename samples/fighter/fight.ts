import type { Rng } from 'ga-run/runtime';
import { choose, type Senses } from './brain.ts';
import { begin, blowOf, enter, land, stride, type Contender, type Fighter } from './fighter.ts';
import { ITEM, TICKS_A_SECOND } from './moves.ts';
import { anywhere, distanceBetween, SIDE, stepToward, type Point } from './ring.ts';

const TIME_LIMIT = 120 * TICKS_A_SECOND;
/** The distance, and the time since an attack, that a fighter senses as 1. */
const FAR = 8;
const LONG_AGO = 3 * TICKS_A_SECOND;
/** Senses are off by up to this much, and a free fighter chooses anew at only this share of ticks. */
const MISJUDGED = 0.04;
const ALERTNESS = 0.6;
/** A chase stops at this distance. */
const ARMS_LENGTH = 1;

export interface Result {
  /** The first contender's: 1, 0.5 or 0. When time runs out, the greater share of health wins. */
  score: number;
  seconds: number;
}

/** Called at the end of every tick. */
export type Watcher = (first: Readonly<Fighter>, second: Readonly<Fighter>, seconds: number) => void;

/** Both fighters choose, then both run, then both strike, so neither side moves first. */
export function fight(first: Contender, second: Contender, rng: Rng, watch?: Watcher): Result {
  const a = enter(first, anywhere(rng));
  const b = enter(second, anywhere(rng));
  let item: Point | undefined;
  let itemDue = ITEM.wait;
  let now = 0;

  for (; now < TIME_LIMIT && a.health > 0 && b.health > 0; now++) {
    if (now === itemDue) item = anywhere(rng);
    const seenByA = look(a, b, item, now, rng);
    const seenByB = look(b, a, item, now, rng);
    if (seenByA) begin(a, choose(a.brain, seenByA), now);
    if (seenByB) begin(b, choose(b.brain, seenByB), now);

    const whereAStood = { x: a.x, y: a.y };
    move(a, b, item, now);
    move(b, whereAStood, item, now);
    if (item && share(item, a, b)) {
      item = undefined;
      itemDue = now + ITEM.wait;
    }

    const byA = blowOf(a, b, now);
    const byB = blowOf(b, a, now);
    if (byA) land(byA, a, b, now, rng);
    if (byB) land(byB, b, a, now, rng);
    watch?.(a, b, (now + 1) / TICKS_A_SECOND);
  }

  return { score: (1 + Math.sign(healthOf(a) - healthOf(b))) / 2, seconds: now / TICKS_A_SECOND };
}

const healthOf = ({ health, stats }: Fighter): number => Math.max(0, health / stats.health);

/** What the fighter senses, if it is free and alert enough to choose. */
function look(fighter: Fighter, enemy: Fighter, item: Point | undefined, now: number, rng: Rng): Senses | undefined {
  if (now < fighter.busyUntil || !rng.chance(ALERTNESS)) return undefined;
  return {
    distance: roughly(distanceBetween(fighter, enemy) / FAR, rng),
    sinceAttack: roughly((now - enemy.attacked) / LONG_AGO, rng),
    health: healthOf(fighter),
    enemyHealth: healthOf(enemy),
    itemDistance: item && Math.min(1, distanceBetween(fighter, item) / SIDE),
    power: fighter.power,
  };
}

const roughly = (value: number, rng: Rng): number =>
  Math.max(0, Math.min(1, value + MISJUDGED * (2 * rng.float() - 1)));

function move(fighter: Fighter, enemy: Point, item: Point | undefined, now: number): void {
  const { action } = fighter;
  if (action === 'chase') {
    stepToward(fighter, enemy, Math.min(stride(fighter), Math.max(0, distanceBetween(fighter, enemy) - ARMS_LENGTH)));
  } else if (action === 'heal' && item) {
    stepToward(fighter, item, stride(fighter));
  } else if (now >= fighter.busyUntil) {
    fighter.action = undefined;
  }
}

/** Heals whoever came for the item and has reached it; two who reach it together get half each. True if it is taken. */
function share(item: Point, ...fighters: Fighter[]): boolean {
  const takers = fighters.filter((fighter) => fighter.action === 'heal' && distanceBetween(fighter, item) < ITEM.reach);
  for (const taker of takers) {
    taker.health = Math.min(taker.stats.health, taker.health + (taker.stats.health * ITEM.restores) / takers.length);
  }
  return takers.length > 0;
}
