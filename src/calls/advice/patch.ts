// Why a patch is not 'met': which bound or which goals are in the way, or how many more trials would tell.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { count, listed, quote } from '../../input/messages.ts';
import { square } from '../../numeric/math.ts';
import type { Draft } from '../../search/patch/model/draft.ts';
import { gapOf, obstaclesOf, seemsMissed, type Obstacle } from '../../search/patch/obstacles.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { bandTitle } from '../patch/edits.ts';
import { roundedUp, type Advice } from './advice.ts';

function adviceFor<G>(setup: PatchSetup<G>, obstacle: Obstacle): Advice {
  const title = bandTitle(setup, obstacle.band);
  if (obstacle.cause === 'constraints')
    return {
      kind: 'conflict',
      text: `The constraints seem to keep ${title} out of its band. Loosen one, or widen the band.`,
    };
  if (obstacle.cause === 'goals') {
    const { rivals } = obstacle;
    const text =
      `${title} seems to pull against ${listed(rivals.map((at) => bandTitle(setup, at)))}: the edits that would bring it into its band ` +
      `push the other${rivals.length > 1 ? 's' : ''} out. Widen the band that matters least, or let a trait change that moves one alone.`;
    return { kind: 'conflict', text };
  }
  const { ends } = obstacle;
  if (ends.length === 0)
    return {
      kind: 'bound',
      text: `No trait that may change was seen to bring ${title} into its band. Let another trait change, or allow more values. If it takes large changes to many traits at once, evolve is better at finding them.`,
    };
  const bounds = ends.map(({ path, side, value }) => `${path} at its ${side} bound of ${quote(value)}`);
  const text =
    `${title} seems out of reach, even with ${listed(bounds)}. ` +
    `If the game allows it, widen ${ends.length > 1 ? 'those ranges' : 'that range'}, or let another trait change.`;
  return { kind: 'bound', text, traits: ends.map(({ path }) => path) };
}

/** At most two of a kind. */
export function obstacleAdvice<G>(setup: PatchSetup<G>, obstacles: readonly Obstacle[]): Advice[] {
  const all = obstacles.map((obstacle) => adviceFor(setup, obstacle));
  return all.filter(({ kind }, i) => all.slice(0, i).filter((one) => one.kind === kind).length < 2);
}

/** How many times more trials would fit each interval into its band, if the truth lies where it seems to. */
function moreNeeded<G>({ bands }: PatchSetup<G>, { goals }: AnyCandidate<G>): number {
  const factors = goals.map(({ value, low, high, verdict }, at) => {
    const { aim } = bands[at];
    const [half, inside] = [(high - low) / 2, Math.min(value - aim.low, aim.high - value)];
    const room = Math.min(Math.max(inside, half / 2), (aim.high - aim.low) / 3);
    // The interval's 1.96 standard errors, and room for the estimate's luck four times in five.
    return verdict === 'met' ? 0 : square(((2.8 / 1.96) * half) / room);
  });
  return factors.filter(Number.isFinite).reduce((most, factor) => Math.max(most, factor), 2);
}

export function patchAdvice<G>(setup: PatchSetup<G>, draft: Draft, best: AnyCandidate<G>): Advice[] {
  if (best.verdict === 'met') return [];
  const open = [...best.goals.keys()].filter((band) => best.goals[band].verdict !== 'met');
  const missed = open
    .filter((band) => (best.verdict === 'missed' && best.goals[band].verdict === 'missed') || seemsMissed(draft, band))
    .sort((a, b) => gapOf(draft, b) - gapOf(draft, a));
  const causes = obstacleAdvice(setup, obstaclesOf(setup, draft, missed));
  if (causes.length > 0) return causes;
  const titles = listed((missed.length > 0 ? missed : open).map((band) => bandTitle(setup, band)));
  const budget = (factor: number): string => `a budget of about ${count(roundedUp(factor * setup.plan.budget))} trials`;
  const text =
    missed.length > 0
      ? `Nothing was found that brings ${titles} into band. Try ${budget(3)}, with this result as \`after\` to go on from here.`
      : `The patch may well meet its goals, but its fresh trials are too few to show that for ${titles}. ` +
        `Try ${budget(moreNeeded(setup, best))}, or widen the band.`;
  return [{ kind: 'budget', text }];
}
