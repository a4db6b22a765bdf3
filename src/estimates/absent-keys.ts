// A trial that lacks a key of a record is left out of that key's metric. But a record that counts things often lacks a
// key where it means 0, so a verdict must hold that way too, unless the game has shown that it tells the two apart.
import type { Aim } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Metric } from '../trials/ledger.ts';
import { joinMoments, momentsOf, trialsIn, type Tally } from '../trials/tally.ts';

/** The tally with 0 for each trial that lacks the aim's key. Undefined where none does, or where that cannot be meant. */
export function asZeros<G>(
  { cases }: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  aim: Aim,
): Tally | undefined {
  const { column } = aim;
  const given = momentsOf(tally, aim);
  if (metrics[column].part?.sort !== 'record' || (given && given.min <= 0)) return undefined;
  if ((given?.count ?? given?.n ?? 0) >= trialsIn(tally, aim, cases.length) - tally.failed) return undefined;
  const filled = cases.map((_, at) => {
    const [own, played] = [momentsOf(tally, { column, case: at }), trialsIn(tally, { column, case: at }, cases.length)];
    const n = Math.round(played * (1 - tally.failed / tally.trials)) - (own?.n ?? 0);
    const values = aim.of === 'mean' ? undefined : new Array<number>(Math.max(0, n)).fill(0);
    return n > 0 ? joinMoments(own, { n, sum: 0, m2: 0, min: 0, max: 0, binary: true, values }) : own;
  });
  return { ...tally, cells: Object.assign([...tally.cells], { [column]: filled }) };
}
