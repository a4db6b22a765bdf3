// One body in the arena. The player and the enemies obey the same rules and are steered by the same kind of input.
import { statsOf, type Build, type Stats } from './build.ts';

/** Seconds. */
export const TICK = 1 / 30;
/** The radius of the round arena, in metres. */
export const ARENA = 12;
/** The radius of a fighter. */
export const BODY = 0.5;

const BLOCK = { lasts: 0.6, every: 1.8 };
const DASH = { lasts: 0.2, every: 2.2, speed: 14 };
/** The share of the time between attacks that is spent winding up, in plain sight. */
const WINDUP = 0.35;
/** The share of its speed that a fighter keeps while it aims a shot or blocks. */
const BUSY_SPEED = 0.4;

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` give a direction to move in, of any length. Attacks aim themselves at the nearest foe. */
export interface Input extends Point {
  attack: boolean;
  defend: boolean;
}

export interface Fighter extends Point {
  readonly build: Build;
  readonly stats: Stats;
  readonly velocity: Point;
  health: number;
  /** Seconds until the attack under way lands; 0 with none. */
  windup: number;
  attackWait: number;
  /** Seconds left of a block or a dash. */
  defending: number;
  defenceWait: number;
  /** The damage that it dealt. */
  dealt: number;
  /** The damage of its attacks that only just missed. */
  nearlyDealt: number;
  seconds: number;
  /** Its distance from the player, summed over time. */
  metreSeconds: number;
}

export function createFighter(build: Build, healthFactor = 1): Fighter {
  const base = statsOf(build);
  const stats = { ...base, health: base.health * healthFactor };
  return {
    x: 0,
    y: 0,
    build,
    stats,
    velocity: { x: 0, y: 0 },
    health: stats.health,
    windup: 0,
    attackWait: 0,
    defending: 0,
    defenceWait: 0,
    dealt: 0,
    nearlyDealt: 0,
    seconds: 0,
    metreSeconds: 0,
  };
}

export const length = (x: number, y: number): number => Math.sqrt(x * x + y * y);
export const distance = (a: Point, b: Point): number => length(a.x - b.x, a.y - b.y);
export const isBlocking = (fighter: Fighter): boolean => fighter.defending > 0 && fighter.build.defence === 'block';
export const isDashing = (fighter: Fighter): boolean => fighter.defending > 0 && fighter.build.defence === 'dash';

export function nearest(from: Point, fighters: readonly Fighter[]): Fighter | undefined {
  let best: Fighter | undefined;
  for (const fighter of fighters) if (!best || distance(from, fighter) < distance(from, best)) best = fighter;
  return best;
}

/** Obeys the input for one tick. True if an attack lands now. */
export function act(fighter: Fighter, input: Input): boolean {
  const wasWindingUp = fighter.windup > 0;
  fighter.windup = Math.max(0, fighter.windup - TICK);
  fighter.defending = Math.max(0, fighter.defending - TICK);
  fighter.attackWait -= TICK;
  fighter.defenceWait -= TICK;
  const lands = wasWindingUp && fighter.windup === 0;

  if (input.defend && fighter.defenceWait <= 0) defend(fighter, input);
  if (input.attack && fighter.attackWait <= 0 && fighter.defending === 0) {
    fighter.attackWait = 1 / fighter.stats.attackSpeed;
    fighter.windup = WINDUP * fighter.attackWait;
  }
  if (!isDashing(fighter)) {
    const busy = fighter.defending > 0 || (fighter.windup > 0 && fighter.build.attack === 'ranged');
    head(fighter, input, fighter.stats.movement * (busy ? BUSY_SPEED : 1));
  }
  move(fighter);
  return lands;
}

/** A defence costs the attack under way. */
function defend(fighter: Fighter, direction: Point): void {
  const dashes = fighter.build.defence === 'dash';
  const { lasts, every } = dashes ? DASH : BLOCK;
  fighter.defending = lasts;
  fighter.defenceWait = every;
  fighter.windup = 0;
  if (dashes) head(fighter, direction, DASH.speed);
}

function head({ velocity }: Fighter, { x, y }: Point, speed: number): void {
  const scale = speed / (length(x, y) || 1);
  velocity.x = x * scale;
  velocity.y = y * scale;
}

function move(fighter: Fighter): void {
  const x = fighter.x + fighter.velocity.x * TICK;
  const y = fighter.y + fighter.velocity.y * TICK;
  const inside = Math.min(1, (ARENA - BODY) / length(x, y));
  fighter.x = x * inside;
  fighter.y = y * inside;
}
