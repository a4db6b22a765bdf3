// Runs one search through the driver, and makes its result and its report.
import { candidateOf, type AnyCandidate } from '../../estimates/candidate.ts';
import type { Context } from '../../host/host.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import { closingTrials, mostTrials, shareDone } from '../../search/evolve/cost.ts';
import { withoutDominated } from '../../search/evolve/front.ts';
import { evolveProcedure, openRun } from '../../search/evolve/procedure.ts';
import type { RunState } from '../../search/evolve/state.ts';
import { published } from '../../search/generation.ts';
import { breedingOf } from '../../search/methods/breeding.ts';
import { gaAlgorithm } from '../../search/methods/ga.ts';
import { searchEstimates } from '../../search/model/estimates.ts';
import type { Setup } from '../../search/setup.ts';
import type { Field } from '../../trials/batch.ts';
import { withPlayersAdvice } from '../advice/calibration.ts';
import { adviceOf } from '../advice/evolve.ts';
import { digestOf, historyDigest } from '../digest.ts';
import { drive } from '../driver.ts';
import { bestSoFar } from '../history/best-so-far.ts';
import { emptyTrace, extendTrace, historyRows, traitsSoFar } from '../history/trace.ts';
import { aboutOf } from '../report.ts';
import type { Run, RunReport } from './report.ts';
import { warningsAfter, warningsBefore, withoutOutdated } from './warnings.ts';

export interface Search<G> {
  run: Run<G, Record<string, number>>;
  state: RunState<G>;
  report?: RunReport;
}

const LIVE_ROWS = 300;

function resolvedSettings<G>(setup: Setup<G>, methods: readonly string[]): CountedSettings {
  const { settings, plan, spec } = setup;
  const isPlainGa =
    methods.join() === 'ga' && (setup.algorithm === gaAlgorithm || setup.mode !== 'problem') && !spec.breed;
  const defaults: CountedSettings = {
    seed: 1,
    algorithm: 'auto',
    population: methods.includes('model') ? undefined : plan.population,
    generations: plan.generations < Infinity ? plan.generations : undefined,
    budget:
      plan.search < Infinity && setup.algorithm.finalists === 'best' ? plan.search + closingTrials(setup) : undefined,
    ...(isPlainGa && breedingOf(setup)),
  };
  return Object.fromEntries(Object.entries({ ...defaults, ...settings }).filter(([, value]) => value !== undefined));
}

/** Of a `problem`, the winner alone, whose trials depend on no other. Undefined where nothing was confirmed. */
export function fieldOf<G>({ mode, deterministic, plan }: Setup<G>, { final, engine }: RunState<G>): Field | undefined {
  const genomes = mode === 'problem' ? final!.genomes.slice(0, 1) : final!.genomes;
  const trials = mode === 'problem' && deterministic ? 1 : plan.confirm;
  return trials > 0 ? { genomes, trials, generation: engine.history.length - 1 } : undefined;
}

export async function search<G>(setup: Setup<G>, context: Context): Promise<Search<G>> {
  const [running, trace] = [openRun(setup), emptyTrace()];
  const { method, state: run } = running;
  if (context.watch) running.onStep = () => extendTrace(trace, setup, run);
  let warnings = warningsBefore(setup);
  warnings.forEach(context.warn);

  function reportOf(result?: RunReport['result']): RunReport {
    const methods = method.names(run.engine.method);
    return {
      kind: 'evolve',
      ...aboutOf(setup, run.engine.ledger.metrics, warnings),
      settings: resolvedSettings(setup, methods),
      ...(setup.earlier && { after: setup.earlier.digests }),
      methods,
      history: historyRows(trace, run, result ? undefined : LIVE_ROWS),
      traits: traitsSoFar(trace, setup, run),
      ...(!result && { unconfirmed: bestSoFar(setup, run) }),
      result,
    };
  }

  const live = { planned: mostTrials(setup), share: () => shareDone(setup, run), report: () => reportOf() };
  await drive(evolveProcedure(running), context, live);

  const state = withoutDominated(setup, run);
  const { engine } = state;
  const final = state.final!;
  const candidate = (i: number): AnyCandidate<G> =>
    candidateOf(setup, engine.ledger.metrics, final.genomes[i], final.tallies[i]);
  const finalists = Array.from({ length: final.finalists }, (_, i) => candidate(i));
  const baseline = setup.spec.baseline === undefined ? undefined : candidate(final.genomes.length - 1);
  const late = warningsAfter(setup, state);
  late.forEach(context.warn);
  const advice = withPlayersAdvice(
    setup,
    finalists[0],
    final.tallies[0],
    adviceOf(setup, state, finalists[0], baseline),
  );
  warnings = [...withoutOutdated(warnings, advice), ...late];
  const history = engine.history.map(published);
  const result = {
    finalists,
    ...(baseline && { baseline }),
    trials: engine.ledger.spent,
    stopped: engine.stopped!,
    digest: digestOf([historyDigest(history), finalists, baseline ?? null]),
    advice,
  };
  const population = engine.members.map((member) => member.genome);
  const winner = { genome: final.genomes[0], tally: final.tallies[0] };
  const estimates = context.watch && searchEstimates(setup, [...state.tried, winner], winner.genome, result.trials);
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
    report: context.watch && {
      ...reportOf(result),
      ...(estimates && { estimates }),
      ...(setup.mode !== 'problem' && { field: fieldOf(setup, state) }),
    },
  };
}
