// The procedure of `explain`: a designed experiment around one genome. Each trait that can move is a factor. It plays the
// genome itself and each factor's moves; then levels along each range, more closely where the response curves are steep
// or leave a band; and last, mixes of several factors.
//
// Source: one-at-a-time designs on common random numbers (Kleijnen 2015). effects/ and curves/ have the estimators.
import { count } from '../../input/messages.ts';
import { apportion, sum } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { requireSameMetrics } from '../../trials/same-game.ts';
import { jobOf } from '../../trials/job.ts';
import { requireMetrics, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import { noteTried, type Tried } from '../../trials/past-trials.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { joinTallies, MOST_FAILURES, type Tally } from '../../trials/tally.ts';
import { firstLevels, levelTreatments, nextLevels } from './curves/levels.ts';
import { boxesOf, mixTreatments, type Box } from './curves/mixes.ts';
import { originsOf, profilesOf, type Origin, type Profile } from './curves/response-curves.ts';
import { blockTreatments } from './effects/together.ts';
import { readingsOf } from './series.ts';
import { shareOfCases, type ExplainSetup } from './setup.ts';
import { batchOf, samplesOf, type Played, type Treatment } from './treatments.ts';

/** All that it has played. */
export interface Experiment<G> {
  played: Played[];
  /** Of the genome itself. */
  tally: Tally;
  /** How far each number moved in the mixes. */
  boxes: Box[];
  tried: Tried<G>[];
}

/** The genome's own trials are played as so many jobs, so that a broken run loses few. */
const CENTRE_JOBS = 4;

/** `key` names the seeds. */
export function* explainProcedure<G>(
  setup: ExplainSetup<G>,
  ledger: Ledger,
  { key, earlier }: { key: number; earlier?: Earlier<G> },
): Procedure<Experiment<G>> {
  const { resolved, genome, plan, settings } = setup;
  const [played, tried]: [Played[], Tried<G>[]] = [[], []];
  let tally: Tally | undefined;

  function* playAll(treatments: readonly Treatment[]): Procedure {
    for (const [i, treatment] of treatments.entries()) {
      const batch = batchOf(setup, key, treatment);
      const outcomes = yield jobOf(resolved, batch, settings);
      played.push({ ...treatment, outcomes });
      const all = tallyBatch(resolved, ledger, batch, outcomes).map((own, at) => ({
        genome: batch.genomes[at],
        tally: own,
      }));
      const hasGenome = treatment.changes[0].length === 0;
      noteTried(resolved, tried, hasGenome ? all.slice(1) : all);
      if (!hasGenome) continue;

      tally = tally ? joinTallies(tally, all[0].tally) : all[0].tally;
      const isLast = treatments[i + 1]?.changes[0].length !== 0;
      if (isLast) requireSound(tally, ledger);
      requireMetrics(ledger, isLast);
      if (isLast && earlier) requireSameMetrics(earlier, ledger, [{ genome, tally }]);
    }
  }
  const roundsLeft = (): number => (plan.trials - ledger.spent) / resolved.cases.length;
  const within = (left: number, wanted: readonly Treatment[]): Treatment[] =>
    wanted.filter(({ rounds, changes }) => (left -= rounds * shareOfCases(setup, changes[0])) >= 0);

  yield* playAll(firstTreatments(setup, key));
  if (plan.design !== 'whole') return { played, tally: tally!, boxes: [], tried };

  for (let passes = plan.passes; passes > 0; passes--) {
    const left = roundsLeft() - plan.mixes * plan.mix;
    const levels = nextLevels(setup, ...curvesSoFar(setup, ledger, played), left / passes);
    yield* playAll(within(left, levelTreatments(setup, played, levels)));
  }

  const boxes = boxesOf(setup, ...curvesSoFar(setup, ledger, played));
  yield* playAll(within(roundsLeft(), mixTreatments(setup, boxes, createRng(`mixes ${key}`))));
  return { played, tally: tally!, boxes, tried };
}

/** Of the readings that have goals. */
function curvesSoFar<G>(setup: ExplainSetup<G>, ledger: Ledger, played: readonly Played[]): [Origin[], Profile[]] {
  const samples = samplesOf(setup, played);
  const readings = readingsOf(setup.resolved, ledger.metrics).filter(({ aims }) => aims.length > 0);
  const origins = originsOf(setup, samples, readings);
  return [origins, profilesOf(setup, samples, origins)];
}

function firstTreatments<G>(setup: ExplainSetup<G>, key: number): Treatment[] {
  const { plan, moves } = setup;
  if (plan.design === 'together') return blockTreatments(setup, createRng(`blocks ${key}`));
  const sizes = apportion(plan.centre, new Array<number>(Math.min(CENTRE_JOBS, Math.ceil(plan.centre / 100))).fill(1));
  const treatments = [
    ...sizes.map((rounds, i): Treatment => ({ role: 'centre', changes: [[]], first: sum(sizes.slice(0, i)), rounds })),
    ...moves.map((move): Treatment => ({ role: 'move', changes: [[move]], first: 0, rounds: plan.move })),
  ];
  return plan.design === 'whole'
    ? [...treatments, ...levelTreatments(setup, treatments, firstLevels(setup))]
    : treatments;
}

function requireSound({ trials, failed }: Tally, { firstFailure }: Ledger): void {
  if (failed <= MOST_FAILURES * trials) return;
  throw new Error(
    `explain: ${count(failed)} of the genome's own ${count(trials)} trials failed, so the rest may not be typical. ` +
      `The first failure: ${firstFailure}`,
  );
}
