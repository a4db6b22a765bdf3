// A patch's rounds under noise, and the confirmation that follows them.
import { sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { confirmingTrials, heldDesignPlay, needsOf, probePlays, takeBackPlays, type Play } from './playing.ts';
import type { PatchSetup } from './setup.ts';
import { leftOf, missOf, type Modelling, type PatchState } from './state.ts';

const ROUNDS = 10;
/** Rounds that the model spends stuck do not count, up to so many. */
const SPARE_ROUNDS = 6;
/** Shares of a round's trials. */
const SHARES = { stuckProbes: 0.7, earlyProbes: 0.3, takeBacks: 0.2 };

/** Undefined when the rounds are over, and the confirmation is planned. */
export function noisyRound<G>(
  setup: PatchSetup<G>,
  model: Modelling<G>,
  state: PatchState<G>,
  rng: Rng,
): Play[] | undefined {
  const round = state.rounds - Math.min(state.stuck, SPARE_ROUNDS);
  const rounds = Math.min(ROUNDS - round, Math.floor(leftOf(setup, state) / setup.cases.length / 2));
  const { draft, isStuck } = model.choose(state, rounds > 0 ? round / ROUNDS : 1, rng);
  if (rounds <= 0 || (state.steady >= 3 && round >= 7 && !isStuck)) {
    state.confirmation = confirmingTrials(setup, needsOf(setup, draft, 0.15), setup.plan.confirm);
    return undefined;
  }
  const total = Math.floor(leftOf(setup, state) / rounds);
  const isLost = isStuck && rounds > 3;
  const probing = isLost ? SHARES.stuckProbes : round < 4 ? SHARES.earlyProbes : 0;
  const others = [
    ...probePlays(setup, draft.design(), probing * total, isLost ? state.reach : 1, rng),
    ...(round >= 2 ? takeBackPlays(setup, draft, Math.floor(SHARES.takeBacks * total)) : []),
  ];
  return [
    heldDesignPlay(setup, state.evidence, draft, total - sum(others.map(({ trials }) => sum(trials)))),
    ...others,
  ];
}

/**
 * On a plateau the model has no slope to follow. A probe that surely did better than the design in hand then takes its
 * place, and the model starts afresh there.
 */
export function leavePlateau<G>(
  setup: PatchSetup<G>,
  state: PatchState<G>,
  [held, ...others]: readonly Tried<G>[],
): void {
  if (state.reach === 1 || state.rounds >= ROUNDS || !held) return;
  let least = missOf(setup, held.tally, -2);
  if (least === Infinity) return;
  for (const { genome, tally } of others) {
    const miss = missOf(setup, tally, 2);
    if (miss < least) [least, state.genome, state.fit] = [miss, genome, undefined];
  }
}
