// A search's goals and tallies, in the terms of the local model: responses and their readings.
import type { Reading, Response } from '../../../model/response.ts';
import { clamp, logit } from '../../../numeric/math.ts';
import { isBand, suitsShare, widthOf, type Aim } from '../../../problem/aims.ts';
import { momentsOf, noiseOf, statisticOf, type Tally } from '../../../trials/tally.ts';
import { innerBand, scatterOf, signOf } from '../../score.ts';
import type { Setup } from '../../setup.ts';

// Large, but JSON.
const OPEN = 1e300;

export const readingsOf = (aims: readonly Aim[], tally: Tally): Reading[] =>
  aims.map((aim) => {
    const moments = momentsOf(tally, aim);
    return moments && { value: statisticOf(moments, aim.of), n: moments.n };
  });

/** `sample` holds trials of one genome in the region that is being searched. */
export function responsesOf<G>(setup: Setup<G>, sample: Tally): Response[] {
  return setup.aims.map((aim) => {
    const moments = momentsOf(sample, aim);
    const isShare = aim.of === 'mean' && moments !== null && moments.binary && (!isBand(aim) || suitsShare(aim));
    const noise = isShare ? 2.2 : moments ? noiseOf(moments, aim.of) : 0;
    if (!isBand(aim)) return { isShare: false, weight: 0, pull: signOf(aim), low: -OPEN, high: OPEN, unit: 1, noise };

    let [low, high] = moments
      ? innerBand(setup, aim, () => scatterOf(aim, moments, sample.trials))
      : [aim.low, aim.high];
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
