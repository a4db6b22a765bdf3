// One person's game, from the first wave to the last. `ga-run/runtime` breeds each wave from the one before.
import { createRng, gene, optimizer, type Infer, type Optimizer, type Rng } from 'ga-run/runtime';
import { breeding } from '../breeding.ts';
import { players } from '../build.ts';
import { enemyOf, firstWave } from '../enemy.ts';
import type { Input } from '../fighter.ts';
import { isOver, reports, startWave, type Game } from '../game.ts';
import { arm, fight, HEALTH, weaponNames, type Weapon } from './weapons.ts';

export const WAVES = 10;
/** The health that comes back after a wave, for each enemy that was killed. One that withdrew gives none. */
const REWARD = 10;
/** The most seconds until the next enemy comes. */
const SPAWN_EVERY = 5;
const POINTS = 12;

const genome = gene.object({ build: enemyOf(POINTS), armour: gene.choice(weaponNames) });

export interface Match {
  readonly rng: Rng;
  /** If not, every wave is drawn at random. */
  readonly adapts: boolean;
  readonly director: Optimizer<Infer<typeof genome>, number>;
  /** The last is being played, or is about to be. */
  readonly waves: Game[];
  weapon: Weapon;
  state: 'waiting' | 'playing' | 'paused' | 'won' | 'lost';
}

/** The notebook's first wave, with as much armour against each weapon. */
const start = ({ rng }: { rng: Rng }): Infer<typeof genome>[] =>
  firstWave(POINTS, rng).map((build, i) => ({ build, armour: weaponNames[i % weaponNames.length] }));

export function createMatch(seed: number | string, adapts: boolean): Match {
  const rng = createRng(seed);
  const director = optimizer(
    { genome, start },
    { ...breeding, algorithm: adapts ? 'ga' : 'random', seed: rng.int(1, 1e9) },
  );
  const match: Match = { rng, adapts, director, waves: [], weapon: 'sling', state: 'waiting' };
  addWave(match, HEALTH);
  return match;
}

function addWave(match: Match, health: number): void {
  const enemies = match.director.ask().map(({ build, armour }) => ({ ...build, armour }));
  const game = startWave(players.balanced, enemies, match.rng);
  arm(game, match.weapon);
  game.player.health = Math.min(HEALTH, health);
  match.waves.push(game);
  match.state = 'waiting';
}

export function takeWeapon(match: Match, weapon: Weapon): void {
  if (weapon !== match.weapon) arm(match.waves.at(-1)!, weapon);
  match.weapon = weapon;
}

export function playTick(match: Match, input: Input): void {
  const game = match.waves.at(-1)!;
  fight(game, match.weapon, input);
  game.spawnWait = Math.min(game.spawnWait, SPAWN_EVERY);
  if (game.falls > 0) {
    game.player.health = 0;
    match.state = 'lost';
  } else if (isOver(game)) {
    match.director.tell(reports(game).map(({ threat }) => threat));
    const killed = game.enemies.filter(({ health }) => health <= 0).length;
    if (match.waves.length === WAVES) match.state = 'won';
    else addWave(match, game.player.health + REWARD * killed);
  }
}
