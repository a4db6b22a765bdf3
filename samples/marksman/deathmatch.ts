// The paper's deathmatch: a player and two bots, each against the others, until one has five kills.
import type { Rng } from 'ga-run/runtime';
import { act, CLIP, FULL_HEALTH, MOST_SPARE, newLife, type Fighter, type Style } from './fighter.ts';
import { AMMO_PACKS, HEALTH_PACKS, inSight, POINTS_OF_INTEREST } from './level.ts';

export const KILLS_TO_WIN = 5;
const PACK_RETURNS_AFTER = 5;
// The tick and the time limit are ours. A match that runs out of time is not won.
const TICK = 1 / 16;
export const TIME_LIMIT = 900;

export interface Match {
  /** Whether the player won. */
  won: boolean;
  kills: number;
  seconds: number;
  /** The share of the bots' shots that hit. */
  botAccuracy: number | undefined;
}

interface Pack {
  readonly tile: number;
  readonly heals: boolean;
  backAt: number;
}

/** `watch` sees the fighters, the player first, after every tick. */
export function deathmatch(
  player: Style,
  bot: Style,
  rng: Rng,
  watch?: (fighters: readonly Readonly<Fighter>[], seconds: number) => void,
): Match {
  const fighters: Fighter[] = [];
  for (const style of [player, bot, bot]) {
    fighters.push({ style, kills: 0, shots: 0, hits: 0, ...newLife(spawnPoint(fighters, rng)) });
  }
  const packs = [...HEALTH_PACKS, ...AMMO_PACKS].map((tile) => ({
    tile,
    heals: HEALTH_PACKS.includes(tile),
    backAt: 0,
  }));

  let now = 0;
  let winner: Fighter | undefined;
  while (!winner && now < TIME_LIMIT) {
    now += TICK;
    // Acting first in a tick can decide a fight, so no one keeps that place.
    const first = rng.int(0, fighters.length - 1);
    for (let turn = 0; turn < fighters.length && !winner; turn++) {
      const fighter = fighters[(first + turn) % fighters.length];
      act(fighter, fighters, now, rng);
      for (const pack of packs) if (pack.tile === fighter.tile) collect(fighter, pack, now);
      if (!fighter.enemy || fighter.enemy.health > 0) continue;
      respawn(fighter.enemy, fighters, rng);
      if (++fighter.kills === KILLS_TO_WIN) winner = fighter;
    }
    watch?.(fighters, now);
  }

  const [you, one, two] = fighters;
  const shots = one.shots + two.shots;
  const botAccuracy = shots > 0 ? (one.hits + two.hits) / shots : undefined;
  return { won: winner === you, kills: you.kills, seconds: now, botAccuracy };
}

/** A pack that is of no use stays where it is. */
function collect(fighter: Fighter, pack: Pack, now: number): void {
  if (now < pack.backAt || (pack.heals ? fighter.health === FULL_HEALTH : fighter.spare === MOST_SPARE)) return;
  if (pack.heals) fighter.health = Math.min(FULL_HEALTH, fighter.health + FULL_HEALTH / 2);
  else fighter.spare = Math.min(MOST_SPARE, fighter.spare + CLIP);
  pack.backAt = now + PACK_RETURNS_AFTER;
}

/** Out of everyone's sight, if there is such a point. */
function spawnPoint(fighters: readonly Fighter[], rng: Rng): number {
  const points = rng.shuffle(POINTS_OF_INTEREST);
  return points.find((tile) => !fighters.some((fighter) => inSight(fighter.tile, tile))) ?? points[0];
}

function respawn(fallen: Fighter, fighters: readonly Fighter[], rng: Rng): void {
  for (const fighter of fighters) if (fighter.enemy === fallen) fighter.enemy = undefined;
  Object.assign(fallen, newLife(spawnPoint(fighters, rng)));
}
