// One metric for players, from what the simulator gives for it.
import type { Estimate } from '../../estimates/estimate.ts';
import { fitDiscrepancy, intervalOfMixture, meanOfMixture, type Discrepancy } from '../../model/discrepancy.ts';
import type { Encoding } from '../../model/encoding.ts';
import { square } from '../../numeric/math.ts';
import { meanOf, type Moments } from '../../trials/tally.ts';
import type { Evidence } from './evidence.ts';
import { LINKS, offEnds, pairsOf } from './links.ts';

export interface PlayersModel<G> {
  discrepancy: Discrepancy<G>;
  of(genome: G): {
    momentsOf(bot: Moments): Moments;
    isBeyond(bot: number): boolean;
    estimateOf<E extends Estimate>(bot: E, alpha: number): E;
  };
}

/** A line that is flatter than this cannot be turned round. */
const LEAST_SLOPE = 1e-6;
/** How far past the rows' figures the bot's may lie, as a share of their span. */
const FURTHEST = 0.5;

/** `isExact`: the simulator has no noise. */
export function playersModelOf<G>(encoding: Encoding<G>, evidence: Evidence<G>, isExact: boolean): PlayersModel<G> {
  const discrepancy = fitDiscrepancy(encoding, pairsOf(evidence));
  const [ofBot, ofPlayers] = evidence.links.map((name) => LINKS[name]);
  // A bot that never lost stands where it did in the rows that it never lost, however many trials it has.
  const most = Math.max(...evidence.rows.map(({ bot }) => bot.trials));
  const inside = (mean: number, trials: number): number =>
    offEnds(evidence, mean, isExact ? Infinity : Math.min(trials, most));
  const latents = evidence.rows.map(({ bot }) => ofBot.latentOf(inside(bot.mean, bot.trials)));
  const [least, greatest] = [Math.min(...latents), Math.max(...latents)];
  /** The scale was chosen by the rows, and may not suit a figure that is unlike theirs. A share's always does. */
  const isOffScale = (mean: number): boolean =>
    ({ share: mean < 0 || mean > 1, size: mean <= 0, plain: false })[evidence.links[0]];
  function isBeyond(mean: number): boolean {
    const [latent, room] = [ofBot.latentOf(inside(mean, most)), FURTHEST * (greatest - least)];
    return isOffScale(mean) || (!evidence.isBinary && (latent < least - room || latent > greatest + room));
  }

  function of(genome: G): ReturnType<PlayersModel<G>['of']> {
    const { shift, slope: fitted } = discrepancy.lineAt(genome);
    const slope = Math.abs(fitted) < LEAST_SLOPE ? LEAST_SLOPE : fitted;
    const converted = (value: number): number => ofPlayers.valueOf(shift + slope * ofBot.latentOf(value));
    return {
      isBeyond,
      momentsOf(bot) {
        const { n, count } = bot;
        const own = inside(meanOf(bot), n);
        const mean = converted(own);
        if (evidence.isBinary && bot.binary && !isExact) {
          const spread = { m2: n * mean * (1 - mean), min: 0, max: 1, binary: true };
          return { n, count, sum: n * mean, ...spread, bot: { sum: bot.sum, shift, slope } };
        }
        const stretch = (slope * ofPlayers.slopeAt(mean)) / ofBot.slopeAt(own);
        const ends = [bot.min, bot.max].map((end) =>
          bot.min < bot.max ? converted(offEnds(evidence, end, Infinity)) : mean,
        );
        const [min, max] = [Math.min(...ends), Math.max(...ends)];
        return { n, count, sum: n * mean, m2: square(stretch) * bot.m2 || 0, min, max, binary: false };
      },
      // The two sources of doubt are independent, so each end comes from the ends of theirs (Zou and Donner 2008).
      estimateOf(bot, alpha) {
        if (isOffScale(bot.mean)) return { ...bot, mean: NaN, low: -Infinity, high: Infinity };
        const latent = ofBot.latentOf(inside(bot.mean, bot.trials));
        const parts = discrepancy.predict(genome, latent);
        const [centre, ends] = [meanOfMixture(parts), intervalOfMixture(parts, alpha)];
        const reaches = [Math.min(ofBot.latentOf(bot.low), latent), Math.max(ofBot.latentOf(bot.high), latent)].map(
          (end) => (isExact ? 0 : slope * (end - latent)),
        );
        const [low, high] = (slope > 0 ? reaches : reaches.reverse()).map((reach, side) =>
          ofPlayers.valueOf(centre + (side ? 1 : -1) * Math.sqrt(square(reach) + square(ends[side] - centre))),
        );
        return { ...bot, mean: ofPlayers.valueOf(centre), low, high };
      },
    };
  }
  return { discrepancy, of };
}
