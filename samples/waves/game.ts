// One wave, a tick at a time. The notebook steps it with a scripted player, and the page with the keyboard.
import type { Rng } from 'ga-run/runtime';
import { fly, shoot, swing, type Shot } from './attacks.ts';
import type { Build } from './build.ts';
import { ARENA, BODY, TICK, act, createFighter, distance, length, nearest } from './fighter.ts';
import type { Fighter, Input } from './fighter.ts';
import { alertness, steer } from './tactics.ts';
import { report, type Report } from './threat.ts';

export const WAVE_SIZE = 9;
/** Metres from the player, the same for every enemy. */
export const SPAWN_DISTANCE = 10;
/** Seconds until the next enemy comes, unless the arena is cleared sooner. */
const SPAWN_EVERY = 8;
/** Seconds after which an enemy withdraws, so that no chase lasts for ever. */
export const LONGEST_STAY = 20;

export interface Game {
  readonly rng: Rng;
  readonly player: Fighter;
  /** The whole wave, in the order given. */
  readonly enemies: readonly Fighter[];
  readonly waiting: Fighter[];
  fighting: Fighter[];
  readonly playerShots: Shot[];
  readonly enemyShots: Shot[];
  spawnWait: number;
  /** A player who falls gets up with full health, so that every enemy has its turn. */
  falls: number;
}

export function startWave(player: Build, wave: readonly Build[], rng: Rng): Game {
  const enemies = wave.map((build) => createFighter(build));
  return {
    rng,
    player: createFighter(player, WAVE_SIZE),
    enemies,
    // Shuffled, or an enemy's place in its generation would count toward its threat.
    waiting: rng.shuffle(enemies),
    fighting: [],
    playerShots: [],
    enemyShots: [],
    spawnWait: 0,
    falls: 0,
  };
}

export const isOver = (game: Game): boolean =>
  game.waiting.length + game.fighting.length + game.enemyShots.length === 0;

export function step(game: Game, input: Input): void {
  const { player, rng } = game;
  if (act(player, input)) strike(player, nearest(player, game.fighting), game.playerShots, rng);
  for (const enemy of game.fighting) {
    const intent = steer(enemy, player, game.playerShots, alertness.enemy, rng);
    if (act(enemy, intent)) strike(enemy, player, game.enemyShots, rng);
    enemy.seconds += TICK;
    enemy.metreSeconds += distance(enemy, player) * TICK;
  }
  fly(game.playerShots, game.fighting);
  fly(game.enemyShots, [player]);
  if (!game.fighting.every(fightsOn)) game.fighting = game.fighting.filter(fightsOn);

  if (player.health <= 0) {
    game.falls++;
    player.health = player.stats.health;
  }
  game.spawnWait -= TICK;
  if (game.spawnWait <= 0 || game.fighting.length === 0) spawn(game);
}

/** One for each enemy, in the order given. */
export const reports = ({ enemies, player }: Game): Report[] => enemies.map((enemy) => report(enemy, player.build));

/** The scripted player: the enemies' own state machine, but more alert. */
export function autopilot({ player, fighting, enemyShots, rng }: Game): Input {
  const foe = nearest(player, fighting);
  return foe ? steer(player, foe, enemyShots, alertness.player, rng) : { x: 0, y: 0, attack: false, defend: false };
}

export function playWave(player: Build, wave: readonly Build[], rng: Rng): Report[] {
  const game = startWave(player, wave, rng);
  while (!isOver(game)) step(game, autopilot(game));
  return reports(game);
}

const fightsOn = (enemy: Fighter): boolean => enemy.health > 0 && enemy.seconds < LONGEST_STAY;

function strike(attacker: Fighter, foe: Fighter | undefined, shots: Shot[], rng: Rng): void {
  if (!foe) return;
  if (attacker.build.attack === 'melee') swing(attacker, foe);
  else shots.push(shoot(attacker, foe, rng));
}

function spawn(game: Game): void {
  const enemy = game.waiting.pop();
  if (!enemy) return;
  do {
    const x = game.rng.normal();
    const y = game.rng.normal();
    enemy.x = game.player.x + (SPAWN_DISTANCE * x) / length(x, y);
    enemy.y = game.player.y + (SPAWN_DISTANCE * y) / length(x, y);
  } while (length(enemy.x, enemy.y) > ARENA - BODY);
  game.fighting.push(enemy);
  game.spawnWait = SPAWN_EVERY;
}
