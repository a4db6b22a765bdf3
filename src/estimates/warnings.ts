// Warnings that several calls give: of values too few or too lopsided to trust, and of skipped trials.
import { count } from '../input/messages.ts';
import { isBand, isStep, type Aim } from '../problem/aims.ts';
import { withKeys } from '../problem/keys.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Ledger, Metric } from '../trials/ledger.ts';
import { outliersFound, unseenShift, type Outliers } from '../trials/outliers.ts';
import { meanOf, playedMomentsOf, sdOf, type Moments, type Tally } from '../trials/tally.ts';
import { asZeros } from './absent-keys.ts';
import { isLopsided, valuesNeeded } from './estimate.ts';

/** Whether outliers that the trials did not meet count for more than the trials' own error. */
const hidesOutliers = (outliers: Outliers | undefined, moments: Moments): boolean =>
  [-1, 1].some((side) => unseenShift(outliers, moments, side) > (2 * sdOf(moments)) / Math.sqrt(moments.n));

/** Of a list whose every step has the goal. More trials would only reach later steps as seldom. */
export const isRareStep = (aim: Aim, moments: Moments | null, { trials }: Tally): boolean =>
  isStep(aim) && aim.kind !== 'target' && (moments?.n ?? 0) < trials / 50;

/** For each record whose missing keys may or may not stand for 0. */
export function absenceWarnings<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tallies: readonly Tally[],
): string[] {
  const byField = new Map<string, string>();
  for (const aim of resolved.aims) {
    const { part } = metrics[aim.column];
    if (part && !byField.has(part.field) && tallies.some((tally) => asZeros(resolved, metrics, tally, aim)))
      byField.set(part.field, aim.metric.slice(part.field.length + 1));
  }
  return [...byField].map(
    ([field, key]) =>
      `Some games give no "${key}" in "${field}". Its figure leaves them out, and a goal is met only if it also holds with 0 for them. ` +
      'If a missing key means none, give 0 for it in every game. If it means "does not apply", give undefined.',
  );
}

/** For each calibrated metric whose figure from the bot is unlike any in the data. */
const beyondWarnings = (metrics: readonly Metric[], tallies: readonly Tally[]): string[] =>
  metrics.flatMap(({ name }, column) => {
    const means = tallies.flatMap((tally) => {
      const own = tally.players && playedMomentsOf(tally, { column });
      return own && tally.players!.isBeyond(meanOf(own), column) ? meanOf(own) : [];
    });
    return means.length > 0
      ? `The bot gives ${Number(means[0].toPrecision(3))} for "${name}", far from what it gave on any design that people played. So an estimate for players is at best a guess, and is never 'met'. Playtest this design, and add its row to the data.`
      : [];
  });

/** The goals whose values, in any of these tallies, are too few for a verdict or too lopsided for their interval. */
export function tailWarnings<G>(
  given: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tallies: readonly Tally[],
): string[] {
  const resolved = withKeys(given, metrics);
  const absent = [...beyondWarnings(metrics, tallies), ...absenceWarnings(resolved, metrics, tallies)];
  if (resolved.deterministic) return absent;
  const byMetric = new Map<string, string>();
  for (const aim of resolved.aims) {
    const [isShare, { outliers, part }] = [!metrics[aim.column].numeric, metrics[aim.column]];
    // One step or key speaks for the others.
    const name = part?.field ?? aim.metric;
    for (const moments of tallies.map((tally) => playedMomentsOf(tally, aim))) {
      if (!moments || byMetric.has(name)) continue;
      const needed = isBand(aim) ? valuesNeeded(moments, aim, isShare) : 0;
      if (moments.n < needed) {
        const sameness = moments.n > 1 && moments.min === moments.max ? `, all of them ${moments.min}` : '';
        byMetric.set(
          name,
          `"${aim.metric}" has too few values for a verdict: ${count(moments.n)}${sameness}. It takes ${count(needed)}, so ${isRareStep(aim, moments, tallies[0]) ? 'cut the list at a step that more games reach' : 'play more trials'}.`,
        );
      } else if (aim.of === 'mean' && hidesOutliers(outliers, moments)) {
        const found = outliersFound(outliers!);
        byMetric.set(
          name,
          `About one trial in ${count(Math.round(found.values / found.count))} gives "${aim.metric}" a value far from the rest. ` +
            'A design whose own trials met none has a wide interval, to allow for them. ' +
            "Confirm on more trials, or set the goal on the median, with { of: 'median' }.",
        );
      } else if (isLopsided(moments, aim.of, isShare)) {
        byMetric.set(
          name,
          `A few extreme values of "${aim.metric}" outweigh the rest, so the truth may lie outside its interval. ` +
            "Play more trials, or set the goal on the median, with { of: 'median' }.",
        );
      }
    }
  }
  return [...absent, ...byMetric.values()].slice(0, 3);
}

/** `where` says more of them. */
export const skippedWarnings = ({ failed, firstFailure }: Ledger, where = ''): string[] =>
  failed > 0 ? [`${count(failed)} trials failed and were skipped${where}. The first: ${firstFailure}`] : [];
