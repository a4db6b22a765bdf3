// The state machine that steers every enemy, and the scripted player too.
import type { Rng } from 'ga-run/runtime';
import type { Shot } from './attacks.ts';
import { ARENA, BODY, distance, type Fighter, type Input } from './fighter.ts';

/** The chance, each tick, of noticing an attack that is about to land. */
export const alertness = { enemy: 0.05, player: 0.2 };

/** A shot within this many metres can be noticed. */
const SHOT_WARNING = 4;

type State = 'chase' | 'circle' | 'retreat';

export function steer(self: Fighter, foe: Fighter, shots: readonly Shot[], alert: number, rng: Rng): Input {
  const gap = distance(self, foe);
  const evades = self.defenceWait <= 0 && inDanger(self, foe, shots) && rng.chance(alert);
  const state = evades ? escapeFrom(foe) : stateAt(self, gap);
  const lunges = self.build.attack === 'melee' && self.build.defence === 'dash' && gap > self.stats.range + 3;

  const forward = state === 'chase' ? 1 : state === 'retreat' ? -1 : 0;
  const sideways = state === 'chase' ? 0 : 0.6;
  // Without a pull toward the middle, a retreat would end pinned against the wall.
  const inward = state === 'chase' ? 0 : 0.5 / ARENA;
  const x = (foe.x - self.x) / (gap || 1);
  const y = (foe.y - self.y) / (gap || 1);
  return {
    x: forward * x - sideways * y - inward * self.x,
    y: forward * y + sideways * x - inward * self.y,
    attack: gap <= self.stats.range,
    defend: evades || lunges,
  };
}

/** The way out of a swing is back, and the way out of a shot is aside. */
const escapeFrom = (foe: Fighter): State => (foe.build.attack === 'melee' ? 'retreat' : 'circle');

/** Melee closes in; ranged stays near the edge of its range. */
function stateAt({ build, stats }: Fighter, gap: number): State {
  if (build.attack === 'melee') return gap > 0.6 * stats.range ? 'chase' : 'circle';
  if (gap > 0.9 * stats.range) return 'chase';
  return gap > 0.7 * stats.range ? 'circle' : 'retreat';
}

function inDanger(self: Fighter, foe: Fighter, shots: readonly Shot[]): boolean {
  if (foe.build.attack === 'melee' && foe.windup > 0 && distance(self, foe) <= foe.stats.range + BODY) return true;
  return shots.some(
    (shot) =>
      distance(self, shot) < SHOT_WARNING &&
      (self.x - shot.x) * shot.velocity.x + (self.y - shot.y) * shot.velocity.y > 0,
  );
}
