// The steps of an explanation: the genome itself and its moves; then the stops along each range; then the mixes.
import type { Context } from '../../host/host.ts';
import { count } from '../../input/messages.ts';
import { apportion, sum } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import { MOST_FAILURES } from '../../search/score.ts';
import type { Archive } from '../../trials/archive.ts';
import type { Batch } from '../../trials/batch.ts';
import { requireSameMetrics, type Earlier } from '../../trials/earlier-trials.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, requireMetrics, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import { noteTried, type Tried } from '../../trials/past-trials.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';
import { drive } from '../driver.ts';
import { anchorsOf, profilesOf } from './curves/courses.ts';
import { boxesOf, mixProbes, type Box } from './curves/mixes.ts';
import { firstStops, nextStops, stopProbes } from './curves/stops.ts';

import { blockProbes } from './effects/together.ts';
import { batchOf, samplesOf, type Probe } from './probes.ts';
import type { ExplainReport } from './report.ts';
import { readingsOf } from './series.ts';
import { shareOfCases, type Study } from './study.ts';

export interface Explaining<G> {
  ledger: Ledger;
  /** Those that are planned. The archive has an entry for each that was played. */
  probes: Probe[];
  /** How many times the curves have been looked at. */
  passes: number;
  /** Set once the mixes are planned. */
  boxes?: Box[];
  /** Of the genome itself. */
  tally?: Tally;
  tried: Tried<G>[];
}

/** The genome's own trials are played as so many jobs, so that a broken run loses few. */
const CENTRE_JOBS = 4;

function firstProbes<G>(study: Study<G>, key: number): Probe[] {
  const { plan, moves } = study;
  if (plan.design === 'together') return blockProbes(study, createRng(`blocks ${key}`));
  const sizes = apportion(plan.centre, new Array<number>(Math.min(CENTRE_JOBS, Math.ceil(plan.centre / 100))).fill(1));
  const probes = [
    ...sizes.map((rounds, i): Probe => ({ role: 'centre', changes: [[]], first: sum(sizes.slice(0, i)), rounds })),
    ...moves.map((move): Probe => ({ role: 'move', changes: [[move]], first: 0, rounds: plan.move })),
  ];
  return plan.design === 'whole' ? [...probes, ...stopProbes(study, probes, firstStops(study))] : probes;
}

/** Plans the next pass, or after the last one the mixes. */
function planMore<G>(study: Study<G>, state: Explaining<G>, archive: Archive<G>, key: number): void {
  const { resolved, plan } = study;
  const { ledger, probes } = state;
  const samples = samplesOf(study, probes, archive);
  const readings = readingsOf(resolved, ledger.metrics).filter(({ aims }) => aims.length > 0);
  const anchors = anchorsOf(study, samples, readings);
  const profiles = profilesOf(study, samples, anchors);
  const passes = plan.passes - state.passes++;
  let left = (plan.trials - ledger.spent) / resolved.cases.length;
  if (passes > 0) left -= plan.mixes * plan.mix;
  else state.boxes = boxesOf(study, anchors, profiles);
  const wanted = state.boxes
    ? mixProbes(study, state.boxes, createRng(`mixes ${key}`))
    : stopProbes(study, probes, nextStops(study, anchors, profiles, left / passes));
  probes.push(...wanted.filter(({ rounds, changes }) => (left -= rounds * shareOfCases(study, changes[0])) >= 0));
}

function requireSound({ trials, failed }: Tally, { firstFailure }: Ledger): void {
  if (failed <= MOST_FAILURES * trials) return;
  throw new Error(
    `explain: ${count(failed)} of the genome's own ${count(trials)} trials failed, so the rest may not be typical. ` +
      `The first failure: ${firstFailure}`,
  );
}

/** Plays all the trials. `key` names their seeds. */
export function playStudy<G>(
  study: Study<G>,
  { key, earlier }: { key: number; earlier?: Earlier<G> },
  report: (state: Explaining<G>) => ExplainReport,
  context: Context,
): Promise<{ state: Explaining<G>; archive: Archive<G> }> {
  const { resolved, genome, plan, settings } = study;
  return drive<Explaining<G>, G>(
    {
      start: () => ({ ledger: openLedger(resolved), probes: firstProbes(study, key), passes: 0, tried: [] }),
      ask(state, archive) {
        while (plan.design === 'whole' && !state.boxes && archive.length === state.probes.length)
          planMore(study, state, archive, key);
        if (archive.length === state.probes.length) return undefined;
        const batch = batchOf(study, key, state.probes[archive.length]);
        return { ...jobOf(resolved, batch, settings), planned: plan.trials };
      },
      tell(state, job, outcomes, archive) {
        const [{ ledger, probes }, batch] = [state, job.batch as Batch<G>];
        const { changes } = probes[archive.length];
        const tried = tallyBatch(resolved, ledger, batch, outcomes).map((tally, i) => ({
          genome: batch.genomes[i],
          tally,
        }));
        archive.push({ batch, outcomes });
        if (changes[0].length > 0) return noteTried(resolved, state.tried, tried);
        const { tally } = tried[0];
        state.tally = state.tally ? joinTallies(state.tally, tally) : tally;
        noteTried(resolved, state.tried, tried.slice(1));
        const isLast = probes[archive.length]?.changes[0].length !== 0;
        if (isLast) requireSound(state.tally, ledger);
        requireMetrics(ledger, isLast);
        if (isLast && earlier) requireSameMetrics(earlier, ledger, [{ genome, tally: state.tally }]);
      },
      progress: ({ ledger }, { size }) => [ledger.spent / plan.trials, size / plan.trials],
      report,
    },
    context,
  );
}
