// `calibrate`: learns how a simulator's metrics relate to real players'. This file reads its options, and makes its result.
import { requireDistinctPaths } from '../../genome/space.ts';
import type { Context, Result } from '../../host/host.ts';
import { listed, quote, requireKnown } from '../../input/messages.ts';
import { admit } from '../../problem/admit.ts';
import { maximize } from '../../problem/goal.ts';
import type { Problem, Spec } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import type { Ranges } from '../../search/calibrate/fit-params.ts';
import { playedRangeOf } from '../../search/calibrate/played-range.ts';
import { calibratePlanOf, calibrateProcedure, type CalibrateSetup } from '../../search/calibrate/procedure.ts';
import { openLedger, requireMetrics } from '../../trials/ledger.ts';
import { trialServer } from '../../trials/play.ts';
import { calibrationAdvice } from '../advice/calibration.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { readOptions } from '../options.ts';
import { notChecked } from '../recheck/compare.ts';
import { aboutOf } from '../report.ts';
import { dataIn, type Data } from './data.ts';
import { findingsOf } from './findings.ts';
import { calibratedProblem, requireAverages, withinRange } from './problem.ts';
import type { Calibrated, CalibrateReport, Calibration } from './report.ts';
import { calibratedIn } from './row.ts';

const MOST_FITTED = 8;

function rangesIn(fit: unknown, params: object): Ranges {
  requireKnown('calibrate: fit', 'param', fit, Object.keys(params));
  const ranges = Object.entries(fit as object).filter(([, range]) => range !== undefined);
  for (const [name, range] of ranges) {
    if (!Array.isArray(range) || range.length !== 2 || !range.every(Number.isFinite) || range[0] >= range[1])
      throw new Error(`calibrate: fit.${name} must be a range such as [0, 1], but is ${quote(range, 80)}.`);
    if (typeof Reflect.get(params, name) !== 'number')
      throw new Error(
        `calibrate: fit.${name} is for a number, but the param is ${quote(Reflect.get(params, name), 80)}.`,
      );
  }
  if (ranges.length > MOST_FITTED)
    throw new Error(`calibrate: fit names ${ranges.length} params, and the limit is ${MOST_FITTED}.`);
  return Object.fromEntries(ranges.map(([name, [low, high]]) => [name, [low, high]]));
}

async function perform<G>(
  spec: Spec<G>,
  { metrics: named, columns: loose }: Data<G>,
  setup: CalibrateSetup<G>,
  context: Context,
): Promise<Result<Calibrated, CalibrateReport>> {
  const { resolved, rows, fit, seed, plan } = setup;
  const ledger = openLedger(resolved);
  // A sheet may have columns that the simulator knows nothing of.
  for (const metric of ledger.metrics) if (loose.includes(metric.name)) metric.isOptional = true;
  const settings = {
    seed,
    budget: plan.budget,
    ...(Object.keys(fit).length > 0 && { fit: fit as Record<string, [number, number]> }),
  };
  const reportOf = (): CalibrateReport => ({
    kind: 'calibrate',
    ...aboutOf(resolveProblem(spec, resolved.params), ledger.metrics, []),
    settings,
  });
  const played = await drive(calibrateProcedure(setup, ledger), context, { planned: plan.budget, report: reportOf });
  requireMetrics(ledger, true);

  const columns = [...ledger.metrics.entries()].filter(
    ([, metric]) => metric.named && [...named, ...loose].includes(metric.name),
  );
  const given = ledger.metrics.flatMap(({ name, named: isGiven }) => (isGiven ? `"${name}"` : []));
  if (columns.length === 0)
    throw new Error(
      `calibrate: data has no column that is named as one of the bot's metrics, ${listed(given, 8)}. Rename the players' figures to match.`,
    );
  const own = resolveProblem(spec, played.params);
  requireAverages(
    'calibrate',
    own,
    columns.map(([, { name }]) => name),
  );
  const found = findingsOf(own, rows, played, columns);
  const result = { params: own.params, ...found, advice: calibrationAdvice(own, found), trials: ledger.spent };
  const report = { ...reportOf(), result: { ...result, digest: digestOf([own.params, found]) } };
  return { value: calibratedIn(report, context.name), report: context.watch && report };
}

/** Learns from real players' figures how the simulator's metrics relate to theirs, and gives a problem whose metrics
 *  are the players'. It refuses fewer than 8 designs, and a bot that does not predict them. The default `budget` is
 *  1,000 trials for each design, and with `fit` 3,000. */
export async function calibrate<G, P, M>(
  problem: Problem<G, P, M>,
  options: Pick<Settings, 'budget' | 'seed'> & {
    /** One row for each design that people played. `observed` holds means; `players` is how many games each is of. A row from `readTable` has a column for each trait and metric instead. */
    data: readonly (
      | { genome: NoInfer<G>; players: number; observed: Record<string, number | null | undefined> }
      | { players: number; [column: string]: string | number | boolean | null | undefined }
    )[];
    /** Params of the simulated player to fit, with their ranges. */
    fit?: { [K in keyof NoInfer<P>]?: readonly [number, number] };
    name?: string;
  },
): Promise<Calibration<G, P, M>> {
  const spec = specOf<G>('calibrate', problem);
  const {
    name,
    settings: asked,
    params,
  } = readOptions('calibrate', spec, options ?? {}, ['data', 'fit'], ['seed', 'budget']);
  const own = resolveProblem(spec, params);
  if (own.mode !== 'problem' || own.roster)
    throw new Error(
      `calibrate takes a problem, not ${own.roster ? 'matchups' : `a ${own.mode}`}, since each row is of one design on its own.`,
    );
  requireDistinctPaths('calibrate', own.kind.space);
  const [data, fit] = [dataIn(own.kind, options?.data), rangesIn(options.fit ?? {}, own.params)];
  requireAverages('calibrate', own, data.metrics);
  const goal = Object.fromEntries([...data.metrics, ...data.columns].map((metric) => [metric, maximize()]));
  const observing = { ...spec, goal, track: undefined };
  const resolved = resolveProblem(observing, params);
  const genomes = data.rows.map(({ genome }) => genome);
  const inRange = withinRange(own, playedRangeOf(own.kind, genomes), genomes);

  const calibrated = await makeBudgetedCall<Calibrated, CalibrateReport>(asked, ({ seed = 1, budget }) => {
    const plan = calibratePlanOf(resolved, genomes.length, Object.keys(fit).length, budget);
    const sample: CalibrateSetup<G>['sample'] = (rng, fitted) =>
      admit({ ...inRange, params: fitted }, inRange.kind.sample(rng), rng);
    const rows = data.rows.map(({ genome, observed }) => [genome, [...observed]]);
    return {
      kind: 'calibrate',
      name,
      isRepeatable: resolved.isRepeatable,
      options: { seed, budget: plan.budget, params: resolved.params, shape: resolved.kind.shape, fit, rows },
      serve: trialServer(observing, resolved),
      perform: (context) => perform(spec, data, { resolved, rows: data.rows, fit, seed, plan, sample }, context),
      recheck: async (recorded, context) => notChecked(calibratedIn(recorded, context.name), 'calibration'),
    };
  });
  // In place, since a copy would read the result's name, and so tie later calls to this cell's title.
  const made = calibratedProblem(spec, calibrated as Calibrated<G>);
  for (const field of ['fitted', 'next']) Reflect.deleteProperty(calibrated, field);
  return Object.assign(calibrated, { problem: made }) as unknown as Calibration<G, P, M>;
}
