// How a player notices, aims and misses. The drills and the deathmatch share this model.
// Its shape follows the findings of Williamson and Tubb, "Modelling Player Combat Behaviour for NPC Imitation and
// Combat Awareness Analysis". They give no formulas, so these are ours.
import type { Rng } from 'ga-run/runtime';

export interface Aim {
  /** Seconds to notice a target, when paying attention. */
  readonly reaction: number;
  /** The chance of not paying attention. */
  readonly inattention: number;
  /** Seconds that such a lapse costs. */
  readonly lapse: number;
  /** Seconds to line up on a target of any size, however far from the cursor. */
  readonly flick: number;
  /** Further seconds to line up on a target one inch wide; twice that for half the width. */
  readonly care: number;
  /** The width of target, in inches, that half of all aimed shots hit. */
  readonly scatter: number;
  /** Seconds lost when a target appears while another is in view. */
  readonly rethink: number;
  /** The chance of dropping the old target for that new one. */
  readonly switching: number;
}

/** The paper's bots: instant reactions, and never a miss. */
export const PERFECT: Aim = {
  reaction: 0,
  inattention: 0,
  lapse: 0,
  flick: 0,
  care: 0,
  scatter: 0,
  rethink: 0,
  switching: 0,
};

const BURST_SCATTER = 2;
const TIMING_JITTER = 0.4;

/**
 * The average player is skill 0.5. Skill 0 is 40% slower and wilder, and skill 1 is 40% quicker and tighter:
 * our choice, since the paper does not report its subjects one by one.
 */
export function atSkill(average: Aim, skill: number): Aim {
  const scale = 1 + 0.8 * (0.5 - skill);
  return {
    ...average,
    reaction: average.reaction * scale,
    inattention: average.inattention * scale,
    flick: average.flick * scale,
    care: average.care * scale,
    scatter: average.scatter * scale,
    rethink: average.rethink * scale,
  };
}

/** Most of the paper's times lie close together and yet their spread is wide, which calls for rare, long delays. */
export function timeToNotice(aim: Aim, rng: Rng): number {
  const usual = aim.reaction + (rng.chance(aim.inattention) ? aim.lapse : 0);
  return usual * (1 + TIMING_JITTER * (rng.float() - rng.float()));
}

/** The paper found that a target's size matters and its distance from the cursor does not. */
export function timeToLineUp(aim: Aim, inches: number): number {
  return aim.flick + aim.care / inches;
}

/** Shots in a burst are not lined up again, so they stray further. */
export function hitChance(aim: Aim, inches: number, inBurst: boolean): number {
  const scatter = inBurst ? aim.scatter * BURST_SCATTER : aim.scatter;
  return (inches * inches) / (inches * inches + scatter * scatter);
}
