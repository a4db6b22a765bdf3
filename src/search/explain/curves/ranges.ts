// Safe ranges: how far a number's response curves stay in their bands.
import { clamp } from '../../../numeric/math.ts';
import { endsOf, snapped } from '../factors.ts';
import type { ExplainSetup } from '../setup.ts';
import { latentOf, type Origin, type Profile } from './response-curves.ts';

export interface End {
  /** The last value that is estimated to be safe. */
  safe: number;
  /** Absent where no band ends it. */
  crossing?: {
    origin: Origin;
    /** The levels on either side. */
    inner: number;
    outer: number;
    /** Where the response curve meets the band's edge. */
    at: number;
    isJump: boolean;
  };
  /** Otherwise, what does. */
  limit: 'range' | 'rules' | 'trials';
}

export const isInBands = (origins: readonly Origin[]): boolean =>
  origins.every(({ band, series: { value } }) => !band || (value >= band[0] && value <= band[1]));

/** The band on the origin's scale, as shifts. No share can pass 0 or 1. */
export const edgesOf = ({ band, link, latent, reading }: Origin): number[] =>
  band!.map((edge, side) =>
    reading.isShare && (side === 0 ? edge <= 0 : edge >= 1) ? (side - 0.5) * Infinity : latentOf(link, edge) - latent,
  );

/** `side` is -1 for the low end, and 1 for the high one. */
export function endOf<G>(setup: ExplainSetup<G>, origins: readonly Origin[], profile: Profile, side: number): End {
  const { levels, curves } = profile;
  const factor = setup.factors[profile.factor];
  const bands = origins.flatMap((origin, a) => (origin.band && curves[a] ? { origin, ...curves[a] } : []));
  let i = levels.indexOf(factor.value as number);
  for (; levels[i + side] !== undefined; i += side) {
    const [inner, outer] = [levels[i], levels[i + side]];
    if (bands.some(({ shifts }) => Number.isNaN(shifts[i + side]))) break;
    const [first] = bands
      .flatMap(({ origin, shifts, jumps }) => {
        const [low, high] = edgesOf(origin);
        const [from, to] = [shifts[i], shifts[i + side]];
        if (to >= low && to <= high) return [];
        const share = clamp((clamp(to, low, high) - from) / (to - from) || 0, 0, 1);
        const isJump = jumps.includes(Math.min(i, i + side));
        return { origin, isJump, share: isJump ? 0 : share, at: inner + share * (outer - inner) };
      })
      .sort((a, b) => a.share - b.share);
    if (!first) continue;
    // A jump may lie anywhere between its levels, and an exact game's answer should not rest on a guess.
    const isGuess = first.isJump || (setup.resolved.deterministic && setup.plan.passes > 0);
    const stepped = snapped(factor, first.at, side > 0 ? Math.floor : Math.ceil);
    const safe = isGuess ? inner : clamp(stepped, Math.min(inner, outer), Math.max(inner, outer));
    return { safe, crossing: { ...first, inner, outer }, limit: 'trials' };
  }
  const at = side > 0 ? 1 : 0;
  const limit =
    levels[i] === endsOf(factor)[at] ? 'range' : levels[i] === setup.reach[profile.factor]![at] ? 'rules' : 'trials';
  return { safe: levels[i], limit };
}
