// Warnings that several calls give: of values too few or too lopsided to trust, and of skipped trials.
import { count } from '../input/messages.ts';
import { isBand } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Ledger, Metric } from '../trials/ledger.ts';
import { outliersFound, unseenShift, type Outliers } from '../trials/outliers.ts';
import { momentsOf, sdOf, type Moments, type Tally } from '../trials/tally.ts';
import { isLopsided, valuesNeeded } from './estimate.ts';

/** Whether outliers that the trials did not meet count for more than the trials' own error. */
const hidesOutliers = (outliers: Outliers | undefined, moments: Moments): boolean =>
  [-1, 1].some((side) => unseenShift(outliers, moments, side) > (2 * sdOf(moments)) / Math.sqrt(moments.n));

/** The goals whose values, in any of these tallies, are too few for a verdict or too lopsided for their interval. */
export function tailWarnings<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tallies: readonly Tally[],
): string[] {
  if (resolved.deterministic) return [];
  const byMetric = new Map<string, string>();
  for (const aim of resolved.aims) {
    const [isShare, { outliers }] = [!metrics[aim.column].numeric, metrics[aim.column]];
    for (const moments of tallies.map((tally) => momentsOf(tally, aim))) {
      if (!moments || byMetric.has(aim.metric)) continue;
      const needed = isBand(aim) ? valuesNeeded(moments, aim, isShare) : 0;
      if (moments.n < needed) {
        const sameness = moments.n > 1 && moments.min === moments.max ? `, all of them ${moments.min}` : '';
        byMetric.set(
          aim.metric,
          `"${aim.metric}" has too few values for a verdict: ${count(moments.n)}${sameness}. It takes ${count(needed)}, so play more trials.`,
        );
      } else if (aim.of === 'mean' && hidesOutliers(outliers, moments)) {
        const found = outliersFound(outliers!);
        byMetric.set(
          aim.metric,
          `About one trial in ${count(Math.round(found.values / found.count))} gives "${aim.metric}" a value far from the rest. ` +
            'A design whose own trials met none has a wide interval, to allow for them. ' +
            "Confirm on more trials, or set the goal on the median, with { of: 'p50' }.",
        );
      } else if (isLopsided(moments, aim.of, isShare)) {
        byMetric.set(
          aim.metric,
          `A few extreme values of "${aim.metric}" outweigh the rest, so the truth may lie outside its interval. ` +
            "Play more trials, or set the goal on the median, with { of: 'p50' }.",
        );
      }
    }
  }
  return [...byMetric.values()].slice(0, 3);
}

/** `where` says more of them. */
export const skippedWarnings = ({ failed, firstFailure }: Ledger, where = ''): string[] =>
  failed > 0 ? [`${count(failed)} trials failed and were skipped${where}. The first: ${firstFailure}`] : [];
