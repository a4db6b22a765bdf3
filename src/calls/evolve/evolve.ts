// `evolve`: searches for the best genome. This file reads its options and hands the call to the host.
import { sameJson } from '../../input/json.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import type { ProblemWithGoal } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { After, Settings } from '../../problem/settings.ts';
import { setupOf } from '../../search/algorithms.ts';
import type { RunState } from '../../search/evolve/state.ts';
import { exchangePlanOf } from '../../search/hunt/exchange.ts';
import type { Setup } from '../../search/setup.ts';
import { pastTrialsOf, type PastTrials } from '../../trials/past-trials.ts';
import { trialServer } from '../../trials/play.ts';
import { buildOn, resultsIn } from '../after.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { recheckRun } from '../recheck/evolve.ts';
import type { Run, RunReport } from './report.ts';
import { search } from './result.ts';
import { evolveWithHunt } from './with-hunt.ts';

function pastOfRun<G>(setup: Setup<G>, { engine, tried, final }: RunState<G>, digest: string): PastTrials {
  // A winner that is the baseline played the same games twice.
  const confirmed = final!.genomes.flatMap((genome, i, all) =>
    all.findIndex((other) => sameJson(other, genome)) < i ? [] : { genome, tally: final!.tallies[i] },
  );
  return pastTrialsOf(setup, engine.ledger.metrics, [...tried, ...confirmed], digest);
}

/** Searches for the genome that best meets the problem's goal, and confirms it on fresh trials. */
export async function evolve<G, P, M, C = unknown>(
  problem: ProblemWithGoal<G, P, M, C>,
  options: Settings & { name?: string; params?: Partial<NoInfer<P>> } & After = {},
): Promise<Run<G, M, C>> {
  const spec = specOf<G>('evolve', problem);
  const { name, settings: given, params } = readOptions('evolve', spec, options, ['after']);
  const results = resultsIn('evolve', options);
  const after = results.map(({ digest }) => digest);
  const asked = resolveProblem(spec, params);
  const run = await makeBudgetedCall<unknown, RunReport>(given, (counted) =>
    keyedCall({ resolved: asked, settings: counted }, (resolved, settings) => {
      const plan = needsHunt(resolved) ? exchangePlanOf('evolve', resolved, settings) : undefined;
      const setup = plan ? undefined : setupOf(resolved, settings);
      return {
        kind: 'evolve',
        name,
        isRepeatable: resolved.isRepeatable,
        options: { settings, params: resolved.params, shape: resolved.kind.shape, after },
        serve: trialServer(spec, setup ?? resolved),
        perform: (context) =>
          buildOn({ where: 'evolve', resolved, results }, context, async (before) => {
            if (!setup) return evolveWithHunt(resolved, settings, { plan: plan!, ...before }, context);
            if (before.earlier) setup.earlier = before.earlier;
            const { run: value, report, state } = await search(setup, context);
            return { value, report, pasts: [pastOfRun(setup, state, value.digest)] };
          }),
        recheck: (recorded, context) => recheckRun(resolved, { settings, after }, recorded, context),
      };
    }),
  );
  return run as unknown as Run<G, M, C>;
}
