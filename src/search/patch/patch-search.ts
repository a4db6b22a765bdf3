// A whole patch, as ask and tell. It measures the baseline, probes around it, and then for some rounds fits a model,
// takes the model's fewest edits and plays them. Under noise it ends by confirming them on fresh trials; without noise,
// by taking back each edit of the best design that it played.
import { sameJson } from '../../input/json.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { phaseKey, subkey } from '../../numeric/keys.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import { requireSameMetrics } from '../../trials/earlier-trials.ts';
import { openLedger, requireMetrics, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { noteTried, type Tried } from '../../trials/past-trials.ts';
import { joinTallies, type Tally } from '../../trials/tally.ts';
import { tooManyFailures } from '../failures.ts';
import { isUnsound } from '../score.ts';
import type { Draft } from './model/draft.ts';
import { exactProbes, exactRound, isBetter, pruning } from './exact-rounds.ts';
import { CONFIRM_SLICES, confirmingShares, leavePlateau, noisyRound } from './noisy-rounds.ts';
import type { PatchSetup } from './patch-setup.ts';
import { leftOf, missOf, modellingOf, type PatchState } from './patch-state.ts';
import { everywhere, probePlays, type Play } from './playing.ts';
import { addEvidence, keyOfDesign, type Evidence } from './model/readings.ts';

export interface PatchSearch<G> {
  start(): PatchState<G>;
  /** Undefined when it is over. */
  ask(state: PatchState<G>): Batch<G> | undefined;
  tell(state: PatchState<G>, batch: Batch<G>, outcomes: Outcomes): void;
  /** The design in hand, under a model of every trial so far. */
  draftOf(state: PatchState<G>): Draft;
}

/** Of the search, for its first probes. */
const PROBE_SHARE = 0.16;

/** `isMet` says whether a tally's verdict is 'met'. */
export function patchSearch<G>(setup: PatchSetup<G>, isMet: (ledger: Ledger, tally: Tally) => boolean): PatchSearch<G> {
  const { editables, plan, cases, baseline, deterministic, settings, earlier } = setup;
  const model = modellingOf(setup);
  const keyFor = (phase: string): number =>
    phaseKey(settings.seed ?? 1, ['patch', phase, ...(earlier?.digests ?? [])].join(' '));

  /** Undefined where it has gone on to another phase instead. */
  function playsOf(state: PatchState<G>, rng: Rng): Play[] | undefined {
    const asShipped = (trials: number): Play[] => [
      everywhere(setup, editables.shipped, Math.floor(trials / cases.length)),
    ];
    if (state.phase === 'baseline') return asShipped(plan.baseline);
    if (state.phase === 'as shipped') return asShipped(Math.min(plan.confirm, plan.search / 2));
    if (state.phase === 'probes')
      return deterministic
        ? exactProbes(setup, state, rng)
        : probePlays(setup, editables.shipped, PROBE_SHARE * leftOf(setup, state), 1, rng);
    if (state.phase === 'pruning') {
      const plays = pruning(setup, state);
      return plays.length > 0 ? plays : void (state.phase = 'done');
    }
    const plays = (deterministic ? exactRound : noisyRound)(setup, model, state, rng);
    return plays ?? void (state.phase = deterministic ? 'pruning' : 'confirming');
  }

  function advance(state: PatchState<G>, tried: readonly Tried<G>[]): void {
    const { phase, ledger } = state;
    state.steps++;
    if (phase === 'baseline' || phase === 'as shipped') {
      // The baseline's figures come from its last look alone, since the luck of the first decides whether there is one.
      const tally = (state.shipped = tried[0].tally);
      if (isUnsound(setup, tally)) throw tooManyFailures(ledger, deterministic);
      if (earlier) requireSameMetrics(earlier, ledger, tried);
      if (deterministic || phase === 'as shipped') state.phase = isMet(ledger, tally) ? 'done' : 'probes';
      else state.phase = missOf(setup, tally, -1) === 0 ? 'as shipped' : 'probes';
    } else if (phase === 'probes') {
      requireMetrics(ledger, true);
      state.phase = 'rounds';
    } else if (phase === 'rounds') {
      if (!deterministic) leavePlateau(setup, state, tried);
      state.rounds++;
    }
  }

  function tellConfirming(state: PatchState<G>, tally: Tally | undefined): void {
    const confirming = state.confirming!;
    if (tally) confirming.tally = confirming.tally ? joinTallies(confirming.tally, tally) : tally;
    if (++confirming.slices < CONFIRM_SLICES) return;
    // The edits are fixed by now. These trials only sharpen what is said of them.
    addEvidence(setup, state.evidence, state.genome, confirming.tally!);
    noteTried(setup, state.tried, [{ genome: state.genome, tally: confirming.tally! }]);
    state.phase = 'done';
  }

  return {
    start() {
      const evidence: Evidence<G> = { genomes: [], readings: setup.responses.map(() => []) };
      for (const { genome, tally } of earlier?.tried ?? []) addEvidence(setup, evidence, genome, tally, true);
      const counts = { steps: 0, rounds: 0, steady: 0, stuck: 0, reach: 1 };
      return {
        phase: 'baseline',
        ledger: openLedger(setup),
        evidence,
        ...counts,
        genome: baseline,
        banned: [],
        barred: [],
        played: [],
        tried: [],
      };
    },

    ask(state) {
      while (state.phase !== 'done') {
        if (state.phase === 'confirming') {
          const batch = batchOfShares(
            { key: keyFor('confirm'), generation: 0, genomes: [state.genome] },
            confirmingShares(state.confirming!),
          );
          if (batch.shares!.length > 0) return batch;
          tellConfirming(state, undefined);
          continue;
        }
        const rng = createRng(subkey(keyFor('choices'), state.steps));
        const plays = withAmbient(rng, () => playsOf(state, rng))?.filter(({ trials }) => trials.some(Boolean));
        if (plays?.length === 0) advance(state, []);
        if (!plays?.length) continue;
        const genomes = plays.map(({ design }) => editables.genomeOf(design));
        const shares = plays.flatMap(({ trials }, unit) =>
          trials.map((count, at) => ({ unit, case: at, trials: count })),
        );
        return batchOfShares({ key: subkey(keyFor('search'), state.steps), generation: state.rounds, genomes }, shares);
      }
      return undefined;
    },

    tell(state, batch, outcomes) {
      const tallies = tallyBatch(setup, state.ledger, batch, outcomes);
      requireMetrics(state.ledger, false);
      if (state.phase === 'confirming') return tellConfirming(state, tallies[0]);
      const tried = tallies.map((tally, i) => ({ genome: batch.genomes[i], tally }));
      for (const one of tried) {
        const key = keyOfDesign(editables.designOf(one.genome));
        if (deterministic) state.played.push(key);
        if (deterministic && (!state.best || isBetter(setup, one, state.best))) state.best = one;
        if (!isUnsound(setup, one.tally)) addEvidence(setup, state.evidence, one.genome, one.tally);
        else if (state.banned.push(key) && sameJson(one.genome, state.genome)) state.genome = baseline;
      }
      noteTried(setup, state.tried, tried.toReversed());
      advance(state, tried);
    },

    draftOf: (state) => model.refit({ ...state }),
  };
}
