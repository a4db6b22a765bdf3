// `sweep`: runs `evolve` for each point of a grid and each seed.
import type { Call, Context, Result, RunResult, RunTask } from '../../host/host.ts';
import type { Problem } from '../../problem/problem.ts';
import type { Budgets, Settings } from '../../problem/settings.ts';
import { partOf, wholeTask } from '../../trials/job.ts';
import { requireReachable } from '../../trials/ledger.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { trialServer } from '../../trials/play.ts';
import { firstRepeats } from '../../trials/trial-sample.ts';
import { counted, makeTimedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { recheckSweep } from '../recheck/sweep.ts';
import { aboutOf, fieldsOf, goalsOf } from '../report.ts';
import type { Axis } from './grid.ts';
import { firstJobOf, mostTrialsOf, planSweep, setupsOf, timesOf, type SweepPlan } from './plan.ts';
import { curveOf, metricsOf, pointOf, reportedIn } from './points.ts';
import type { Sweep, SweepPoint, SweepReport } from './report.ts';
import { sweepRun, criterionOf, type RunSummary } from './run.ts';

type Axes<T> = { [K in keyof T]?: readonly Exclude<T[K], undefined>[] };

function callOf<G>(plan: SweepPlan<G>, budgets: Budgets): Call<unknown, SweepReport> {
  const [{ spec, name, given, params, grid, seeds }, setups] = [plan, setupsOf(plan, budgets)];
  const { seed: firstSeed = 1, ...settings } = counted(given, budgets);
  const countOf = (axis: Axis, value: unknown): unknown => (axis.name === 'budget' && budgets[String(value)]) || value;
  const axes = plan.axes.map((axis) => ({ ...axis, values: axis.values.map((value) => countOf(axis, value)) }));
  const tasks = setups.flatMap((setup) =>
    Array.from({ length: seeds }, (_, i): RunTask => ({
      type: 'run',
      settings: { seed: firstSeed + i, ...setup.settings },
      params: setup.params,
    })),
  );
  const yardstick = criterionOf(setups[0]);
  const sign = yardstick.better === 'higher' ? 1 : -1;

  async function perform(context: Context): Promise<Result<unknown, SweepReport>> {
    const summaries = new Array<RunSummary | undefined>(tasks.length).fill(undefined);
    const runsOf = (point: number): RunSummary[] =>
      summaries.slice(point * seeds, (point + 1) * seeds).filter((run) => run !== undefined);
    const finished: SweepPoint[] = [];
    const warningsOf = (): string[] => [...new Set(summaries.flatMap((run) => run?.warnings ?? []))].slice(0, 5);
    const reportOf = (result?: SweepReport['result']): SweepReport => ({
      kind: 'sweep',
      ...aboutOf(setups[0], [], warningsOf()),
      shares: summaries.find(Boolean)?.shares ?? [],
      ...fieldsOf(setups[0]),
      settings: { seed: firstSeed, ...settings },
      seeds,
      axes,
      yardstick,
      ...reportedIn(
        summaries.flatMap((run) => run ?? []),
        goalsOf(setups[0]),
      ),
      points: grid.flatMap(({ at }, p) =>
        finished[p] || runsOf(p).length === seeds
          ? (finished[p] ??= pointOf(
              at.map((value, a) => countOf(axes[a], value)),
              goalsOf(setups[p]),
              firstSeed,
              runsOf(p),
              sign,
            ))
          : [],
      ),
      result,
    });

    tasks.forEach((task, i) => (summaries[i] = context.store?.get(task) as RunSummary | undefined));
    const open = [...tasks.keys()].filter((i) => !summaries[i]);
    const [first] = [...new Set(open.map((i) => setups[Math.floor(i / seeds)]))].map(firstJobOf);
    let done = 0;
    function finish(index: number, result: RunResult): void {
      const { shares } = (summaries[open[index]] = { ...(result as RunSummary), sample: undefined });
      context.store?.put(tasks[open[index]], result);
      // Only a trial can tell that a metric is a share, and no point need wait for its turn to be refused.
      if (done === 0) for (const setup of setups) requireReachable(setup, (metric) => shares.includes(metric));
      context.watch?.(++done / open.length, reportOf);
    }
    context.watch?.(0, reportOf);
    const todo = open.map((i) => tasks[i]);
    // A trial can only be cut off by a thread that is not playing it.
    if (context.runs && todo.length > 1 && !todo.some((task) => task.settings.timeout)) {
      // The host sees whether the game repeats by the first trials that it is asked for.
      const planned = mostTrialsOf(setups[0]);
      await context.play({ ...partOf(first, 0, Math.min(first.size, firstRepeats(planned))), planned });
      await context.runs(todo, finish);
    } else for (const [i, task] of todo.entries()) finish(i, await sweepRun(spec, task, context.play));

    warningsOf().forEach(context.warn);
    const digest = digestOf(summaries.map((run) => run!.digest));
    const points = setups.map((setup, p) => ({
      settings: setup.settings,
      params: setup.params,
      metrics: metricsOf(runsOf(p)),
      curve: curveOf(runsOf(p)),
      runs: runsOf(p).map(({ best, trials, stopped, digest: own }, i) => ({
        seed: firstSeed + i,
        best,
        trials,
        stopped,
        digest: own,
      })),
    }));
    const trials = summaries.reduce((all, run) => all + run!.trials, 0);
    const restarts = summaries.reduce((all, run) => all + run!.restarts, 0);
    return {
      value: { name: context.name, points, digest, ...(restarts > 0 && { restarts }) },
      report: context.watch && reportOf({ trials, digest }),
    };
  }

  const play = trialServer(spec);
  return {
    kind: 'sweep',
    name,
    isRepeatable: setups[0].isRepeatable,
    shortener: grid.some((point) => point.settings.budget ?? point.settings.generations)
      ? undefined
      : "add a budget for each run to its options, such as budget: '1min'",
    options: { settings: given, params, axes, seeds, shape: setups[0].kind.shape },
    player: play.player,
    serve: (task, monitor) =>
      task.type === 'trials'
        ? play(task, monitor)
        : sweepRun(spec, task, (job): Outcomes | Promise<Outcomes> => play(wholeTask(job), monitor)),
    perform,
    left(isDone) {
      const open = [...tasks.keys()].filter((i) => !isDone(tasks[i]));
      const most = setups.map(mostTrialsOf);
      return { runs: open.length, trials: open.reduce((all, i) => all + most[Math.floor(i / seeds)], 0) };
    },
    recheck: (recorded, context) => recheckSweep(setups, recorded, context),
  };
}

/** Runs `evolve` for every combination of the values in `over`, each with several seeds, and compares them. */
export async function sweep<G, P, M>(
  problem: Problem<G, P, M>,
  options: Settings & {
    name?: string;
    params?: Partial<NoInfer<P>>;
    over: Axes<Omit<Settings, 'seed'>> & { params?: Axes<NoInfer<P>> };
    /** Runs for each point. Default 5. */
    seeds?: number;
  },
): Promise<Sweep<G, P, M>> {
  const plan = planSweep<G>(problem, options);
  const [{ spec, grid }, times] = [plan, timesOf(plan)];
  const result = await makeTimedCall({
    times,
    callWith: (budgets) => callOf(plan, budgets),
    pilotOf: () => (budget, offset) => {
      const seed = (plan.given.seed ?? 1) + offset;
      const [{ settings, params }] = setupsOf(
        { ...plan, grid: [{ ...grid[0], settings: { ...grid[0].settings, budget, seed } }] },
        {},
      );
      return (play) => sweepRun(spec, { type: 'run', settings, params }, play);
    },
  });
  return result as Sweep<G, P, M>;
}
