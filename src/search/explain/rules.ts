// Which changes to a genome may be played. A game need not cope with what its constraints, repair or genes rule out.
import { ifValid, sameJson } from '../../input/json.ts';
import { createRng } from '../../numeric/rng.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { changed, endsOf, offsetOf, partAt, valueAt, type Change, type Factor } from './factors.ts';

const isHeld = ({ holder }: Factor, genome: unknown): boolean =>
  !holder || ifValid(() => holder.kind.adopt(partAt(genome, holder.keys), '')) !== undefined;

/** A rule that the genome itself breaks does not count. A change that `repair` would alter is no longer that change. */
export function allowing<G>(
  { spec, params }: ResolvedProblem<G>,
  genome: G,
  factors: readonly Factor[],
): (change: Change) => boolean {
  const rules = [
    ...Object.values(spec.constraints ?? {}).map((holds) => (one: G) => holds(one, params)),
    (one: G) => !spec.repair || sameJson(spec.repair(one, { rng: createRng('explain'), params }), one),
  ].filter((holds) => holds(genome));
  const wasHeld = factors.map((factor) => isHeld(factor, genome));
  return (change) => {
    const other = changed(genome, factors, change);
    return change.every(([i]) => !wasHeld[i] || isHeld(factors[i], other)) && rules.every((holds) => holds(other));
  };
}

const LOOKS = 40;
const HALVINGS = 20;

/** How far down and up a number may go, alone, before a rule stops it. This costs no trials. */
export function reachOf(factor: Factor, allows: (to: number) => boolean): [number, number] {
  return endsOf(factor).map((end) => {
    const span = offsetOf(factor, end);
    const at = (share: number): number =>
      share === 0 ? (factor.value as number) : share === 1 ? end : valueAt(factor, share * span);
    let look = 1;
    while (look <= LOOKS && allows(at(look / LOOKS))) look++;
    if (look > LOOKS) return end;
    let [good, bad] = [(look - 1) / LOOKS, look / LOOKS];
    for (let i = 0; i < HALVINGS; i++) {
      const middle = (good + bad) / 2;
      [good, bad] = allows(at(middle)) ? [middle, bad] : [good, middle];
    }
    return at(good);
  }) as [number, number];
}
