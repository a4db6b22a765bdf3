// Swings and shots: what hits, and what only just misses.
import type { Rng } from 'ga-run/runtime';
import { BODY, TICK, distance, isBlocking, length, nearest, type Fighter, type Point } from './fighter.ts';

/** Metres a second. */
const SHOT_SPEED = 15;
/** A miss by less than this many metres is a near miss: the paper's second, larger collider. */
const NEAR = 0.8;
/** The share of a hit that gets through a block. */
const THROUGH_BLOCK = 0.25;

export interface Shot extends Point {
  readonly owner: Fighter;
  readonly velocity: Point;
  /** Metres that it may still fly. */
  left: number;
  grazed: boolean;
}

export function swing(attacker: Fighter, foe: Fighter): void {
  const short = distance(attacker, foe) - BODY - attacker.stats.range;
  if (short <= 0) hit(attacker, foe);
  else if (short <= NEAR) attacker.nearlyDealt += attacker.stats.damage;
}

/** Aims somewhere between where the foe is and where it is heading, so that speed and distance both protect it. */
export function shoot(owner: Fighter, foe: Fighter, rng: Rng): Shot {
  const lead = (rng.float() * distance(owner, foe)) / SHOT_SPEED;
  const x = foe.x + foe.velocity.x * lead - owner.x;
  const y = foe.y + foe.velocity.y * lead - owner.y;
  const scale = SHOT_SPEED / (length(x, y) || 1);
  const velocity = { x: x * scale, y: y * scale };
  return { x: owner.x, y: owner.y, owner, velocity, left: owner.stats.range, grazed: false };
}

/** Moves the shots for one tick, and takes out those that are spent. */
export function fly(shots: Shot[], foes: readonly Fighter[]): void {
  for (let i = shots.length - 1; i >= 0; i--) if (!fliesOn(shots[i], foes)) shots.splice(i, 1);
}

function fliesOn(shot: Shot, foes: readonly Fighter[]): boolean {
  shot.x += shot.velocity.x * TICK;
  shot.y += shot.velocity.y * TICK;
  shot.left -= SHOT_SPEED * TICK;
  const foe = nearest(shot, foes);
  const gap = foe ? distance(shot, foe) - BODY : Infinity;
  if (foe && gap <= 0) {
    hit(shot.owner, foe);
    return false;
  }
  shot.grazed ||= gap <= NEAR;
  if (shot.left <= 0 && shot.grazed) shot.owner.nearlyDealt += shot.owner.stats.damage;
  return shot.left > 0;
}

function hit(attacker: Fighter, foe: Fighter): void {
  const damage = attacker.stats.damage * (isBlocking(foe) ? THROUGH_BLOCK : 1);
  foe.health -= damage;
  attacker.dealt += damage;
}
