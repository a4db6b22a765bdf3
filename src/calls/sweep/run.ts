// One run of a sweep, cut down to what the sweep keeps.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Context, RunResult, RunTask } from '../../host/host.ts';
import { highest } from '../../numeric/ranking.ts';
import { isBand, widthOf, type Aim } from '../../problem/aims.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import { ANY_KEY, withAnyKeys } from '../../problem/keys.ts';
import type { Spec } from '../../problem/problem.ts';
import { resolveProblem, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import { setupOf } from '../../search/algorithms.ts';
import { exchangePlanOf } from '../../search/hunt/exchange.ts';
import { pastBand } from '../../search/hunt/findings.ts';
import { findKeys } from '../../search/keys.ts';
import { gapTo, signOf } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import type { Field } from '../../trials/batch.ts';
import { valueOf } from '../../trials/tally.ts';
import { TrialSample } from '../../trials/trial-sample.ts';
import { drive } from '../driver.ts';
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

async function hunted<G>(
  resolved: ResolvedProblem<G>,
  settings: CountedSettings,
  context: Context,
): Promise<Evolved<G>> {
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

/** Runs may find other keys, so a goal for every key of a record is told by the worst of them. */
function worstKey<G>(any: Aim, { aims, keys }: ResolvedProblem<G>, achieved: readonly number[]): number {
  const field = any.metric.slice(0, -ANY_KEY.length);
  const isOwn = ({ metric, ...aim }: Aim): boolean =>
    keys!.includes(metric) &&
    metric.startsWith(`${field}.`) &&
    (['kind', 'of', 'case', 'isHunted', 'low', 'high'] as const).every((key) => aim[key] === any[key]);
  const values = achieved.filter((value, at) => isOwn(aims[at]) && !Number.isNaN(value));
  return highest(values, 1, (value) => (isBand(any) ? pastBand(any, value) : -signOf(any) * value))[0] ?? NaN;
}

export async function sweepRun<G>(spec: Spec<G>, task: RunTask, play: Context['play']): Promise<RunSummary> {
  const asked = resolveProblem(spec, task.params);
  const setup = setupOf(withAnyKeys(asked), task.settings);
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
  const keyed = await drive(findKeys(asked, task.settings), context);
  const { resolved, settings } = keyed;
  const found = await (needsHunt(setup)
    ? hunted(resolved, settings, context)
    : searched(setupOf(resolved, settings), context));
  const { run, field } = found;
  const achieved = setup.aims.map((aim, at) =>
    at < asked.aims.length ? found.achieved[at] : worstKey(aim, resolved, found.achieved),
  );
  const records = asked.forEveryKey.filter(({ metric }) => found.shares.some((name) => name.startsWith(`${metric}.`)));
  const shares = [...found.shares, ...records.map(({ metric }) => metric + ANY_KEY)];
  const { best, trials, stopped, digest, warnings, history } = run;
  return {
    best,
    trials: trials + keyed.trials,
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
