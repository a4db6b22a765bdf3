// One run of a sweep, cut down to what the sweep keeps.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Context, RunResult, RunTask } from '../../host/host.ts';
import { isBand, widthOf, type Aim } from '../../problem/aims.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import type { Spec } from '../../problem/problem.ts';
import { resolveProblem } from '../../problem/resolved-problem.ts';
import { setupOf } from '../../search/algorithms.ts';
import { exchangePlanOf } from '../../search/hunt/exchange.ts';
import { gapTo, signOf } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import type { Field } from '../../trials/batch.ts';
import { valueOf } from '../../trials/tally.ts';
import { TrialSample } from '../../trials/trial-sample.ts';
import type { Run } from '../evolve/report.ts';
import { fieldOf, search } from '../evolve/result.ts';
import { evolveWithHunt } from '../evolve/with-hunt.ts';
import { sharesOf } from '../report.ts';
import { supervise } from '../supervise.ts';
import type { SweepReport } from './report.ts';

export interface RunSummary
  extends RunResult, Pick<Run<unknown, Record<string, number>>, 'best' | 'trials' | 'stopped' | 'digest' | 'warnings'> {
  /** Scores by generation. */
  bests: number[];
  means: number[];
  /** The winner's value for each goal, and by the sweep's criterion. */
  achieved: number[];
  standing: number;
  shares: string[];
  field?: Field;
  restarts: number;
}

const SAMPLED = 4;

export function criterionOf<G>({ aims }: Setup<G>): SweepReport['yardstick'] {
  const bands = aims.filter(isBand).length;
  if (bands > 0) return { kind: bands === 1 ? 'error' : 'miss', better: 'lower' };
  if (aims.length > 1) return { kind: 'score', better: 'higher' };
  return { kind: 'goal', better: aims[0].kind === 'minimize' ? 'lower' : 'higher' };
}

/** A band's middle is its target but for the last bits, and those are no error. */
function offTarget(value: number, { low, high }: Aim): number {
  const gap = Math.abs(value - (low + high) / 2);
  return gap <= 2 * Number.EPSILON * Math.max(-low, high) ? 0 : gap;
}

function criterionValueOf<G>(setup: Setup<G>, achieved: readonly number[]): number {
  const { kind } = criterionOf(setup);
  if (kind === 'goal') return achieved[0];
  return setup.aims.reduce((total, aim, a) => {
    if (kind === 'score') return total + signOf(aim) * achieved[a];
    if (!isBand(aim)) return total;
    const gap = aim.kind === 'target' ? offTarget(achieved[a], aim) : gapTo(achieved[a], aim.low, aim.high);
    return total + (kind === 'error' ? gap : (aim.weight * gap) / widthOf(aim));
  }, 0);
}

type Evolved<G> = { run: Run<G, Record<string, number>> } & Pick<RunSummary, 'achieved' | 'shares' | 'field'>;

async function searched<G>(setup: Setup<G>, context: Context): Promise<Evolved<G>> {
  const { run, state } = await search(setup, context);
  const achieved = setup.aims.map((aim) => valueOf(state.final!.tallies[0], aim));
  return { run, achieved, shares: sharesOf(state.engine.ledger.metrics), field: fieldOf(setup, state) };
}

async function hunted<G>({ spec, params, settings }: Setup<G>, context: Context): Promise<Evolved<G>> {
  const resolved = resolveProblem(spec, params);
  const plan = exchangePlanOf('sweep', resolved, settings);
  const { value: run, report } = await evolveWithHunt(
    resolved,
    settings,
    { plan, pasts: [] },
    { ...context, watch() {} },
  );
  const { goals, metrics, statistics = [] }: AnyCandidate<G> = run.best;
  const [rows, others] = [[...goals], [...statistics]];
  const achieved = resolved.aims.map((aim) =>
    isBand(aim) ? rows.shift()!.value : (aim.of === 'mean' ? metrics[aim.metric] : others.shift()!).mean,
  );
  return { run, achieved, shares: report!.shares };
}

export async function sweepRun<G>(spec: Spec<G>, task: RunTask, play: Context['play']): Promise<RunSummary> {
  const setup = setupOf(resolveProblem(spec, task.params), task.settings);
  const sample = new TrialSample(SAMPLED);
  const { context, restarts } = supervise({
    name: '',
    warn() {},
    async play(job) {
      const outcomes = await play(job);
      sample.add(job, 0, job.size, outcomes);
      return outcomes;
    },
  });
  const { run, achieved, shares, field } = await (needsHunt(setup) ? hunted : searched)(setup, context);
  const { best, trials, stopped, digest, warnings, history } = run;
  return {
    best,
    trials,
    stopped,
    digest,
    warnings,
    bests: history.map((line) => line.best),
    means: history.map((line) => line.mean),
    achieved,
    standing: criterionValueOf(setup, achieved),
    shares,
    field,
    restarts: restarts(),
    sample: sample.trials,
  };
}
