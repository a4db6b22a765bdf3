// One run from start to finish: drives the search through a context, and says what it found.
import { published, type Generation } from '../../search/generation.ts';
import { methodFor } from '../../search/algorithms.ts';
import type { StopReason } from '../../search/engine.ts';
import { breedingOf } from '../../search/methods/breeding.ts';
import type { Setup } from '../../search/plan.ts';
import { createRunner, type RunState } from '../../search/phases.ts';
import type { Settings } from '../../problem/settings.ts';
import { refreeze } from '../../search/refreeze.ts';
import { candidateOf, type AnyCandidate, type Candidate } from '../candidate.ts';
import { digestOf, historyDigest } from '../digest.ts';
import type { Context } from '../../host/host.ts';
import { jobOf } from '../../trials/job.ts';
import { aboutOf, sharesOf, type RunReport } from '../report.ts';
import { emptyTrace, extendTrace, historyRows, traitsSoFar, type Trace } from './trace.ts';
import { warningsAfter, warningsBefore } from '../warnings.ts';

export interface Run<G, M> {
  name: string;
  /** For a noisy problem, measured on fresh trials that took no part in choosing it. */
  best: Candidate<G, M>;
  /** The `keep` finalists, or the Pareto front. */
  finalists: Candidate<G, M>[];
  baseline?: Candidate<G, M>;
  /** The last generation, best first. */
  population: G[];
  history: Generation<G>[];
  /** How often the problem's function was called. */
  trials: number;
  stopped: StopReason;
  /** Covers every generation's scores and champion, and the confirmation. */
  digest: string;
  /** Set where there are any, such as a count of skipped trials. */
  warnings?: string[];
}

export interface Search<G> {
  run: Run<G, Record<string, number>>;
  state: RunState<G>;
  report?: RunReport;
}

const LIVE_ROWS = 300;

function resolvedSettings<G>(setup: Setup<G>, methods: readonly string[]): Settings {
  const { settings, plan, spec } = setup;
  const isPlainGa = methods.join() === 'ga' && (settings.algorithm === 'ga' || setup.mode !== 'problem') && !spec.breed;
  const confirming = setup.cases.length * (plan.confirm * (settings.keep ?? 1) + (plan.baseline ?? 0));
  const defaults: Settings = {
    seed: 1,
    algorithm: 'auto',
    population: plan.population,
    generations: plan.generations < Infinity ? plan.generations : undefined,
    budget: plan.search < Infinity && settings.algorithm !== 'nsga2' ? plan.search + confirming : undefined,
    ...(isPlainGa && breedingOf(setup)),
  };
  return Object.fromEntries(Object.entries({ ...defaults, ...settings }).filter(([, value]) => value !== undefined));
}

export async function search<G>(setup: Setup<G>, context: Context): Promise<Search<G>> {
  const method = methodFor(setup);
  const runner = createRunner(setup, method);
  const saved = context.checkpoint?.load() as { state: RunState<G>; trace: Trace } | undefined;
  const work = refreeze(saved) ?? { state: runner.start(), trace: emptyTrace() };
  const { state, trace } = work;
  const { engine } = state;
  const warnings = warningsBefore(setup);
  warnings.forEach(context.warn);

  function reportOf(result?: RunReport['result']): RunReport {
    const methods = method.names(engine.method);
    return {
      kind: 'evolve',
      ...aboutOf(setup, sharesOf(engine.ledger.metrics), warnings),
      settings: resolvedSettings(setup, methods),
      methods,
      history: historyRows(trace, state, result ? undefined : LIVE_ROWS),
      traits: traitsSoFar(trace, setup, state),
      result,
    };
  }

  async function playAll(): Promise<void> {
    for (;;) {
      const batch = runner.ask(state);
      if (context.watch) extendTrace(trace, setup, state);
      if (!batch) return;
      context.watch?.(runner.progress(state), reportOf);
      runner.tell(state, batch, await context.play(jobOf(setup, batch, setup.settings)));
      if (context.watch) extendTrace(trace, setup, state);
      context.checkpoint?.save(work);
    }
  }

  await playAll();

  const final = state.final!;
  const candidate = (i: number): AnyCandidate<G> =>
    candidateOf(setup, engine.ledger.metrics, final.genomes[i], final.tallies[i]);
  const finalists = Array.from({ length: final.finalists }, (_, i) => candidate(i));
  const baseline = setup.spec.baseline === undefined ? undefined : candidate(final.genomes.length - 1);
  const late = warningsAfter(setup, state);
  late.forEach(context.warn);
  warnings.push(...late);
  const history = engine.history.map(published);
  const result = {
    finalists,
    ...(baseline && { baseline }),
    trials: engine.ledger.spent,
    stopped: engine.stopped!,
    digest: digestOf([historyDigest(history), finalists, baseline ?? null]),
  };
  const population = engine.members.map((member) => member.genome);
  return {
    run: {
      name: context.name,
      best: finalists[0],
      ...result,
      population,
      history,
      ...(warnings.length > 0 && { warnings }),
    },
    state,
    report: context.watch && reportOf(result),
  };
}
