// `patch`: the fewest edits to a baseline that meet its bands. This file reads its options and hands the call to the host.
import { needsHunt } from '../../problem/case-gene.ts';
import type { ProblemWithGoal } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { After, Settings } from '../../problem/settings.ts';
import { exchangePlanOf } from '../../search/hunt/exchange.ts';
import { patchSetupOf } from '../../search/patch/setup.ts';
import { trialServer } from '../../trials/play.ts';
import { buildOn, resultsIn } from '../after.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { recheckPatch } from '../recheck/patch.ts';
import type { Patch, PatchReport } from './report.ts';
import { findPatch } from './result.ts';
import { patchWithHunt } from './with-hunt.ts';

const SETTINGS = ['seed', 'budget', 'confirm', 'timeout', 'onError'] as const;

/** The fewest edits to a problem's baseline that meet its bands, and then the smallest; a baseline that is met gets
 *  none. Targets count as bands; `maximize` and `minimize` are ignored. Any change to a list, permutation,
 *  allocation, curve, trended array or variant is one edit. The default `budget` is 20,000 to 2,000,000, by the
 *  bands and cases, and at least 1,000 for each case. */
export async function patch<G, P, M, C = unknown>(
  problem: ProblemWithGoal<G, P, M, C>,
  options: Pick<Settings, (typeof SETTINGS)[number]> & { name?: string; params?: Partial<NoInfer<P>> } & After = {},
): Promise<Patch<G, M, C>> {
  const spec = specOf<G>('patch', problem);
  const { name, settings: given, params } = readOptions('patch', spec, options, ['after'], SETTINGS, SETTINGS);
  const results = resultsIn('patch', options);
  const after = results.map(({ digest }) => digest);
  const asked = resolveProblem(spec, params);
  const found = await makeBudgetedCall<unknown, PatchReport>(given, (counted) =>
    keyedCall({ resolved: asked, settings: counted }, (resolved, settings) => {
      const setup = patchSetupOf(resolved, settings);
      const plan = needsHunt(setup) ? exchangePlanOf('patch', setup, settings) : undefined;
      return {
        kind: 'patch',
        name,
        isRepeatable: resolved.isRepeatable,
        options: { settings, params: setup.params, shape: setup.kind.shape, baseline: setup.baseline, after },
        serve: trialServer(spec, setup),
        perform: (context) =>
          buildOn({ where: 'patch', resolved: setup, results }, context, (before) =>
            plan
              ? patchWithHunt(setup, { plan, ...before }, context)
              : findPatch({ ...setup, earlier: before.earlier }, context),
          ),
        recheck: (recorded, context) => recheckPatch(setup, after, recorded, context),
      };
    }),
  );
  return found as Patch<G, M, C>;
}
