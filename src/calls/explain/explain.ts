// `explain`: which of a genome's traits matter, and how far each may move. This file reads its options, and makes its
// result and its report.
import { candidateOf } from '../../estimates/candidate.ts';
import { subjectOf } from '../../estimates/subject.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { givenGenome } from '../../genome/given-genome.ts';
import type { Context, Rechecked, Result } from '../../host/host.ts';
import { count } from '../../input/messages.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { refuseHunt } from '../../problem/case-gene.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import { requireTunable } from '../../problem/roster/roster.ts';
import type { After, Settings } from '../../problem/settings.ts';
import { explainProcedure } from '../../search/explain/procedure.ts';
import { bandOf, type Reading } from '../../search/explain/series.ts';
import { explainSetupOf, type ExplainSetup } from '../../search/explain/setup.ts';
import { openLedger } from '../../trials/ledger.ts';
import { pastTrialsOf } from '../../trials/past-trials.ts';
import { trialServer } from '../../trials/play.ts';
import { buildOn, resultsIn, type Before } from '../after.ts';
import { digestOf } from '../digest.ts';
import { drive, makeCall } from '../driver.ts';
import { readOptions } from '../options.ts';
import { rechecked } from '../recheck/compare.ts';
import { lacking } from '../recheck/lacking.ts';
import { requireConfirmed } from '../recheck/play-again.ts';
import { aboutOf, rounded, sharesOf } from '../report.ts';
import { findingsOf, type Findings } from './findings.ts';
import type { AnyExplanation, ExplainReport, Explanation } from './report.ts';

/** Past this many effects, a record keeps only those of the goals and those over all cases. */
const MOST_RECORDED = 20_000;

const unitOf = <G>({ resolved, factors }: ExplainSetup<G>, factor: number): number | undefined =>
  resolved.roster?.names.indexOf(factors[factor].keys[0] as string);

/** For a roster, a pair's effect is on its first unit's score, and the effect over all on the trait's own unit's. */
function effectsOf<G>(
  setup: ExplainSetup<G>,
  readings: Reading[],
  found: Findings['effects'],
): AnyExplanation['effects'] {
  const effects = readings.flatMap(({ metric, of, case: own, unit, flipped, sides }, r) =>
    setup.moves.flatMap(([factor, to], m) => {
      if (!found[r][m] || flipped || (sides && unit !== unitOf(setup, factor))) return [];
      const subject = subjectOf(setup.resolved, sides ? { unit } : { case: own });
      return { trait: setup.factors[factor].trait, to, metric, of, ...subject, ...found[r][m] };
    }),
  );
  return effects.sort((a, b) => Math.abs(b.change.mean) - Math.abs(a.change.mean));
}

interface Asked<G> extends Before<G> {
  traits?: readonly string[];
  after: string[];
}

async function perform<G>(
  setup: ExplainSetup<G>,
  { traits, after, earlier }: Asked<G>,
  context: Context,
): Promise<Result<AnyExplanation, ExplainReport>> {
  const { resolved, genome, factors, moves, settings, plan, unmoved } = setup;
  const ledger = openLedger(resolved);
  const reportOf = (warnings: string[] = []): ExplainReport => ({
    kind: 'explain',
    ...aboutOf(resolved, sharesOf(ledger.metrics), warnings),
    settings: { ...settings, ...(traits && { traits: [...traits] }) },
    ...(earlier && { after }),
    design: plan.design,
    unmoved,
    ...{ readings: [], moves: [], levels: [], sliders: [], together: 1, hasRules: false },
  });
  const procedure = explainProcedure(setup, ledger, { key: phaseKey(settings.seed, 'explain', after), earlier });
  const experiment = await drive(procedure, context, { planned: plan.trials, report: reportOf });

  const { metrics, spent: trials, failed, firstFailure } = ledger;
  const { readings, effects: found, ranges, ...whatIf } = findingsOf(setup, ledger, experiment, earlier);

  const effects = effectsOf(setup, readings, found);
  const at = candidateOf(resolved, metrics, genome, experiment.tally);
  const digest = digestOf([at, effects, ranges, whatIf]);
  const warnings = tailWarnings(resolved, metrics, [experiment.tally]);
  if (failed > 0) {
    warnings.push(
      `${count(failed)} of ${count(trials)} trials failed. Values at which many did are left out. The first: ${firstFailure}`,
    );
  }
  warnings.forEach(context.warn);

  const kept = readings.filter(
    ({ aims, case: own }) => moves.length * readings.length <= MOST_RECORDED || aims.length > 0 || own === undefined,
  );
  const report: ExplainReport = {
    ...reportOf(warnings),
    readings: kept.map((one) => ({
      metric: one.metric,
      of: one.of,
      ...subjectOf(resolved, one),
      band: bandOf(one),
      hasGoal: one.aims.length > 0,
    })),
    moves: moves.map(([factor, to], m) => ({
      trait: factors[factor].trait,
      ...subjectOf(resolved, { unit: unitOf(setup, factor) }),
      from: factors[factor].value,
      to,
      changes: kept.map((_, r) => {
        if (!found[r][m]) return null;
        const { change, clear } = found[r][m];
        return [rounded(change.mean, 6), rounded(change.low, 6), rounded(change.high, 6), clear];
      }),
    })),
    ...whatIf,
    result: { at, ranges, trials, digest },
  };
  return {
    value: { name: context.name, at, effects, ranges: plainRanges(report), trials, digest },
    report: context.watch && report,
    pasts: [pastTrialsOf(resolved, metrics, [...experiment.tried, { genome, tally: experiment.tally }], digest)],
  };
}

const plainRanges = ({ result }: ExplainReport): AnyExplanation['ranges'] =>
  result!.ranges.map(({ trait, low, high }) => ({ trait, low, high }));

function recheck<G>(setup: ExplainSetup<G>, recorded: ExplainReport, context: Context): Promise<Rechecked> {
  const { resolved, genome, settings } = setup;
  const { at, trials, digest } = recorded.result!;
  const value = { name: context.name, at, effects: lacking('effects'), ranges: plainRanges(recorded), trials, digest };
  const confirmation = { ...settings, key: phaseKey(settings.seed, 'explain', recorded.after), most: trials };
  return rechecked(value, resolved, recorded, () =>
    requireConfirmed(resolved, ['its genome', at, genome], confirmation, context),
  );
}

/** Finds what moving each trait of a genome does to the metrics, and how far each number may move. The default
 *  `budget` is 20,000 to 300,000, by the problem. */
export async function explain<G, P, M>(
  problem: Problem<G, P, M>,
  genome: NoInfer<G>,
  options: Pick<Settings, 'seed' | 'budget' | 'timeout' | 'onError'> &
    After & {
      name?: string;
      params?: Partial<NoInfer<P>>;
      /** Paths, or their beginnings. By default, all. */
      traits?: readonly string[];
    } = {},
): Promise<Explanation<G, M>> {
  const spec = specOf<G>('explain', problem);
  const taken = ['seed', 'budget', 'timeout', 'onError'];
  const { name, settings, params } = readOptions('explain', spec, options, ['after', 'traits'], taken);
  const resolved = resolveProblem(spec, params);
  refuseHunt('explain', resolved);
  if (resolved.mode !== 'problem') {
    throw new Error(
      `explain cannot be used with a ${resolved.mode}, whose results hold only against the others that were in it. ` +
        'Make a problem in which the genome meets fixed opponents.',
    );
  }
  requireTunable('explain', resolved);
  const results = resultsIn('explain', options);
  const after = results.map(({ digest }) => digest);
  const setup = explainSetupOf(
    resolved,
    givenGenome(resolved.kind, genome, 'explain: genome'),
    settings,
    options.traits,
  );
  const traits = options.traits && [...options.traits];
  const explanation = await makeCall<unknown, ExplainReport>({
    kind: 'explain',
    name,
    options: {
      settings: setup.settings,
      params: resolved.params,
      shape: resolved.kind.shape,
      genome: setup.genome,
      traits,
      after,
    },
    serve: trialServer(spec, resolved),
    perform: (context) =>
      buildOn({ where: 'explain', resolved, results }, context, (before) =>
        perform(setup, { traits, after, ...before }, context),
      ),
    recheck: (recorded, context) => recheck(setup, recorded, context),
  });
  return explanation as Explanation<G, M>;
}
