// One person's game, from the first wave to the last. `ga-run/runtime` breeds each wave from the one before.
import { createRng, optimizer, type Optimizer, type Rng } from 'ga-run/runtime';
import { breeding } from '../breeding.ts';
import type { Build } from '../build.ts';
import { enemyOf, firstWave } from '../enemy.ts';
import type { Input } from '../fighter.ts';
import { isOver, reports, startWave, step, type Game } from '../game.ts';

export const WAVES = 10;
/** The fall that loses the game. The notebook's scripted player gets up any number of times. */
export const LAST_FALL = 12;
const POINTS = 12;

export interface Wave {
  readonly game: Game;
  /** One for each enemy, once the wave is over. */
  threats?: readonly number[];
}

export interface Match {
  readonly rng: Rng;
  readonly director: Optimizer<Build, number>;
  /** Those that have begun. */
  readonly waves: Wave[];
  state: 'waiting' | 'playing' | 'paused' | 'won' | 'lost';
}

export function createMatch(seed: number | string): Match {
  const rng = createRng(seed);
  const director = optimizer(
    { genome: enemyOf(POINTS), start: ({ rng }) => firstWave(POINTS, rng) },
    { ...breeding, seed: rng.int(1, 1e9) },
  );
  return { rng, director, waves: [], state: 'waiting' };
}

export const fallsIn = ({ waves }: Match): number => waves.reduce((falls, { game }) => falls + game.falls, 0);

export function beginWave(match: Match, player: Build): void {
  match.waves.push({ game: startWave(player, match.director.ask(), match.rng) });
  match.state = 'playing';
}

export function playTick(match: Match, input: Input): void {
  const wave = match.waves.at(-1)!;
  step(wave.game, input);
  if (fallsIn(match) >= LAST_FALL) {
    wave.game.player.health = 0;
    match.state = 'lost';
  } else if (isOver(wave.game)) {
    wave.threats = reports(wave.game).map(({ threat }) => threat);
    match.director.tell(wave.threats);
    match.state = match.waves.length === WAVES ? 'won' : 'waiting';
  }
}
