// `evolve` where a goal needs a hunt. A search that may go anywhere would undo what the hunts have shown to be safe, so it
// takes only the first turns, and the others change as little as they can. Each hunt is one generation of the history.
import type { Context, Result } from '../../host/host.ts';
import { sum } from '../../numeric/math.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { setsTheGa, type Settings } from '../../problem/settings.ts';
import { baselineOf } from '../../search/first-generation.ts';
import type { Generation } from '../../search/generation.ts';
import { hasObjectives } from '../../search/score.ts';
import { ALREADY_MET } from '../advice.ts';
import type { Before } from '../after.ts';
import { digestOf } from '../digest.ts';
import type { HistoryRow, Run, RunReport } from '../evolve/report.ts';
import { frameOf, traitHistoriesOf } from '../evolve/traits.ts';
import { aboutOf, rounded, sharesOf } from '../report.ts';
import { turnsAdvice } from './advice.ts';
import { pastBand } from './findings.ts';
import { patchTuner, searchTuner, type Patching, type Searching, type Tuner } from './tuners.ts';
import { doingOf, pastOfTurns, takeTurns, turnsPlanOf, type Turns, type TurnsPlan } from './turns.ts';

type Evolving<G> = (Searching<G> | Patching<G>) & { used: string[] };
type Found<G> = Turns<G, Evolving<G>>['found'][number];

export function evolveTurnsPlanOf<G>(resolved: ResolvedProblem<G>, settings: Settings): TurnsPlan {
  const several = settings.algorithm === 'nsga2' ? "'nsga2'" : (settings.keep ?? 1) > 1 && 'keep';
  if (several)
    throw new Error(
      `evolve: ${several} gives several finalists, but a hunt for the worst cases is for one winner. Leave it out, and run other seeds for other winners.`,
    );
  return turnsPlanOf('evolve', resolved, settings);
}

/** How many of the first turns go to a search that may go anywhere, even with a genome in hand. */
function searchingTurns<G>({ aims, spec }: ResolvedProblem<G>, settings: Settings, plan: TurnsPlan): number {
  if (hasObjectives(aims)) return Math.ceil(plan.turns / 2);
  return Number(Boolean((settings.algorithm ?? 'auto') !== 'auto' || setsTheGa(settings) || spec.breed || spec.start));
}

/** A patch takes a target for a band, and would stop at its edge. */
function nearTarget(aim: Aim): Aim {
  const quarter = aim.kind === 'target' && !aim.isHunted ? (aim.high - aim.low) / 4 : 0;
  return { ...aim, low: aim.low + quarter, high: aim.high - quarter };
}

function tunerOf<G>(resolved: ResolvedProblem<G>, settings: Settings, plan: TurnsPlan): Tuner<G, Evolving<G>> {
  const far = searchTuner(resolved, settings);
  const near = patchTuner({ ...resolved, aims: resolved.aims.map(nearTarget) }, ({ genome }) => genome!);
  const own = (state: Evolving<G>): Tuner<G, Searching<G> | Patching<G>> => ('run' in state ? far : near);
  return {
    open(turn, before) {
      const isStuck = before && 'patch' in before && before.causes!.length > 0 && turn.index < plan.turns - 2;
      const isFar = turn.genome === undefined || turn.index < searchingTurns(resolved, settings, plan) || isStuck;
      const opened = isFar ? far.open(turn) : near.open(turn, before && 'patch' in before ? before : undefined);
      return { ...opened, used: before?.used ?? [] };
    },
    ask: (state, turn) => own(state).ask(state, turn),
    tell: (state, turn, step, outcomes) => own(state).tell(state, turn, step, outcomes),
    close(state, turn) {
      const genome = own(state).close(state, turn);
      state.used = [...new Set([...state.used, ...('run' in state ? state.methods! : ['patch'])])];
      return genome;
    },
  };
}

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

export async function evolveInTurns<G>(
  resolved: ResolvedProblem<G>,
  settings: Settings,
  { plan, earlier, pasts }: Before<G> & { plan: TurnsPlan },
  context: Context,
): Promise<Result<Run<G, Record<string, number>>, RunReport>> {
  const after = earlier?.digests ?? [];
  const reportOf = ({ ledger, tuner, found }: Turns<G, Evolving<G>>, warnings: string[] = []): RunReport => ({
    kind: 'evolve',
    ...aboutOf(resolved, sharesOf(ledger.metrics), warnings),
    settings: { seed: 1, algorithm: 'auto', budget: plan.budget, confirm: plan.verdict.size, ...settings },
    ...(earlier && { after }),
    methods: ['hunt', ...(tuner?.used ?? [])],
    history: found.map((one, generation) => historyRowOf(resolved, one, generation)),
    traits:
      found.length > 0
        ? traitHistoriesOf(found.map(({ candidate }, at) => frameOf(resolved.kind, [candidate.genome], at)))
        : [],
  });
  function soFar(now: Turns<G, Evolving<G>>): RunReport {
    const report = { ...reportOf(now), doing: doingOf(now) };
    const [last, line] = [now.found.at(-1), report.history.at(-1)];
    const estimates = line?.goals.map((goal) => goal?.[0] ?? NaN);
    return { ...report, unconfirmed: last && { genome: last.candidate.genome, estimates: estimates! } };
  }
  const shipped = baselineOf(resolved);
  // The last that an earlier result has hunted is its winner.
  const winner = earlier?.tried[pasts[0].tried.length - 1];
  const genome = winner?.mayBeTried && shipped === undefined ? winner.genome : shipped;
  const leastTurns = settings.stopWhenMet ? 0 : searchingTurns(resolved, settings, plan);
  const tuner = tunerOf(resolved, settings, plan);
  const state = await takeTurns(
    { resolved, settings, plan, genome, after, pasts, tuner, leastTurns, report: soFar },
    context,
  );

  const { ledger, found, warnings } = state;
  const { candidate: best, hunt } = found.at(-1)!;
  const baseline = shipped === undefined ? undefined : state.turns === 0 ? best : found[0].candidate;
  const history = found.map((one, generation) => generationOf(resolved, one, generation));
  const result = {
    finalists: [best],
    ...(baseline && { baseline }),
    trials: ledger.spent,
    stopped: state.clean > 0 ? ('goal' as const) : ('budget' as const),
    digest: digestOf([history, [best], baseline ?? null]),
    advice: [
      ...(baseline === best && best.verdict === 'met' ? [ALREADY_MET] : []),
      ...turnsAdvice(resolved, plan, state),
    ],
  };
  return {
    value: {
      name: context.name,
      best,
      ...result,
      population: [best.genome],
      history,
      ...(warnings.length > 0 && { warnings }),
    },
    report: context.watch && { ...reportOf(state, warnings), hunt, result },
    pasts: [pastOfTurns(resolved, state, result.digest)],
  };
}
