// The scales on which a simulator's figures and players' are compared: log-odds for shares, logarithms for positive
// numbers, and else the numbers themselves.
import { binomial, normal, type Posterior } from '../../model/likelihoods.ts';
import type { Pair } from '../../model/discrepancy.ts';
import { clamp, exp, ln, logistic, logit, square } from '../../numeric/math.ts';
import type { Evidence, LinkName } from './evidence.ts';

/** A share or a size that is 0 without noise is taken to be this small. */
const TINY = { share: 0.002, size: 1e-300 };

export const LINKS = {
  share: {
    latentOf: (value: number): number => logit(clamp(value, 0, 1)),
    valueOf: logistic,
    /** How fast the value grows with the latent one. */
    slopeAt: (value: number): number => value * (1 - value),
  },
  size: {
    latentOf: (value: number): number => ln(Math.max(value, 0)),
    valueOf: exp,
    slopeAt: (value: number): number => value,
  },
  plain: {
    latentOf: (value: number): number => value,
    valueOf: (latent: number): number => latent,
    slopeAt: (): number => 1,
  },
};

export const linkFor = (values: readonly number[], isShare: boolean): LinkName =>
  isShare ? 'share' : values.every((value) => value > 0) ? 'size' : 'plain';

/** A mean of so many trials, moved off the ends of its scale, where it has no latent value. */
export function offEnds(
  { links: [link], isBinary }: Omit<Evidence<unknown>, 'rows'>,
  mean: number,
  trials: number,
): number {
  if (link !== 'share') return link === 'size' ? Math.max(mean, TINY.size) : mean;
  return isBinary && Number.isFinite(trials)
    ? (mean * trials + 0.5) / (trials + 1)
    : clamp(mean, TINY.share, 1 - TINY.share);
}

/** Players are taken to scatter at least as much as the bot does, for their size. */
export function pairsOf<G>(evidence: Evidence<G>): Pair<G>[] {
  const { isBinary, links, rows } = evidence;
  const [ofBot, ofPlayers] = links.map((name) => LINKS[name]);
  return rows.map(({ genome, players, observed, bot: { mean, sd, trials } }) => {
    const value = offEnds(evidence, mean, trials);
    const each = isBinary && Number.isFinite(trials) ? 1 / ofBot.slopeAt(value) : square(sd / ofBot.slopeAt(value));
    const seen = links[1] === 'share' ? clamp(observed, TINY.share, 1 - TINY.share) : observed;
    const reading: Posterior = {
      latent: ofPlayers.latentOf(seen),
      variance: links[0] === links[1] && links[0] !== 'plain' ? each / players : 0,
    };
    return {
      genome,
      bot: { latent: ofBot.latentOf(value), variance: each / trials },
      players: isBinary ? binomial(observed * players, players) : normal(reading),
      ...(!isBinary && { games: players }),
    };
  });
}
