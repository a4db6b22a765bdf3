// A trial that lacks a key of a record is left out of that key's metric. But a record that counts things often lacks a
// key where it means 0, so a verdict must hold that way too, unless the game has given undefined for that key.
import type { Aim } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Metric } from '../trials/ledger.ts';
import { momentsOf, trialsIn, withZeros, type Tally } from '../trials/tally.ts';

/** The tally with 0 for each trial that lacks the aim's key. Undefined where none does, or where that cannot be meant. */
export function asZeros<G>(
  { cases }: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tally: Tally,
  aim: Aim,
): Tally | undefined {
  const { column } = aim;
  const given = momentsOf(tally, aim);
  if (metrics[column].part?.sort !== 'record' || metrics[column].isLeftOut) return undefined;
  if ((given?.count ?? given?.n ?? 0) >= trialsIn(tally, aim, cases.length) - tally.failed) return undefined;
  return withZeros(tally, aim);
}
