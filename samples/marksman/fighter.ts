// The paper's state machine, in its order of priority: fight, fetch health, fetch ammunition, roam.
// The paper sets what the packs give and when to fetch health; the other numbers are ours.
import type { Rng } from 'ga-run/runtime';
import { atSkill, hitChance, PERFECT, timeToLineUp, timeToNotice, type Aim } from './aim.ts';
import { AMMO_PACKS, column, HEALTH_PACKS, inSight, metresBetween, nearest, POINTS_OF_INTEREST, row } from './level.ts';
import { stepToward } from './routes.ts';

export const FULL_HEALTH = 100;
export const CLIP = 20;
export const MOST_SPARE = 2 * CLIP;
const DAMAGE = 12.5;
const SHOT_SECONDS = 0.125;
const RELOAD_SECONDS = 2;
const STEP_SECONDS = 0.375;
/** An enemy 6 m away looks like the drills' largest target, and one 18 m away like their smallest. */
const INCHES_AT_ONE_METRE = 3.6;

export interface Style {
  readonly aim: Aim;
  /** Opens fire within this many metres, and closes in from further off. */
  readonly range: number;
  /** Fetches a pack when below this share of full health. */
  readonly healBelow: number;
}

const HABITS = { range: 15, healBelow: 0.5 };
export const PERFECT_BOT: Style = { ...HABITS, aim: PERFECT };

/** The paper did not measure how people move, so the player has the bots' habits. */
export function player(average: Aim, skill: number): Style {
  return { ...HABITS, aim: atSkill(average, skill) };
}

/** A bot with the timing of a player of skill `reflexes`, and the scatter of one of skill `precision`. */
export function bot(average: Aim, traits: Omit<Style, 'aim'> & { reflexes: number; precision: number }): Style {
  const aim = { ...atSkill(average, traits.reflexes), scatter: atSkill(average, traits.precision).scatter };
  return { range: traits.range, healBelow: traits.healBelow, aim };
}

export interface Fighter {
  readonly style: Style;
  tile: number;
  /** Faces along the line from `behind` to `ahead`. */
  behind: number;
  ahead: number;
  health: number;
  clip: number;
  spare: number;
  enemy: Fighter | undefined;
  /** How many enemies were in view a tick ago. */
  inView: number;
  stance: 'noticing' | 'aiming' | 'firing';
  /** The points of interest still to visit, and the tile being made for. */
  tour: number[];
  goal: number | undefined;
  /** The times at which the eye, the rifle and the legs are next free. */
  readyAt: number;
  loadedAt: number;
  stepAt: number;
  kills: number;
  shots: number;
  hits: number;
}

/** Everything that a death resets. */
export function newLife(tile: number): Omit<Fighter, 'style' | 'kills' | 'shots' | 'hits'> {
  return {
    tile,
    behind: tile,
    ahead: tile,
    health: FULL_HEALTH,
    clip: CLIP,
    spare: CLIP,
    enemy: undefined,
    inView: 0,
    stance: 'noticing',
    tour: [],
    goal: undefined,
    readyAt: 0,
    loadedAt: 0,
    stepAt: 0,
  };
}

export function act(self: Fighter, all: readonly Fighter[], now: number, rng: Rng): void {
  scan(self, all, now, rng);
  if (self.spare > 0 && self.clip < (self.enemy ? 1 : CLIP)) reload(self, now);
  if (self.enemy && now >= self.readyAt) fight(self, self.enemy, now, rng);
  // Someone who has yet to notice an enemy walks on.
  else if ((!self.enemy || self.stance === 'noticing') && now >= self.stepAt) walk(self, destination(self), now);
}

function sees(self: Fighter, other: Fighter): boolean {
  if (other === self || !inSight(self.tile, other.tile)) return false;
  const across = (column(other.tile) - column(self.tile)) * (column(self.ahead) - column(self.behind));
  const down = (row(other.tile) - row(self.tile)) * (row(self.ahead) - row(self.behind));
  return across + down >= 0;
}

function scan(self: Fighter, all: readonly Fighter[], now: number, rng: Rng): void {
  const { aim } = self.style;
  const armed = self.clip + self.spare > 0;
  if (self.enemy && !(armed && inSight(self.tile, self.enemy.tile))) self.enemy = undefined;
  let inView = 0;
  let other: Fighter | undefined;
  for (const fighter of all) {
    if (fighter === self.enemy) inView++;
    else if (sees(self, fighter)) {
      inView++;
      if (!other || metresBetween(self.tile, fighter.tile) < metresBetween(self.tile, other.tile)) other = fighter;
    }
  }
  if (other && armed && !self.enemy) {
    engage(self, other, now + timeToNotice(aim, rng));
  } else if (other && self.enemy && inView > self.inView) {
    if (rng.chance(aim.switching)) engage(self, other, self.readyAt);
    self.readyAt += aim.rethink;
  }
  self.inView = inView;
}

function engage(self: Fighter, enemy: Fighter, readyAt: number): void {
  self.enemy = enemy;
  self.stance = 'noticing';
  self.readyAt = readyAt;
}

function reload(self: Fighter, now: number): void {
  const rounds = Math.min(CLIP - self.clip, self.spare);
  self.clip += rounds;
  self.spare -= rounds;
  self.loadedAt = now + RELOAD_SECONDS;
  if (self.stance === 'firing') self.stance = 'noticing';
}

function fight(self: Fighter, enemy: Fighter, now: number, rng: Rng): void {
  const { aim, range } = self.style;
  const metres = metresBetween(self.tile, enemy.tile);
  const inches = INCHES_AT_ONE_METRE / Math.max(metres, 1);
  // The paper's bots plan a new tour after every interruption.
  self.tour.length = 0;
  self.goal = undefined;
  face(self, enemy.tile);
  if (metres > range) {
    self.stance = 'noticing';
    if (now >= self.stepAt) walk(self, enemy.tile, now);
    return;
  }
  if (self.stance === 'noticing') {
    self.stance = 'aiming';
    self.readyAt = now + timeToLineUp(aim, inches);
  }
  if (now < self.readyAt || now < self.loadedAt) return;

  self.clip--;
  self.shots++;
  if (rng.chance(hitChance(aim, inches, self.stance === 'firing'))) {
    self.hits++;
    enemy.health -= DAMAGE;
    // Being hit in the back is as good as seeing the shooter.
    if (!enemy.enemy) face(enemy, self.tile);
  }
  self.stance = 'firing';
  self.loadedAt = now + SHOT_SECONDS;
}

function destination(self: Fighter): number {
  const hurt = self.health < self.style.healBelow * FULL_HEALTH;
  if (hurt || self.spare === 0) {
    self.tour.length = 0;
    self.goal = undefined;
    return nearest(self.tile, hurt ? HEALTH_PACKS : AMMO_PACKS);
  }
  while (self.goal === undefined || self.goal === self.tile) {
    if (self.tour.length === 0) self.tour = [...POINTS_OF_INTEREST];
    self.goal = nearest(self.tile, self.tour);
    self.tour.splice(self.tour.indexOf(self.goal), 1);
  }
  return self.goal;
}

function face(self: Fighter, tile: number): void {
  self.behind = self.tile;
  self.ahead = tile;
}

function walk(self: Fighter, to: number, now: number): void {
  face(self, stepToward(self.tile, to));
  self.tile = self.ahead;
  self.stepAt = now + STEP_SECONDS;
}
