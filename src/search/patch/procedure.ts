// The procedure of `patch`. It measures the baseline, probes around it, and then for some rounds fits a model, takes the
// model's fewest edits and plays them. Under noise it ends by confirming them on fresh trials; without noise, by taking
// back each edit of the best design that it played. A hunt's tuning runs it without the confirmation.
//
// Source: sequential response-surface methods (Box and Wilson 1951); the cost of an edit is our own.
import { candidateOf } from '../../estimates/candidate.ts';
import { sameJson } from '../../input/json.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { subkey } from '../../numeric/keys.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import { batchOfShares } from '../../trials/batch.ts';
import { requireSameMetrics } from '../../trials/earlier-trials.ts';
import { openLedger, requireMetrics } from '../../trials/ledger.ts';
import { noteTried, type Tried } from '../../trials/past-trials.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { isUnsound, joinTallies, type Tally } from '../../trials/tally.ts';
import { tooManyFailures } from '../failures.ts';
import { keyOf } from '../setup.ts';
import { exactProbes, exactRound, isBetter, pruning } from './exact-rounds.ts';
import type { Draft } from './model/draft.ts';
import { addEvidence, keyOfDesign, type Evidence } from './model/readings.ts';
import { leavePlateau, noisyRound } from './noisy-rounds.ts';
import { everywhere, probePlays, type Play } from './playing.ts';
import type { PatchSetup } from './setup.ts';
import { leftOf, missOf, modellingOf, type PatchState } from './state.ts';

/** Of the search, for its first probes. */
const PROBE_SHARE = 0.16;
const CONFIRM_SLICES = 4;

export function openPatch<G>(setup: PatchSetup<G>): PatchState<G> {
  const evidence: Evidence<G> = { genomes: [], readings: setup.responses.map(() => []) };
  for (const { genome, tally } of setup.earlier?.tried ?? []) addEvidence(setup, evidence, genome, tally, true);
  const counts = { steps: 0, rounds: 0, steady: 0, stuck: 0, reach: 1 };
  const lists = { banned: [], barred: [], played: [], tried: [] };
  return {
    doing: 'measuring the baseline',
    ledger: openLedger(setup),
    evidence,
    genome: setup.baseline,
    ...counts,
    ...lists,
  };
}

/** Gives the trials by which `state.genome` is judged. */
export function* patchProcedure<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure<Tally> {
  yield* findEdits(setup, state);
  if (state.confirmation) return yield* confirm(setup, state, state.confirmation);
  return state.best?.tally ?? state.shipped!;
}

/** Leaves the patched design in `state.genome`. */
export function* findEdits<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure {
  const { editables, deterministic } = setup;
  if (yield* isBaselineMet(setup, state)) return;

  state.doing = 'learning what each trait does';
  yield* step(setup, state, (rng) =>
    deterministic
      ? exactProbes(setup, state, rng)
      : probePlays(setup, editables.shipped, PROBE_SHARE * leftOf(setup, state), 1, rng),
  );
  requireMetrics(state.ledger, true);

  state.doing = 'trying edits';
  const [model, round] = [modellingOf(setup), deterministic ? exactRound : noisyRound];
  for (let tried; (tried = yield* step(setup, state, (rng) => round(setup, model, state, rng))); state.rounds++)
    if (!deterministic) leavePlateau(setup, state, tried);
  if (!deterministic) return;

  state.doing = 'taking edits back';
  while (yield* step(setup, state, () => pruning(setup, state)));
}

/** A baseline that seems to be met gets a second look. Its figures come from the last alone, which no luck has chosen. */
function* isBaselineMet<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure<boolean> {
  const { editables, plan, cases, deterministic, earlier } = setup;
  function* look(trials: number): Procedure<Tally> {
    const plays = [everywhere(setup, editables.shipped, Math.floor(trials / cases.length))];
    const tried = (yield* step(setup, state, () => plays))!;
    if (isUnsound(setup, tried[0].tally)) throw tooManyFailures(state.ledger, deterministic);
    if (earlier) requireSameMetrics(earlier, state.ledger, tried);
    return tried[0].tally;
  }
  state.shipped = yield* look(plan.baseline);
  if (!deterministic) {
    if (missOf(setup, state.shipped, -1) !== 0) return false;
    state.doing = 'confirming the baseline';
    state.shipped = yield* look(Math.min(plan.confirm, plan.search / 2));
  }
  // A verdict needs no metagame.
  const aims = setup.aims.map((aim) => ({ ...aim, unit: undefined, against: undefined }));
  return (
    candidateOf({ ...setup, roster: undefined, aims }, state.ledger.metrics, setup.baseline, state.shipped).verdict ===
    'met'
  );
}

/** Plays what `choose` picks, and learns from it. Undefined where `choose` has nothing more. */
function* step<G>(
  setup: PatchSetup<G>,
  state: PatchState<G>,
  choose: (rng: Rng) => Play[] | undefined,
): Procedure<Tried<G>[] | undefined> {
  const { editables, deterministic, settings } = setup;
  const rng = createRng(subkey(keyOf(setup, 'patch choices'), state.steps));
  const plays = withAmbient(rng, () => choose(rng))?.filter(({ trials }) => trials.some(Boolean));
  if (!plays) return undefined;
  const key = subkey(keyOf(setup, 'patch search'), state.steps++);
  if (plays.length === 0) return [];

  const genomes = plays.map(({ design }) => editables.genomeOf(design));
  const shares = plays.flatMap(({ trials }, unit) => trials.map((count, at) => ({ unit, case: at, trials: count })));
  const tried = yield* play(
    setup,
    state.ledger,
    batchOfShares({ key, generation: state.rounds, genomes }, shares),
    settings,
  );
  requireMetrics(state.ledger, false);
  for (const one of tried) {
    const design = keyOfDesign(editables.designOf(one.genome));
    if (deterministic) state.played.push(design);
    if (deterministic && (!state.best || isBetter(setup, one, state.best))) state.best = one;
    if (!isUnsound(setup, one.tally)) addEvidence(setup, state.evidence, one.genome, one.tally);
    else if (state.banned.push(design) && sameJson(one.genome, state.genome)) state.genome = setup.baseline;
  }
  noteTried(setup, state.tried, tried.toReversed());
  return tried;
}

/** `trials` are by case. */
function* confirm<G>(setup: PatchSetup<G>, state: PatchState<G>, trials: readonly number[]): Procedure<Tally> {
  const { ledger, genome } = state;
  state.doing = 'confirming';
  const parts: Tally[] = [];
  for (let slice = 0; slice < CONFIRM_SLICES; slice++) {
    const shares = trials.map((all, at) => {
      const [first, end] = [slice, slice + 1].map((done) => Math.ceil((all * done) / CONFIRM_SLICES));
      return { unit: 0, case: at, first, trials: end - first };
    });
    const batch = batchOfShares({ key: keyOf(setup, 'patch confirm'), generation: 0, genomes: [genome] }, shares);
    if (batch.shares!.length === 0) continue;
    const [{ tally }] = yield* play(setup, ledger, batch, setup.settings);
    requireMetrics(ledger, false);
    parts.push(tally);
  }
  const tally = parts.reduce(joinTallies);
  // The edits are fixed by now. These trials only sharpen what is said of them.
  addEvidence(setup, state.evidence, genome, tally);
  noteTried(setup, state.tried, [{ genome, tally }]);
  return tally;
}

/** Hands `read` the design in hand, under a model of every trial so far. */
export const withFinalDraft = <G, T>(setup: PatchSetup<G>, state: PatchState<G>, read: (draft: Draft) => T): T =>
  withAmbient(createRng('advice'), () => read(modellingOf(setup).refit({ ...state })));
