import { setupOf } from '../search/plan.ts';
import type { Problem } from '../search/problem.ts';
import type { Settings } from '../search/settings.ts';
import { specOf, subjectOf } from '../search/subject.ts';
import { host } from './host.ts';
import { readOptions } from './options.ts';
import { search, type Run } from './search.ts';
import { trialServer } from './trials.ts';

/** Searches for the genome that best meets the problem's goal, and confirms it on fresh trials. */
export async function evolve<G, P, M>(
  problem: Problem<G, P, M>,
  options: Settings & { name?: string; params?: Partial<NoInfer<P>> } = {},
): Promise<Run<G, M>> {
  const spec = specOf<G>('evolve', problem);
  const { name, settings, params } = readOptions('evolve', spec, options, []);
  const setup = setupOf(subjectOf(spec, params), settings);
  const run = await host().call({
    kind: 'evolve',
    name,
    options: { settings, params: setup.params, shape: setup.kind.shape },
    serve: trialServer(spec, setup),
    async perform(context) {
      const { run: value, report } = await search(setup, context);
      return { value, report };
    },
  });
  return run as unknown as Run<G, M>;
}
