// `measure`: plays given genomes on the same seeds, and gives their intervals and every sample.
import { candidateOf, type Candidate } from '../../estimates/candidate.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { givenGenome } from '../../genome/given-genome.ts';
import type { Call, Context, Rechecked, Result } from '../../host/host.ts';
import { count, quote } from '../../input/messages.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import { huntWarnings } from '../../search/hunt/findings.ts';
import { huntPlanOf, type HuntPlan } from '../../search/hunt/plan.ts';
import { randomSampleKey } from '../../search/hunt/procedure.ts';
import { huntEach, measureProcedure } from '../../search/measure/procedure.ts';
import { costOf, type Batch } from '../../trials/batch.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, requireMetrics, tallyBatch } from '../../trials/ledger.ts';
import { trialServer } from '../../trials/play.ts';
import { outsideText } from '../advice/calibration.ts';
import { digestOf } from '../digest.ts';
import { drive, makeCall } from '../driver.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { Difference, rechecked, requireBorneOut, requireFairVerdict } from '../recheck/compare.ts';
import { requireHunted } from '../recheck/hunt.ts';
import { shortfallsOf } from '../recheck/play-again.ts';
import { aboutOf } from '../report.ts';
import { duelGrid } from './duel-grid.ts';
import type { Measured, MeasureOptions, MeasureReport, Sample } from './report.ts';
import { measuredIn } from './row.ts';
import { MOST_SAMPLES, samplesOf } from './samples.ts';

const USUAL_HUNT = 50_000;

const sizeOfBatch = <G>(resolved: ResolvedProblem<G>, batch: Batch<G>): number =>
  batch.genomes.length > 0 ? costOf(resolved, batch) : 0;

function labelsIn({ labels }: Pick<MeasureOptions<unknown>, 'labels'>, genomes: number): string[] | undefined {
  if (labels === undefined) return undefined;
  if (
    !Array.isArray(labels) ||
    labels.length !== genomes ||
    !labels.every((label) => typeof label === 'string' && label.trim())
  )
    throw new Error(
      `measure: labels must be a list of ${count(genomes)} names, one for each genome, but is ${quote(labels, 80)}.`,
    );
  const twin = labels.find((label, i) => labels.indexOf(label) < i);
  if (twin) throw new Error(`measure: two genomes have the label ${quote(twin)}. Rename one.`);
  return [...labels];
}

async function measureBatch<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  { seed, labels }: { seed: number; labels?: string[] },
  context: Context,
): Promise<Result<Measured[], MeasureReport>> {
  const [ledger, size] = [openLedger(resolved), sizeOfBatch(resolved, batch)];
  const reportOf = (warnings: string[] = [], result?: MeasureReport['result']): MeasureReport => ({
    kind: 'measure',
    ...aboutOf(resolved, ledger.metrics, warnings),
    settings: { seed, trials: batch.trials },
    ...(labels && { labels }),
    result,
  });
  const outcomes = await drive(measureProcedure(resolved, batch, size), context, { planned: size, report: reportOf });
  const tallies = size > 0 ? tallyBatch(resolved, ledger, batch, outcomes) : [];
  // Without a goal, any metrics will do.
  const named = resolved.spec.goal === undefined ? ledger.metrics.filter(({ named }) => named) : ledger.metrics;
  if (size > 0) requireMetrics({ ...ledger, metrics: named }, true);
  const candidates = tallies.map((tally, i) => candidateOf(resolved, ledger.metrics, batch.genomes[i], tally));
  const outside = candidates.flatMap(({ forPlayers }, i) =>
    forPlayers?.outside.length
      ? outsideText(forPlayers.outside, labels?.[i] ?? (candidates.length > 1 ? `Genome ${i + 1}` : undefined))
      : [],
  );
  const warnings = [...outside.slice(0, 3), ...tailWarnings(resolved, ledger.metrics, tallies)];
  warnings.forEach(context.warn);
  const samples = samplesOf(resolved, batch, outcomes, candidates);
  return {
    value: candidates.map((candidate, i) => ({ ...candidate, samples: samples[i] })),
    report:
      context.watch &&
      reportOf(warnings, {
        candidates,
        trials: size,
        digest: digestOf(candidates),
        ...duelGrid(resolved, batch, outcomes),
      }),
  };
}

/** A genome's samples are those of its random cases, which its `metrics` are about. */
async function huntBatch<G>(
  resolved: ResolvedProblem<G>,
  { key, genomes }: Batch<G>,
  { seed, labels, plan }: { seed: number; labels?: string[]; plan: HuntPlan },
  context: Context,
): Promise<Result<Measured[], MeasureReport>> {
  const ledger = openLedger(resolved);
  const reportOf = (warnings: string[] = []): MeasureReport => ({
    kind: 'measure',
    ...aboutOf(resolved, ledger.metrics, warnings),
    settings: { seed, trials: plan.size },
    ...(labels && { labels }),
  });
  const live = { planned: plan.size * genomes.length, report: reportOf };
  const found = await drive(huntEach(resolved, ledger, genomes, { key, plan, samples: true }), context, live);
  const warnings = huntWarnings(resolved, plan, found);
  warnings.forEach(context.warn);
  const candidates = found.map(({ candidate }) => candidate);
  const result = { candidates, trials: ledger.spent, digest: digestOf(candidates) };
  return {
    value: found.map(({ candidate, sampled }) => ({
      ...candidate,
      samples: samplesOf(resolved, sampled!.batch, sampled!.outcomes, [])[0],
    })),
    report: context.watch && { ...reportOf(warnings), hunt: found[0]?.hunt, result },
  };
}

/** For an earlier engine's record. It holds no samples, so those are played again. */
function recheck<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  given: { seed: number; labels?: string[] },
  recorded: MeasureReport,
  context: Context,
): Promise<Rechecked> {
  const { candidates, trials: most } = recorded.result!;
  const value = measuredIn(recorded);
  async function samplesOfRandomCases(genome: G, trials: number): Promise<Sample<unknown, unknown>[]> {
    const random = {
      key: randomSampleKey(batch.key),
      generation: 0,
      genomes: [genome],
      trials: Math.min(trials, most),
    };
    return samplesOf(resolved, random, await context.play(jobOf(resolved, random, { samples: true })), [])[0];
  }
  return rechecked(value, resolved, recorded, async () => {
    if (batch.genomes.length !== candidates.length) throw new Difference("its genomes are not the call's");
    const fresh = needsHunt(resolved) ? undefined : (await measureBatch(resolved, batch, given, context)).value;
    for (const [i, was] of candidates.entries())
      value[i].samples =
        fresh?.[i].samples ?? (await samplesOfRandomCases(batch.genomes[i], shortfallsOf(resolved, was)[0]));
    for (const [i, was] of candidates.entries()) {
      const name = `genome ${i + 1}`;
      if (fresh) requireBorneOut(name, was, fresh[i], { except: resolved.mode === 'duel' ? 'rating' : undefined });
      else
        await requireHunted(
          resolved,
          [name, was, batch.genomes[i]],
          { key: batch.key, most, hunt: recorded.hunt },
          context,
        );
      requireFairVerdict(resolved, name, was);
    }
  });
}

/**
 * Measures given genomes without searching; for a duel, a round robin among them. One result each, in the order given,
 * duplicates included.
 */
export async function measure<G, P, M, C = unknown>(
  problem: Problem<G, P, M, C>,
  genomes: readonly NoInfer<G>[],
  options: MeasureOptions<NoInfer<P>> = {},
): Promise<(Candidate<G, M, C> & { samples: Sample<M, G>[] })[]> {
  const spec = specOf<G>('measure', problem);
  const { name, settings, params } = readOptions('measure', spec, options, ['labels'], ['seed', 'trials']);
  const resolved = resolveProblem(spec, params);
  const isDuel = resolved.mode === 'duel';
  if (!Array.isArray(genomes) || (isDuel && genomes.length < 2)) {
    throw new Error(`measure needs a list of ${isDuel ? 'at least two ' : ''}genomes, but got ${quote(genomes, 80)}.`);
  }
  const { seed = 1 } = settings;
  const labels = labelsIn(options, genomes.length);
  const trials = resolved.deterministic
    ? 1
    : (settings.trials ?? (isDuel ? 100 : needsHunt(resolved) ? USUAL_HUNT : 1000));
  const plan = needsHunt(resolved) ? huntPlanOf('measure', resolved, trials) : undefined;
  const batch: Batch<G> = {
    key: phaseKey(seed, 'measure'),
    generation: 0,
    genomes: genomes.map((genome, i) => givenGenome(resolved.kind, genome, `measure: genomes[${i}]`)),
    trials,
    // The same seeds for every pair would tie a genome's matches to each other, and its interval would be too narrow.
    paired: !isDuel,
  };
  const size = sizeOfBatch(resolved, batch);
  if (size > MOST_SAMPLES)
    throw new Error(`measure would keep ${count(size)} samples, and the limit is ${count(MOST_SAMPLES)}.`);

  const callWith = (keyed: ResolvedProblem<G>): Call<Measured[], MeasureReport> => ({
    kind: 'measure',
    name,
    isRepeatable: resolved.isRepeatable,
    shortener:
      settings.trials || resolved.deterministic
        ? undefined
        : `give it fewer trials, such as trials: ${Math.ceil(trials / 10)}`,
    options: { seed, trials, params: resolved.params, genomes: batch.genomes, ...(labels && { labels }) },
    serve: trialServer(spec, resolved),
    perform: (context) =>
      plan
        ? huntBatch(keyed, batch, { seed, labels, plan }, context)
        : measureBatch(keyed, batch, { seed, labels }, context),
    recheck: (recorded, context) => recheck(keyed, batch, { seed, labels }, recorded, context),
  });
  const measured = await makeCall(
    plan && size > 0 ? keyedCall({ resolved, settings: { seed }, given: batch.genomes }, callWith) : callWith(resolved),
  );
  return measured as unknown as (Candidate<G, M, C> & { samples: Sample<M, G>[] })[];
}
