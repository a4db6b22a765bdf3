// How a hunt shares out its trials. Its size is fixed before the first one.
import { count } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { trialsToFit } from '../confirmation.ts';

/** The most trials for the random sample and the screening, and the fewest for the confirmation. */
export interface HuntPlan {
  size: number;
  random: number;
  screening: number;
  confirm: number;
  /** How many candidate cases share the confirmation. */
  listed: number;
}

export const SMALLEST_HUNT = 200;
/**
 * A rare exploit takes tens of thousands of trials to find, whatever the budget. Telling near equals apart gains from
 * all beyond.
 */
const SCREENING = { most: 0.84, trials: 28_000, share: 0.35 };
/** Of the trials that the screening leaves. */
export const HUNT_CONFIRM_SHARE = 0.6;

/** A hunt gets a `share` of the trials that its call was `given`. */
export function huntPlanOf<G>(where: string, { aims, spec }: ResolvedProblem<G>, given: number, share = 1): HuntPlan {
  const size = Math.floor(share * given);
  if (size < SMALLEST_HUNT)
    throw new Error(
      `${where}: ${count(given)} trials are too few to hunt for the worst cases. Give it at least ${count(Math.ceil(SMALLEST_HUNT / share))}, and ${share < 1 ? 'a hundred times that' : 'tens of thousands'} to find a rare exploit.`,
    );
  const plain = aims.filter(({ isHunted }) => !isHunted);
  const wanted = Math.max(0.02 * size, ...plain.map((aim) => Math.max(0.08 * size, 8 * trialsToFit(aim) || 2000)));
  const random = Math.floor(clamp(wanted, 20, size / 4));
  const rest = size - random;
  const listed = Math.max(aims.length - plain.length, clamp(Math.floor(size / 100), 2, 6));
  if (spec.deterministic) return { size, random, screening: rest, confirm: 0, listed };
  const screening = Math.floor(Math.min(SCREENING.most * rest, SCREENING.trials + SCREENING.share * rest));
  return { size, random, screening, confirm: Math.floor(HUNT_CONFIRM_SHARE * (rest - screening)), listed };
}
