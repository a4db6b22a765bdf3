// The result and the report of `evolve` where a goal needs a hunt. Each hunt is one generation of the history.
import type { Context, Result } from '../../host/host.ts';
import { sum } from '../../numeric/math.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import { areDominated } from '../../search/evolve/front.ts';
import { baselineOf } from '../../search/first-generation.ts';
import type { Generation } from '../../search/generation.ts';
import {
  exchangeProcedure,
  exchangeWarnings,
  openExchange,
  pastOfExchange,
  type ExchangePlan,
  type ExchangeState,
} from '../../search/hunt/exchange.ts';
import { pastBand } from '../../search/hunt/findings.ts';
import { evolveTuning, searchingRounds } from '../../search/hunt/tuners.ts';
import { ALREADY_MET } from '../advice/advice.ts';
import { exchangeAdvice } from '../advice/hunt.ts';
import type { Before } from '../after.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { frameOf, traitHistoriesOf } from '../history/traits.ts';
import { aboutOf, rounded } from '../report.ts';
import type { HistoryRow, Run, RunReport } from './report.ts';

type Found<G> = ExchangeState<G>['found'][number];

/** Its score is how far it lies outside the bands, in their widths. */
function generationOf<G>(
  { aims }: ResolvedProblem<G>,
  { candidate, spent }: Found<G>,
  generation: number,
): Generation<G> {
  const misses = aims
    .filter(isBand)
    .map((aim, row) => aim.weight * Math.max(0, pastBand(aim, candidate.goals[row].value)));
  const best = 0 - sum(misses);
  const metrics = Object.entries(candidate.metrics).map(([name, { mean }]) => [name, { champion: mean, mean }]);
  const scores = { best, mean: best, worst: best };
  return {
    generation,
    trials: spent,
    ...scores,
    metrics: Object.fromEntries(metrics),
    diversity: 0,
    champion: candidate.genome,
  };
}

function historyRowOf<G>(resolved: ResolvedProblem<G>, found: Found<G>, generation: number): HistoryRow {
  const { trials, best, champion } = generationOf(resolved, found, generation);
  const rows = [...found.candidate.goals];
  const goals = resolved.aims.map((aim): HistoryRow['goals'][number] => {
    const overall = found.candidate.metrics[aim.metric];
    const { value, low, high } = isBand(aim)
      ? rows.shift()!
      : { ...overall, value: aim.of === 'mean' ? overall?.mean : NaN };
    return [value, low, high].every(Number.isFinite) ? [rounded(value), rounded(low), rounded(high)] : null;
  });
  return { generation, trials, best, mean: best, worst: best, diversity: 0, goals, champion };
}

export async function evolveWithHunt<G>(
  resolved: ResolvedProblem<G>,
  settings: CountedSettings,
  { plan, earlier, pasts }: Before<G> & { plan: ExchangePlan },
  context: Context,
): Promise<Result<Run<G, Record<string, number>>, RunReport>> {
  const shipped = baselineOf(resolved);
  // The last that an earlier result has hunted is its winner.
  const winner = earlier?.tried[pasts[0].tried.length - 1];
  const state = openExchange(resolved, winner?.mayBeTried && shipped === undefined ? winner.genome : shipped, pasts);
  const { ledger, found } = state;
  const setup = { resolved, settings, earlier, plan };
  const tuning = evolveTuning(setup);

  const reportOf = (warnings: string[] = []): RunReport => ({
    kind: 'evolve',
    ...aboutOf(resolved, ledger.metrics, warnings),
    settings: { seed: 1, algorithm: 'auto', budget: plan.budget, confirm: plan.verdict.size, ...settings },
    ...(earlier && { after: earlier.digests }),
    methods: ['hunt', ...tuning.methods],
    history: found.map((one, generation) => historyRowOf(resolved, one, generation)),
    traits:
      found.length > 0
        ? traitHistoriesOf(
            found.map(({ candidate }, at) => frameOf(resolved.kind, [{ genome: candidate.genome, results: [] }], at)),
          )
        : [],
  });
  function soFar(): RunReport {
    const report = { ...reportOf(), doing: state.doing };
    const [last, line] = [found.at(-1), report.history.at(-1)];
    const estimates = line?.goals.map((goal) => goal?.[0] ?? NaN);
    return { ...report, unconfirmed: last && { genome: last.candidate.genome, estimates: estimates! } };
  }
  const procedure = exchangeProcedure(
    setup,
    state,
    tuning.tuner,
    settings.stopWhenMet && plan.finalists === 1 ? 0 : searchingRounds(setup),
  );
  await drive(procedure, context, { planned: plan.budget, report: soFar });

  const warnings = exchangeWarnings(setup, state);
  warnings.forEach(context.warn);
  const last = found.slice(-state.genomes.length).reverse();
  const isDropped =
    settings.algorithm === 'nsga2'
      ? areDominated(
          resolved,
          last.map(({ candidate, random }) => ({ ...candidate, tally: random })),
        )
      : [];
  const finalists = last.flatMap(({ candidate }, i) => (isDropped[i] ? [] : candidate));
  const [[best], [{ hunt }]] = [finalists, last];
  const baseline = shipped === undefined ? undefined : state.rounds === 0 ? best : found[0].candidate;
  const history = found.map((one, generation) => generationOf(resolved, one, generation));
  const result = {
    finalists,
    ...(baseline && { baseline }),
    trials: ledger.spent,
    stopped: state.clean > 0 ? ('goal' as const) : ('budget' as const),
    digest: digestOf([history, finalists, baseline ?? null]),
    advice: [
      ...(baseline === best && best.verdict === 'met' ? [ALREADY_MET] : []),
      ...exchangeAdvice(setup, state, tuning),
    ],
  };
  return {
    value: {
      name: context.name,
      best,
      ...result,
      population: state.genomes,
      history,
      ...(warnings.length > 0 && { warnings }),
    },
    report: context.watch && { ...reportOf(warnings), hunt, result },
    pasts: [pastOfExchange(resolved, state, result.digest)],
  };
}
