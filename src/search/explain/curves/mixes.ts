// Trials that move several numbers at once, within their safe ranges, to learn what the sliders do together.
import { fitPairTerms, type Leftover, type PairTerms } from '../../../model/pair-terms.ts';
import { clamp, mean, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { snapped, valueAt, type Change } from '../factors.ts';
import type { ExplainSetup } from '../setup.ts';
import type { Treatment, Samples } from '../treatments.ts';
import { endOf, isInBands } from './ranges.ts';
import { shiftAt, shiftOf, type Origin, type Profile } from './response-curves.ts';

export type Box = [number, number];

const MOST_AT_ONCE = 6;
/** Without a safe range, a number moves this share of its range each way. */
const USUAL_REACH = 0.1;

/** By profile: how far the number moves in a mix. */
export function boxesOf<G>(setup: ExplainSetup<G>, origins: readonly Origin[], profiles: readonly Profile[]): Box[] {
  const hasRanges = origins.some(({ band }) => band) && isInBands(origins);
  return profiles.map((profile) => {
    const { factor, levels } = profile;
    const endAt = (side: number): number =>
      hasRanges ? endOf(setup, origins, profile, side).safe : valueAt(setup.factors[factor], side * USUAL_REACH);
    return [-1, 1].map((side) => clamp(endAt(side), levels[0], levels.at(-1)!)) as Box;
  });
}

export function mixTreatments<G>(
  { factors, numbers, plan, allows }: ExplainSetup<G>,
  boxes: readonly Box[],
  rng: Rng,
): Treatment[] {
  const free = numbers.flatMap((factor, i) => (boxes[i][0] < boxes[i][1] ? { factor, box: boxes[i] } : []));
  const treatments = new Map<string, Treatment>();
  for (let attempt = 0; attempt < 5 * plan.mixes && treatments.size < plan.mixes; attempt++) {
    const change: Change = [];
    for (const { factor, box } of rng.shuffle(free)) {
      const { value, isShared } = factors[factor] as { value: number; isShared?: boolean };
      // Far moves tell most about a product, and the others what no product explains.
      const to = snapped(
        factors[factor],
        value + (rng.pick(box) - value) * (1 - (attempt % 2 ? 1 : 0.3) * rng.float()),
      );
      const isTaken = change.length === MOST_AT_ONCE || (isShared && change.some(([other]) => factors[other].isShared));
      if (!isTaken && to !== value && to >= box[0] && to <= box[1] && allows([...change, [factor, to]]))
        change.push([factor, to]);
    }
    change.sort((a, b) => a[0] - b[0]);
    const first = (treatments.size % Math.floor(plan.centre / plan.mix)) * plan.mix;
    const key = JSON.stringify(change);
    if (change.length > 1 && !treatments.has(key))
      treatments.set(key, { role: 'mix', changes: [change], first, rounds: plan.mix });
  }
  return [...treatments.values()];
}

/** By origin. The pairs are named by their profiles' indexes. */
export function pairTermsOf<G>(
  setup: ExplainSetup<G>,
  samples: Samples,
  origins: readonly Origin[],
  profiles: readonly Profile[],
  boxes: readonly Box[],
): PairTerms[] {
  const mixes = samples.others.filter(({ role }) => role === 'mix');
  return origins.map((origin, a) => {
    const variances: number[] = [];
    const seen = mixes.flatMap((sample): Leftover[] => {
      const moves = profiles.map(() => 0);
      const own = sample.change.flatMap(([factor, to]) => {
        const i = setup.numbers.indexOf(factor);
        const [{ levels, curves }, value] = [profiles[i], setup.factors[factor].value as number];
        if (!curves[a]) return [];
        moves[i] = ((to as number) - value) / Math.max(value - boxes[i][0], boxes[i][1] - value);
        return shiftAt(levels, curves[a], to as number);
      });
      const shift = own.length > 1 && shiftOf(setup, samples, sample, origin);
      const expected = sum(own.map(({ latent }) => latent));
      if (!shift || Number.isNaN(expected)) return [];
      variances.push(...own.map(({ variance }) => variance));
      return [{ moves, latent: shift.latent - expected, variance: shift.variance }];
    });
    return fitPairTerms(seen, mean(variances));
  });
}
