// `evolve`: searches for the best genome. This file reads its options and hands the call to the host.
import type { Context, Rechecked } from '../../host/host.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { judge } from '../../problem/admit.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { setupOf } from '../../search/algorithms.ts';
import type { Setup } from '../../search/setup.ts';
import { trialServer } from '../../trials/play.ts';
import { makeCall } from '../driver.ts';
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

/** Searches for the genome that best meets the problem's goal, and confirms it on fresh trials. */
export async function evolve<G, P, M>(
  problem: Problem<G, P, M>,
  options: Settings & { name?: string; params?: Partial<NoInfer<P>> } = {},
): Promise<Run<G, M>> {
  const spec = specOf<G>('evolve', problem);
  const { name, settings, params } = readOptions('evolve', spec, options, []);
  const setup = setupOf(resolveProblem(spec, params), settings);
  const run = await makeCall<unknown, RunReport>({
    kind: 'evolve',
    name,
    options: { settings, params: setup.params, shape: setup.kind.shape },
    serve: trialServer(spec, setup),
    async perform(context) {
      const { run: value, report } = await search(setup, context);
      return { value, report };
    },
    recheck: (recorded, context) => recheckRun(setup, recorded, context),
  });
  return run as unknown as Run<G, M>;
}
