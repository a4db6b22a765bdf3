// How many fresh trials it would take to confirm a winner that may well meet its bands.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { valuesNeeded } from '../../estimates/estimate.ts';
import { isRareStep } from '../../estimates/warnings.ts';
import { count } from '../../input/messages.ts';
import { square } from '../../numeric/math.ts';
import { isBand, widthOf, type Aim } from '../../problem/aims.ts';
import { shareNoise } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import { isUnsound, momentsOf, noiseOf, type Tally } from '../../trials/tally.ts';
import { roundedUp, type Advice } from './advice.ts';

/** The interval's 1.96 standard errors, and room for the estimate's luck four times in five. */
const ERRORS = 2.8;

/** A rough estimate is taken to lie this far inside its band, in widths. */
const ROOM = 0.3;

/** The values of a share that it takes, before anything is known of the winner. */
export const valuesToConfirm = (aim: Aim): number =>
  square((ERRORS * shareNoise((aim.low + aim.high) / 2)) / (ROOM * widthOf(aim)));

const MAY_WELL = 'The winner may well meet its goals';

export const isConfirming = ({ text }: Advice): boolean => text.startsWith(MAY_WELL);

/** Over all cases, if the truth lies where it seems to. */
function trialsToConfirm(aim: Aim, tally: Tally, row: AnyCandidate['goals'][number]): number {
  const moments = momentsOf(tally, aim);
  if (!moments || aim.low === aim.high) return NaN;
  const isShare = moments.binary && aim.of === 'mean';
  const isClosed = Number.isFinite(aim.high - aim.low);
  const noise = isShare && isClosed ? shareNoise((aim.low + aim.high) / 2) : noiseOf(moments, aim.of);
  const inside = Math.min(row.value - aim.low, aim.high - row.value);
  const isRough = row.high - row.low > widthOf(aim);
  const room = isRough && isClosed ? ROOM * widthOf(aim) : Math.max(inside, widthOf(aim) / (isClosed ? 8 : 4));
  const values = Math.max(square((ERRORS * noise) / room), valuesNeeded(moments, aim, isShare), 2 * moments.n);
  return (values * tally.trials) / moments.n;
}

export function confirmingAdvice<G>(setup: Setup<G>, tally: Tally, winner: AnyCandidate<G>): Advice[] {
  // More trials would not narrow what the failed ones leave open.
  const isTooOpen = (aim: Aim): boolean =>
    momentsOf(tally, aim)?.binary === true && tally.failed / tally.trials > widthOf(aim) / 2;
  if (setup.aims.filter(isBand).some(isTooOpen)) {
    const text =
      `${count(tally.failed)} of the winner's ${count(tally.trials)} fresh trials failed, and a goal is met only if it holds whichever way those would have gone. ` +
      'Have the game return a result in them, such as a loss for a stalemate.';
    return [{ kind: 'tail', text }];
  }
  const rare = setup.aims.find((aim) => isBand(aim) && isRareStep(aim, momentsOf(tally, aim), tally));
  if (rare) {
    const text = `Too few games give "${rare.metric}" for a verdict. Cut the list at a step that most games reach.`;
    return [{ kind: 'tail', text }];
  }
  const needs = setup.aims
    .filter(isBand)
    .flatMap((aim, row) => (winner.goals[row].verdict === 'met' ? [] : trialsToConfirm(aim, tally, winner.goals[row])));
  const most = needs.reduce((a, b) => Math.max(a, b), 0);
  if (!Number.isFinite(most) || setup.deterministic || isUnsound(setup, tally)) return [];
  const trials = roundedUp(most);
  const text =
    `${MAY_WELL}, but ${count(tally.trials)} fresh trials are too few to show it. ` +
    `If it does, about ${count(trials)} trials would confirm this. Measure it on that many, or search with confirm: ${trials} and a larger budget.`;
  return [{ kind: 'budget', text }];
}
