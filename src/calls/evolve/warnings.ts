// What a designer should know of a search, before its first trial and after its last.
import { skippedWarnings, tailWarnings } from '../../estimates/warnings.ts';
import { count } from '../../input/messages.ts';
import { casesIn, isBand } from '../../problem/aims.ts';
import { trialsToFit } from '../../search/confirmation.ts';
import type { RunState } from '../../search/evolve/state.ts';
import type { Setup } from '../../search/setup.ts';
import { isUnsound } from '../../trials/tally.ts';
import { roundedUp, type Advice } from '../advice/advice.ts';
import { isConfirming, valuesToConfirm } from '../advice/confirming.ts';

const SHORT_BUDGET = 'The budget cannot confirm';

/** What can be said before the first trial. */
export function warningsBefore<G>({ aims, plan, cases, mode }: Setup<G>): string[] {
  if (plan.confirm === 0 || mode === 'duel') return [];
  const bands = aims.filter(isBand);
  const empty = bands.filter(({ low, high }) => low === high);
  const [short] = bands
    .filter((aim) => plan.confirm * casesIn(aim, cases.length) < trialsToFit(aim))
    .map((aim) => ({ aim, needs: roundedUp((valuesToConfirm(aim) * cases.length) / casesIn(aim, cases.length)) }))
    .sort((a, b) => b.needs - a.needs);
  const texts = [
    ...empty.map(({ metric }) => `The band for "${metric}" has no width, so no interval can fit in it.`),
    short &&
      `${SHORT_BUDGET} the goal for "${short.aim.metric}": that takes about ${count(short.needs)} fresh trials, and it gets ` +
        `${count(plan.confirm * cases.length)}. The search still comes as near as it can. For a verdict, raise the budget or widen the band.`,
  ];
  return [...new Set(texts.filter(Boolean))].slice(0, 3);
}

/** Advice on confirming the winner knows more than the warning before the search did, and takes its place. */
export const withoutOutdated = (warnings: readonly string[], advice: readonly Advice[]): string[] =>
  warnings.filter((text) => !text.startsWith(SHORT_BUDGET) || !advice.some(isConfirming));

export function warningsAfter<G>(setup: Setup<G>, { engine: { history, ledger }, final }: RunState<G>): string[] {
  const { aims, plan, mode } = setup;
  const warnings = tailWarnings(setup, ledger.metrics, final!.tallies.slice(0, final!.finalists));
  const [{ best }] = history;
  const isContent = aims.some(isBand) && best >= 0;
  if (plan.population > 1 && !isContent && history.every((line) => line.best === best && line.worst === best)) {
    warnings.push('The search saw flat fitness: every genome had the same score, so it had nothing to follow.');
  }
  if (ledger.failed > 0) {
    const confirming = plan.confirm > 0 ? final!.tallies[0].failed : 0;
    const where = confirming > 0 ? `, ${count(confirming)} of them in the winner's confirmation` : '';
    warnings.push(...skippedWarnings(ledger, where));
    if (isUnsound(setup, final!.tallies[0]))
      warnings.push("More than a tenth of the winner's trials failed, so the rest may not be typical of it.");
  }
  if (mode === 'problem' && plan.confirm > 1 && !ledger.varied) {
    warnings.push(
      'No repeated trial ever differed. If none can, set deterministic: true, and each genome is tried once.',
    );
  }
  return warnings;
}
