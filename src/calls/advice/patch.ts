// Why a patch is not 'met': which bound or which goals are in the way, or how many more trials would tell.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { count } from '../../input/messages.ts';
import { square } from '../../numeric/math.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import type { Obstacle } from '../../search/model/obstacles.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { roundedUp, type Advice } from './advice.ts';
import { namesOf, obstacleAdvice } from './obstacles.ts';

/** How many times more trials would fit each interval into its band, if the truth lies where it seems to. */
function moreNeeded<G>(bands: readonly Aim[], { goals }: AnyCandidate<G>): number {
  const factors = goals.map(({ value, low, high, verdict }, at) => {
    const aim = bands[at];
    const [half, inside] = [(high - low) / 2, Math.min(value - aim.low, aim.high - value)];
    const room = Math.min(Math.max(inside, half / 2), (aim.high - aim.low) / 3);
    // The interval's 1.96 standard errors, and room for the estimate's luck four times in five.
    return verdict === 'met' ? 0 : square(((2.8 / 1.96) * half) / room);
  });
  return factors.filter(Number.isFinite).reduce((most, factor) => Math.max(most, factor), 2);
}

export function patchAdvice<G>(
  setup: PatchSetup<G>,
  best: AnyCandidate<G>,
  spent: number,
  obstacles: () => Obstacle[],
): Advice[] {
  if (best.verdict === 'met') return [];
  const open = [...best.goals.keys()].filter((band) => best.goals[band].verdict !== 'met');
  const banded = { ...setup, aims: setup.aims.filter(isBand) };
  const missed = open.filter(
    (band) => (best.verdict === 'missed' || setup.deterministic) && best.goals[band].verdict === 'missed',
  );
  const causes = obstacleAdvice(banded, obstacles());
  if (causes.length > 0) return causes;
  const titles = namesOf(banded, missed.length > 0 ? missed : open);
  const budget = (factor: number): string => `a budget of about ${count(roundedUp(factor * setup.plan.budget))} trials`;
  const text =
    missed.length > 0
      ? `Nothing was found that brings ${titles} into band. ${spent < setup.plan.budget / 2 ? 'Run it again' : `Try ${budget(3)},`} with this result as \`after\` to go on from here. If that comes no nearer, these traits may not be enough.`
      : `The patch may well meet its goals, but its fresh trials are too few to show that for ${titles}. ` +
        `Try ${budget(moreNeeded(banded.aims, best))}, or widen the band.`;
  return [{ kind: 'budget', text }];
}
