// Simulated players, who stand in for real ones. They differ from the bot in three ways: some are better than others,
// saws frighten them, and they tire. levels.csv holds their games, as `telemetry` gives them.
import { createRng, type Rng } from 'ga-run';
import { clears, type Level } from './level.ts';

export function personClears(level: Level, rng: Rng): boolean {
  const sloppiness = 0.75 * Math.exp(rng.normal(0, 0.25));
  return clears(level, (jump, hasSaw) => sloppiness * (hasSaw ? 1.3 : 1) * (1 + jump / 60), rng);
}

export function telemetry(): (Level & { players: number; cleared: number })[] {
  const rng = createRng('telemetry');
  return Array.from({ length: 30 }, () => {
    const level = { jumps: rng.int(6, 24), gap: rng.int(20, 38) / 10, saws: rng.int(0, 12) / 20 };
    const players = rng.int(200, 900);
    const wins = Array.from({ length: players }, () => personClears(level, rng)).filter(Boolean).length;
    return { ...level, players, cleared: Number((wins / players).toFixed(3)) };
  });
}
