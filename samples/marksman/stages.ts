// The paper's four drills, of five stages each.
import type { Rng } from 'ga-run/runtime';

export interface Stage {
  /** Seconds from one group of targets to the next. */
  readonly every: number;
  /** Seconds until a target vanishes. */
  readonly lasts: number;
  readonly together: number;
  readonly inches: number;
}

export interface Target {
  readonly appears: number;
  readonly vanishes: number;
  readonly inches: number;
  readonly x: number;
  readonly y: number;
}

// Ours: the screen, the length of a stage, the usual size, and the pause between single targets and between groups.
const SCREEN = { width: 12, height: 7 };
const TARGETS_PER_STAGE = 15;
const USUAL = { together: 1, inches: 0.4 };
const PAUSE = 0.5;

export const DRILLS = {
  single: [2.5, 2, 1.5, 1, 0.5].map((lasts) => ({ ...USUAL, lasts, every: lasts + PAUSE })),
  // The paper's step of 0.225 s does not lead from its first rate to its last; we keep the ends and step evenly.
  rising: [1.12, 0.909, 0.698, 0.486, 0.275].map((every) => ({ ...USUAL, lasts: 2, every })),
  groups: [3, 5, 7, 9, 11].map((together) => ({ ...USUAL, together, lasts: 5, every: 5 + PAUSE })),
  shrinking: [0.6, 0.5, 0.4, 0.3, 0.2].map((inches) => ({ ...USUAL, inches, lasts: 2, every: 2 })),
} satisfies Record<string, Stage[]>;

/** A stage's targets at random places, oldest first. The last group is always whole. */
export function targetsOf({ every, lasts, together, inches }: Stage, rng: Rng): Target[] {
  const targets: Target[] = [];
  for (let appears = 0; targets.length < TARGETS_PER_STAGE; appears += every) {
    for (let i = 0; i < together; i++) {
      const x = rng.float() * SCREEN.width;
      const y = rng.float() * SCREEN.height;
      targets.push({ appears, vanishes: appears + lasts, inches, x, y });
    }
  }
  return targets;
}
