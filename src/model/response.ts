// Each aim as a response that is nearly linear in the dials: log-odds for a share, its own units for anything else.
import { clamp, logit } from '../numeric/math.ts';
import { isBand, widthOf, type Aim } from '../problem/aims.ts';
import type { Setup } from '../search/plan.ts';
import { innerBand, signOf } from '../search/score.ts';
import { momentsOf, noiseOf, statisticOf, type Tally } from '../trials/tally.ts';

export interface Response {
  isShare: boolean;
  /** Above zero for a band. */
  weight: number;
  /** For a maximize or minimize: its weight, negative if less is better. */
  pull: number;
  /** Where to aim. */
  low: number;
  high: number;
  /** How far past that the band ends. */
  unit: number;
  /** The standard deviation of one trial. */
  noise: number;
}

/** An aim's statistic in its own units, and the trials behind it. Null where no trial measured it. */
export type Reading = { value: number; n: number } | null;

// Large, but JSON.
const OPEN = 1e300;

export const readingsOf = (aims: readonly Aim[], tally: Tally): Reading[] =>
  aims.map((aim) => {
    const moments = momentsOf(tally, aim);
    return moments && { value: statisticOf(moments, aim.of), n: moments.n };
  });

/** Whether values of 0 and 1 could meet the band's aim. If not, they are a count that has yet to grow. */
function suitsShare(aim: Aim): boolean {
  const isOpen = aim.low === -Infinity || aim.high === Infinity;
  return aim.high > 0 && aim.low < 1 && widthOf(aim) <= 1 && (isOpen || aim.low + aim.high < 2);
}

/** `sample` holds trials of one genome in the region that is being searched. */
export function responsesOf<G>(setup: Setup<G>, sample: Tally): Response[] {
  return setup.aims.map((aim) => {
    const moments = momentsOf(sample, aim);
    const isShare = aim.of === 'mean' && moments !== null && moments.binary && (!isBand(aim) || suitsShare(aim));
    const noise = isShare ? 2.2 : moments ? noiseOf(moments, aim.of) : 0;
    if (!isBand(aim)) return { isShare: false, weight: 0, pull: signOf(aim), low: -OPEN, high: OPEN, unit: 1, noise };

    let [low, high] = moments ? innerBand(setup, aim, moments, sample.trials) : [aim.low, aim.high];
    const room = Math.min(aim.high - aim.low, widthOf(aim)) / 40;
    const unit = Math.max(low - aim.low || 0, aim.high - high || 0, widthOf(aim) / 40);
    if (aim.kind === 'between' && !isShare)
      [low, high] = [Math.max(low, aim.low + room), Math.min(high, aim.high - room)];
    const band = { isShare, weight: aim.weight, pull: 0, noise };
    if (!isShare) return { ...band, low: Math.max(low, -OPEN), high: Math.min(high, OPEN), unit };

    const near = clamp(aim.low <= 0 ? high : low, 0.03, 0.97);
    const odds = (share: number): number => logit(clamp(share, 0.002, 0.998));
    return {
      ...band,
      low: low <= 0 ? -OPEN : odds(low),
      high: high >= 1 ? OPEN : odds(high),
      unit: unit / (near * (1 - near)),
    };
  });
}

/** How far a level is from where a band aims, in units: below 1 it is inside the band. Negative if too low. */
export const excess = ({ low, high, unit }: Response, level: number): number =>
  (level < low ? level - low : level > high ? level - high : 0) / unit;

/** The weighted sum of squared excesses. */
export function lossOf(responses: readonly Response[], levels: readonly number[]): number {
  return responses.reduce((loss, response, a) => {
    const gap = response.weight > 0 ? excess(response, levels[a]) : 0;
    return loss + response.weight * gap * gap;
  }, 0);
}
