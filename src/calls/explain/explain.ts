// `explain`: which of a genome's traits matter, and how far each may move. This file reads its options, and makes its
// result and its report.
import { candidateOf } from '../../estimates/candidate.ts';
import { subjectOf } from '../../estimates/subject.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { givenGenome } from '../../genome/given-genome.ts';
import type { Context, Rechecked, Result } from '../../host/host.ts';
import { count } from '../../input/messages.ts';
import { phaseKey } from '../../numeric/keys.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import { requireTunable } from '../../problem/roster/roster.ts';
import type { After, Settings } from '../../problem/settings.ts';
import { bandOf, type Reading } from '../../search/explain/series.ts';
import type { ExplainSetup } from '../../search/explain/setup.ts';
import { planned, wholeProcedure, type Planned } from '../../search/explain/with-hunt.ts';
import { findingsOf as huntFindingsOf, huntWarnings } from '../../search/hunt/findings.ts';
import { openLedger } from '../../trials/ledger.ts';
import { pastTrialsOf } from '../../trials/past-trials.ts';
import { trialServer } from '../../trials/play.ts';
import { buildOn, resultsIn, type Before } from '../after.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { rechecked } from '../recheck/compare.ts';
import { requireHunted } from '../recheck/hunt.ts';
import { requireConfirmed } from '../recheck/play-again.ts';
import { aboutOf, rounded } from '../report.ts';
import { findingsOf, type Findings } from './findings.ts';
import type { AnyExplanation, ExplainReport, Explanation } from './report.ts';
import { explainRow, plainRanges } from './row.ts';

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
  plan: Planned<G>,
  { traits, after, pasts, earlier: given }: Asked<G>,
  context: Context,
): Promise<Result<AnyExplanation, ExplainReport>> {
  const { resolved: whole, settings, hunt, setup: first } = plan;
  const { genome, unmoved } = first;
  // An earlier call's trials are of random cases alone.
  const [ledger, earlier] = [openLedger(whole), hunt ? undefined : given];
  const reportOf = (warnings: string[] = []): ExplainReport => ({
    kind: 'explain',
    ...aboutOf(whole, ledger.metrics, warnings),
    settings: { ...settings, ...(traits && { traits: [...traits] }) },
    ...(given && { after }),
    design: first.plan.design,
    unmoved,
    ...{ readings: [], moves: [], levels: [], sliders: [], together: 1, hasRules: false },
  });
  const live = { planned: first.plan.trials + (hunt?.size ?? 0), report: reportOf };
  const { setup, experiment, hunted } = await drive(
    wholeProcedure(plan, ledger, { after, earlier, pasts }),
    context,
    live,
  );
  const { resolved, factors, moves } = setup;
  const worst = hunted && huntFindingsOf(whole, ledger.metrics, hunted);

  const { metrics, spent: trials, failed, firstFailure } = ledger;
  const { readings, effects: found, ranges: safe, ...whatIf } = findingsOf(setup, ledger, experiment, earlier);
  // Another value has other worst cases, which no hunt has looked for.
  const ranges = hunted ? [] : safe;

  const effects = effectsOf(setup, readings, found);
  const at = worst?.candidate ?? candidateOf(resolved, metrics, genome, experiment.tally);
  const digest = digestOf([at, effects, ranges, whatIf]);
  const warnings = worst ? huntWarnings(whole, hunt!, [worst]) : tailWarnings(resolved, metrics, [experiment.tally]);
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
    design: setup.plan.design,
    ...(worst && { hunt: worst.hunt }),
    result: { at, ranges, trials, digest },
  };
  return {
    value: { name: context.name, at, effects, ranges: plainRanges(report), trials, digest },
    report: context.watch && report,
    pasts: [
      hunted
        ? {
            ...pastTrialsOf(whole, metrics, [{ genome, tally: hunted.random }], digest),
            worst: at.worst!.map(({ input }) => input),
          }
        : pastTrialsOf(whole, metrics, [...experiment.tried, { genome, tally: experiment.tally }], digest),
    ],
  };
}

function recheck<G>(
  { resolved, settings, setup: { genome } }: Planned<G>,
  recorded: ExplainReport,
  context: Context,
): Promise<Rechecked> {
  const { at, trials } = recorded.result!;
  const confirmation = {
    ...settings,
    key: phaseKey(settings.seed, recorded.hunt ? 'hunt true' : 'explain', recorded.after),
    most: trials,
    hunt: recorded.hunt,
  };
  return rechecked(explainRow.resultOf!(recorded, context.name), resolved, recorded, () =>
    (recorded.hunt ? requireHunted : requireConfirmed)(resolved, ['its genome', at, genome], confirmation, context),
  );
}

/** Finds what moving each trait of a genome does to the metrics, and how far each number may move. The default
 *  `budget` is 20,000 to 300,000, by the problem. Where a goal needs a hunt, that comes first, its worst three cases are explained, and there are no safe ranges. */
export async function explain<G, P, M, C = unknown>(
  problem: Problem<G, P, M, C>,
  genome: NoInfer<G>,
  options: Pick<Settings, 'seed' | 'budget' | 'timeout' | 'onError'> &
    After & {
      name?: string;
      params?: Partial<NoInfer<P>>;
      /** Paths, or their beginnings. By default, all. */
      traits?: readonly string[];
    } = {},
): Promise<Explanation<G, M, C>> {
  const spec = specOf<G>('explain', problem);
  const taken = ['seed', 'budget', 'timeout', 'onError'];
  const { name, settings: given, params } = readOptions('explain', spec, options, ['after', 'traits'], taken);
  const asked = resolveProblem(spec, params);
  if (asked.mode !== 'problem') {
    throw new Error(
      `explain cannot be used with a ${asked.mode}, whose results hold only against the others that were in it. ` +
        'Make a problem in which the genome meets fixed opponents.',
    );
  }
  requireTunable('explain', asked);
  const results = resultsIn('explain', options);
  const after = results.map(({ digest }) => digest);
  const at = givenGenome(asked.kind, genome, 'explain: genome');
  const traits = Array.isArray(options.traits) ? [...(options.traits as string[])] : options.traits;
  const explanation = await makeBudgetedCall<unknown, ExplainReport>(given, (counted) =>
    keyedCall({ resolved: asked, settings: counted, given: [at] }, (resolved, settings) => {
      const plan = planned(resolved, at, settings, traits);
      return {
        kind: 'explain',
        name,
        isRepeatable: resolved.isRepeatable,
        options: {
          settings: plan.settings,
          params: resolved.params,
          shape: resolved.kind.shape,
          genome: plan.setup.genome,
          traits,
          after,
        },
        serve: trialServer(spec, resolved),
        perform: (context) =>
          buildOn({ where: 'explain', resolved, results }, context, (before) =>
            perform(plan, { traits, after, ...before }, context),
          ),
        recheck: (recorded, context) => recheck(plan, recorded, context),
      };
    }),
  );
  return explanation as Explanation<G, M, C>;
}
