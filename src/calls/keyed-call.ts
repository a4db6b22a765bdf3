// A call whose goals may be for every key of a record. It finds the keys, and is from there on the call with those.
import type { Call } from '../host/host.ts';
import { withAnyKeys, withFirstKeys } from '../problem/keys.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { CountedSettings } from '../problem/settings.ts';
import { findKeys } from '../search/keys.ts';
import { drive } from './driver.ts';
import type { Report } from './table.ts';

/** `given` are the genomes of a call that does not search. */
export function keyedCall<G, T, R extends Report>(
  { resolved, settings, given }: { resolved: ResolvedProblem<G>; settings: CountedSettings; given?: readonly G[] },
  callWith: (resolved: ResolvedProblem<G>, settings: CountedSettings) => Call<T, R>,
): Call<T, R> {
  if (resolved.forEveryKey.length === 0) return callWith(resolved, settings);
  const usual = callWith(withAnyKeys(resolved), settings);
  return {
    ...usual,
    async perform(context) {
      const keyed = await drive(findKeys(resolved, settings, given), context);
      const { value, report, pasts } = await callWith(keyed.resolved, keyed.settings).perform(context);
      const counted = <V>(own: V): V => {
        const { trials } = own as { trials?: number };
        return trials === undefined ? own : { ...own, trials: trials + keyed.trials };
      };
      return {
        value: counted(value),
        report: report && {
          ...report,
          settings: { ...report.settings, ...(settings.budget && { budget: settings.budget }) },
          result: counted(report.result),
        },
        pasts,
      };
    },
    recheck(recorded, context) {
      const names = recorded.goals.map(({ metric }) => metric);
      return callWith(withFirstKeys(resolved, names), settings).recheck!(recorded, context);
    },
  };
}
