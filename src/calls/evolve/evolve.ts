// `evolve`: searches for the best genome. This file reads its options and hands the call to the host.
import type { Context, Rechecked } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { judge } from '../../problem/admit.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { setupOf } from '../../search/algorithms.ts';
import type { RunState } from '../../search/phases.ts';
import type { Setup } from '../../search/setup.ts';
import { pastTrialsOf, type PastTrials } from '../../trials/past-trials.ts';
import { trialServer } from '../../trials/play.ts';
import { buildOn, resultsIn, type After } from '../after.ts';
import { makeCall } from '../driver.ts';
import { evolveInTurns, evolveTurnsPlanOf } from '../hunt/evolve.ts';
import { readOptions } from '../options.ts';
import { compareMeans, differs, lacking, measureAgain, notChecked } from '../recheck.ts';
import { search } from './drive.ts';
import type { Run, RunReport } from './report.ts';

async function recheckRun<G>(setup: Setup<G>, recorded: RunReport, context: Context): Promise<Rechecked> {
  const { result, warnings } = recorded;
  const { finalists, baseline, trials } = result!;
  const value = {
    name: context.name,
    best: finalists[0],
    advice: [],
    ...result,
    population: lacking('population'),
    history: lacking('history'),
    ...(warnings.length > 0 && { warnings }),
  };
  if (setup.mode !== 'problem') return notChecked(value, setup.mode);
  const { seed = 1, onError, timeout } = setup.settings;
  const confirmation = { key: phaseKey(seed, 'confirm'), most: trials, onError, timeout };
  const pairs = [];
  for (const [i, was] of [...finalists, ...(baseline ? [baseline] : [])].entries()) {
    const name = was === baseline ? 'the baseline' : i === 0 ? 'the winner' : `finalist ${i + 1}`;
    const ruling = judge(setup, (was === baseline ? setup.spec.baseline : was.genome) as G, undefined, true);
    if (ruling.refusal !== undefined) return differs(value, `no search could have found ${name}: ${ruling.refusal}`);
    pairs.push([
      name,
      was,
      await measureAgain(setup, { ...was, genome: ruling.genome }, confirmation, context),
    ] as const);
  }
  return compareMeans(value, setup, recorded, pairs);
}

function pastOfRun<G>(setup: Setup<G>, { engine, tried, final }: RunState<G>, digest: string): PastTrials {
  // A winner that is the baseline played the same games twice.
  const confirmed = final!.genomes.flatMap((genome, i, all) =>
    all.findIndex((other) => sameJson(other, genome)) < i ? [] : { genome, tally: final!.tallies[i] },
  );
  return pastTrialsOf(setup, engine.ledger.metrics, [...tried, ...confirmed], digest);
}

/** Searches for the genome that best meets the problem's goal, and confirms it on fresh trials. */
export async function evolve<G, P, M, C = unknown>(
  problem: Problem<G, P, M, C>,
  options: Settings & { name?: string; params?: Partial<NoInfer<P>> } & After = {},
): Promise<Run<G, M, C>> {
  const spec = specOf<G>('evolve', problem);
  const { name, settings, params } = readOptions('evolve', spec, options, ['after']);
  const results = resultsIn('evolve', options);
  const resolved = resolveProblem(spec, params);
  const plan = needsHunt(resolved) ? evolveTurnsPlanOf(resolved, settings) : undefined;
  const setup = plan ? undefined : setupOf(resolved, settings);
  const run = await makeCall<unknown, RunReport>({
    kind: 'evolve',
    name,
    options: {
      settings,
      params: resolved.params,
      shape: resolved.kind.shape,
      after: results.map(({ digest }) => digest),
    },
    serve: trialServer(spec, setup ?? resolved),
    perform: (context) =>
      buildOn({ where: 'evolve', resolved, results }, context, async (before) => {
        if (!setup) return evolveInTurns(resolved, settings, { plan: plan!, ...before }, context);
        if (before.earlier) setup.earlier = before.earlier;
        const { run: value, report, state } = await search(setup, context);
        return { value, report, pasts: [pastOfRun(setup, state, value.digest)] };
      }),
    recheck: (recorded, context) => recheckRun(setup ?? setupOf(resolved, settings), recorded, context),
  });
  return run as unknown as Run<G, M, C>;
}
