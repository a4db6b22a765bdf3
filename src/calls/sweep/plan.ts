// What a sweep will run, checked before its first trial.
import { host } from '../../host/current-host.ts';
import { count, requireWhole } from '../../input/messages.ts';
import { sum } from '../../numeric/math.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import { withAnyKeys } from '../../problem/keys.ts';
import type { Spec } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import { secondsOf, type Budgets, type Settings } from '../../problem/settings.ts';
import { setupOf } from '../../search/algorithms.ts';
import { mostTrials } from '../../search/evolve/cost.ts';
import { findFinalists, openRun } from '../../search/evolve/procedure.ts';
import { exchangePlanOf } from '../../search/hunt/exchange.ts';
import type { Setup } from '../../search/setup.ts';
import type { Job } from '../../trials/job.ts';
import { counted } from '../budget/timed-call.ts';
import { readOptions } from '../options.ts';
import { axesOf, paramOf, pointsOf, type Axis, type GridPoint } from './grid.ts';

export interface SweepOptions {
  name?: string;
  params?: object;
  over: object;
  seeds?: number;
}

/** As it was asked for, so a budget may be a time. */
export interface SweepPlan<G> {
  spec: Spec<G>;
  name: string | undefined;
  given: Settings;
  params: object;
  axes: Axis[];
  grid: GridPoint[];
  seeds: number;
}

export interface SweepPreview {
  /** The problem's defaults. */
  params: object;
  points: number;
  runs: number;
  /** The most that it can spend, unless a `breed` makes larger generations. */
  trials: number;
  /** The time of the runs whose budget is one. `trials` leaves those out. */
  seconds: number;
}

const MOST_RUNS = 100_000;

export const mostTrialsOf = <G>(setup: Setup<G>): number =>
  needsHunt(setup) ? exchangePlanOf('sweep', setup, setup.settings).budget : mostTrials(setup);

export function planSweep<G>(problem: unknown, options: SweepOptions): SweepPlan<G> {
  const spec = specOf<G>('sweep', problem);
  const { name, settings: given, params } = readOptions('sweep', spec, options, ['over', 'seeds']);
  const settings = Object.fromEntries(Object.entries(given).filter(([key]) => key !== 'seed'));
  const { seeds = 5 } = options;
  requireWhole('sweep: seeds', seeds, 1, 10_000);
  const axes = axesOf(options.over);
  // An override of a swept value narrows its axis to that value.
  const overrides = host().overrides(
    axes.map((axis) => axis.name),
    axes.flatMap((axis) => paramOf(axis) ?? []),
  );
  for (const axis of axes) {
    const [from, key] =
      paramOf(axis) === undefined ? [overrides.settings, axis.name] : [overrides.params, paramOf(axis)!];
    if (Object.hasOwn(from, key)) axis.values = [from[key]];
  }
  const grid = pointsOf(axes, { settings, params });
  if (grid.length * seeds > MOST_RUNS) {
    throw new Error(`sweep has ${count(grid.length * seeds)} runs, and the limit is ${count(MOST_RUNS)}.`);
  }
  return { spec, name, given, params, axes, grid, seeds };
}

/** A point that cannot run is refused now, and not after a night of others. */
export function setupsOf<G>({ spec, grid }: SweepPlan<G>, budgets: Budgets): Setup<G>[] {
  const setups = grid.map((point) =>
    setupOf(withAnyKeys(resolveProblem(spec, point.params)), counted(point.settings, budgets)),
  );
  setups.forEach(mostTrialsOf);
  return setups;
}

/** The budget of each run that has a time. */
export const timesOf = <G>({ grid, seeds }: SweepPlan<G>): string[] =>
  grid.flatMap(({ settings: { budget } }) => (typeof budget === 'string' ? new Array<string>(seeds).fill(budget) : []));

/** Makes a point's first generation and plays none of it. That is where a bad baseline, start or constraint shows. */
export const firstJobOf = <G>(setup: Setup<G>): Job => findFinalists(openRun(setup)).next().value!;

export function previewSweep(problem: unknown, options: SweepOptions): SweepPreview {
  const plan = planSweep(problem, options);
  const [{ spec, grid, seeds }, setups] = [plan, setupsOf(plan, {})];
  setups.forEach(firstJobOf);
  const trials = seeds * sum(setups.filter((_, p) => typeof grid[p].settings.budget !== 'string').map(mostTrialsOf));
  const seconds = sum(timesOf(plan).map(secondsOf));
  return { params: spec.params ?? {}, points: setups.length, runs: seeds * setups.length, trials, seconds };
}
