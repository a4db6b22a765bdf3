// Trials that move several numbers at once, within their safe ranges, to learn what the sliders do together.
import { fitPairTerms, type Leftover, type PairTerms } from '../../../model/pair-terms.ts';
import { clamp, mean, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { snapped, valueAt, type Change } from '../dials.ts';
import type { Probe, Samples } from '../probes.ts';
import type { Study } from '../study.ts';
import { shiftAt, shiftOf, type Anchor, type Profile } from './courses.ts';
import { endOf, isInBands } from './ranges.ts';

export type Box = [number, number];

const MOST_AT_ONCE = 6;
/** Without a safe range, a number moves this share of its range each way. */
const USUAL_REACH = 0.1;

/** By profile: how far the number moves in a mix. */
export function boxesOf<G>(study: Study<G>, anchors: readonly Anchor[], profiles: readonly Profile[]): Box[] {
  const hasRanges = anchors.some(({ band }) => band) && isInBands(anchors);
  return profiles.map((profile) => {
    const { dial, stops } = profile;
    const endAt = (side: number): number =>
      hasRanges ? endOf(study, anchors, profile, side).safe : valueAt(study.dials[dial], side * USUAL_REACH);
    return [-1, 1].map((side) => clamp(endAt(side), stops[0], stops.at(-1)!)) as Box;
  });
}

export function mixProbes<G>({ dials, numbers, plan, allows }: Study<G>, boxes: readonly Box[], rng: Rng): Probe[] {
  const free = numbers.flatMap((dial, i) => (boxes[i][0] < boxes[i][1] ? { dial, box: boxes[i] } : []));
  const probes = new Map<string, Probe>();
  for (let attempt = 0; attempt < 5 * plan.mixes && probes.size < plan.mixes; attempt++) {
    const change: Change = [];
    for (const { dial, box } of rng.shuffle(free)) {
      const { value, isShared } = dials[dial] as { value: number; isShared?: boolean };
      // Far moves tell most about a product.
      const to = snapped(dials[dial], value + (rng.pick(box) - value) * (1 - 0.3 * rng.float()));
      const isTaken = change.length === MOST_AT_ONCE || (isShared && change.some(([other]) => dials[other].isShared));
      if (!isTaken && to !== value && to >= box[0] && to <= box[1] && allows([...change, [dial, to]]))
        change.push([dial, to]);
    }
    change.sort((a, b) => a[0] - b[0]);
    const first = (probes.size % Math.floor(plan.centre / plan.mix)) * plan.mix;
    const key = JSON.stringify(change);
    if (change.length > 1 && !probes.has(key))
      probes.set(key, { role: 'mix', changes: [change], first, rounds: plan.mix });
  }
  return [...probes.values()];
}

/** By anchor. The pairs are named by their profiles' indexes. */
export function pairTermsOf<G>(
  study: Study<G>,
  samples: Samples,
  anchors: readonly Anchor[],
  profiles: readonly Profile[],
  boxes: readonly Box[],
): PairTerms[] {
  const mixes = samples.others.filter(({ role }) => role === 'mix');
  return anchors.map((anchor, a) => {
    const doubts: number[] = [];
    const seen = mixes.flatMap((sample): Leftover[] => {
      const moves = profiles.map(() => 0);
      const own = sample.change.flatMap(([dial, to]) => {
        const i = study.numbers.indexOf(dial);
        const [{ stops, courses }, value] = [profiles[i], study.dials[dial].value as number];
        if (!courses[a]) return [];
        moves[i] = ((to as number) - value) / Math.max(value - boxes[i][0], boxes[i][1] - value);
        return shiftAt(stops, courses[a], to as number);
      });
      const shift = own.length > 1 && shiftOf(study, samples, sample, anchor);
      const expected = sum(own.map(({ level }) => level));
      if (!shift || Number.isNaN(expected)) return [];
      doubts.push(...own.map(({ variance }) => variance));
      return [{ moves, level: shift.level - expected, variance: shift.variance }];
    });
    return fitPairTerms(seen, mean(doubts));
  });
}
