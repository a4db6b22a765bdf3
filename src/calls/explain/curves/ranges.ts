// Safe ranges: how far a number's courses stay in their bands.
import { clamp } from '../../../numeric/math.ts';
import { endsOf, snapped } from '../dials.ts';
import type { Study } from '../study.ts';
import { levelOf, type Anchor, type Profile } from './courses.ts';

export interface End {
  /** The last value that is estimated to be safe. */
  safe: number;
  /** Absent where no band ends it. */
  crossing?: {
    anchor: Anchor;
    /** The stops on either side. */
    inner: number;
    outer: number;
    /** Where the course meets the band's edge. */
    at: number;
    isJump: boolean;
  };
  /** Otherwise, what does. */
  limit: 'range' | 'rules' | 'trials';
}

export const isInBands = (anchors: readonly Anchor[]): boolean =>
  anchors.every(({ band, series: { value } }) => !band || (value >= band[0] && value <= band[1]));

/** The band on the anchor's scale, as shifts. No share can pass 0 or 1. */
export const edgesOf = ({ band, link, level, reading }: Anchor): number[] =>
  band!.map((edge, side) =>
    reading.isShare && (side === 0 ? edge <= 0 : edge >= 1) ? (side - 0.5) * Infinity : levelOf(link, edge) - level,
  );

/** `side` is -1 for the low end, and 1 for the high one. */
export function endOf<G>(study: Study<G>, anchors: readonly Anchor[], profile: Profile, side: number): End {
  const { stops, courses } = profile;
  const dial = study.dials[profile.dial];
  const bands = anchors.flatMap((anchor, a) => (anchor.band && courses[a] ? { anchor, ...courses[a] } : []));
  let i = stops.indexOf(dial.value as number);
  for (; stops[i + side] !== undefined; i += side) {
    const [inner, outer] = [stops[i], stops[i + side]];
    if (bands.some(({ shifts }) => Number.isNaN(shifts[i + side]))) break;
    const [first] = bands
      .flatMap(({ anchor, shifts, jumps }) => {
        const [low, high] = edgesOf(anchor);
        const [from, to] = [shifts[i], shifts[i + side]];
        if (to >= low && to <= high) return [];
        const share = clamp((clamp(to, low, high) - from) / (to - from) || 0, 0, 1);
        const isJump = jumps.includes(Math.min(i, i + side));
        return { anchor, isJump, share: isJump ? 0 : share, at: inner + share * (outer - inner) };
      })
      .sort((a, b) => a.share - b.share);
    if (!first) continue;
    // A jump may lie anywhere between its stops, and an exact game's answer should not rest on a guess.
    const isGuess = first.isJump || (study.resolved.deterministic && study.plan.passes > 0);
    const stepped = snapped(dial, first.at, side > 0 ? Math.floor : Math.ceil);
    const safe = isGuess ? inner : clamp(stepped, Math.min(inner, outer), Math.max(inner, outer));
    return { safe, crossing: { ...first, inner, outer }, limit: 'trials' };
  }
  const at = side > 0 ? 1 : 0;
  const limit =
    stops[i] === endsOf(dial)[at] ? 'range' : stops[i] === study.reach[profile.dial]![at] ? 'rules' : 'trials';
  return { safe: stops[i], limit };
}
