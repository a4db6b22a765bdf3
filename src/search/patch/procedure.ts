// The procedure of `patch`. It measures the baseline, probes around it, and then searches in rounds with the model, for
// the design whose edits and risks cost least. Under noise it ends by confirming that on fresh trials; without noise,
// by taking back each edit of the best design that it played. A hunt's tuning runs it without the confirmation.

import { candidateOf } from '../../estimates/candidate.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { subkey } from '../../numeric/keys.ts';
import { clamp, sum } from '../../numeric/math.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import { isBand } from '../../problem/aims.ts';
import { batchOfShares } from '../../trials/batch.ts';
import { requireSameMetrics } from '../../trials/same-game.ts';
import { openLedger, requireMetrics, type Ledger } from '../../trials/ledger.ts';
import { noteTried, type Tried } from '../../trials/past-trials.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { isUnsound, type Tally } from '../../trials/tally.ts';
import { confirm } from '../confirm.ts';
import { tooManyFailures } from '../failures.ts';
import { roomFor, type GameModel } from '../model/game-model.ts';
import { modelOf } from '../model/model.ts';
import { fewestTrials, PICKS, roundsOf, trialsOfRound, type Round } from '../model/rounds.ts';
import { widthsOutside } from '../score.ts';
import { keyOf } from '../setup.ts';
import { editsIn } from './editables/editables.ts';
import { ANYWHERE, genomeIfAllowed, probeOf, withOneEditLess } from './moves.ts';
import { needsOf, risksOf, trialsByCase } from './risks.ts';
import type { PatchSetup } from './setup.ts';
import { costOfEdits, patchStrategy } from './strategy.ts';

export interface PatchState<G> {
  /** For the live view. */
  doing: string;
  ledger: Ledger;
  model: GameModel<G>;
  /** Batches so far. */
  steps: number;
  /** The design in hand. */
  genome: G;
  /** The baseline's fresh trials. */
  shipped?: Tally;
  /** Without noise: every genome that was played, by its JSON. */
  played: Map<string, Tally>;
  /** Under noise, once the rounds are over: the trials of the confirmation, by case. */
  confirmation?: number[];
  /** For later calls. */
  tried: Tried<G>[];
}

/** Of the search, for its first probes. */
const PROBE_SHARE = 0.16;
/** The stats that a probe moves, of those that one case depends on. */
const PROBED = { share: 0.7, most: 8 };
/** Without noise: the most rounds, and those without a better design after which a patch that is met ends. */
const EXACT_ROUNDS = { most: 60, patience: 12 };

export function openPatch<G>(setup: PatchSetup<G>): PatchState<G> {
  const model = modelOf({ ...setup, aims: setup.aims.filter(isBand) }, setup.earlier);
  const start = { steps: 0, played: new Map(), tried: [] };
  return { doing: 'measuring the baseline', ledger: openLedger(setup), model, genome: setup.baseline, ...start };
}

/** Gives the trials by which `state.genome` is judged. */
export function* patchProcedure<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure<Tally> {
  yield* findEdits(setup, state);
  const { genome, confirmation: trials } = state;
  if (!trials) return state.played.get(JSON.stringify(genome)) ?? state.shipped!;
  state.doing = 'confirming';
  const fresh = { key: keyOf(setup, 'patch confirm'), generation: 0, genomes: [genome], trials };
  const [tally] = yield* confirm(setup, state.ledger, fresh, setup.settings);
  // The edits are fixed by now. These trials only sharpen what is said of them.
  state.model.add([{ genome, tally }]);
  noteTried(setup, state.tried, [{ genome, tally }]);
  return tally;
}

/** The trials that the search may still spend. */
const leftOf = <G>({ plan }: PatchSetup<G>, { ledger }: PatchState<G>): number =>
  plan.budget - plan.confirm - ledger.spent;

/** Leaves the patched design in `state.genome`. */
export function* findEdits<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure {
  if (yield* isBaselineMet(setup, state)) return;
  state.doing = 'learning what each trait does';
  const probes = yield* probe(setup, state);
  requireMetrics(state.ledger, true);
  state.doing = 'trying edits';
  const nextRound = roundsOf(setup, state.model, patchStrategy(setup));
  const roundAfter = (latest: readonly G[]): Round<G> => choose(setup, state, (rng) => nextRound(latest, rng));
  yield* (setup.deterministic ? exactRounds : noisyRounds)(setup, state, roundAfter, probes);
}

/**
 * A baseline that seems to be met gets a second look. Its figures come from the last alone, which no luck has chosen.
 */
function* isBaselineMet<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure<boolean> {
  const { baseline, plan, cases, deterministic, earlier } = setup;
  function* look(trials: number): Procedure<Tally> {
    const tried = yield* step(
      setup,
      state,
      [baseline],
      cases.map(() => Math.floor(trials / cases.length)),
    );
    if (isUnsound(setup, tried[0].tally)) throw tooManyFailures(state.ledger, deterministic);
    if (earlier) requireSameMetrics(earlier, state.ledger, tried);
    return tried[0].tally;
  }

  state.shipped = yield* look(plan.baseline);
  if (!deterministic) {
    if (widthsOutside(setup, state.shipped, 1) !== 0) return false;
    state.doing = 'confirming the baseline';
    state.shipped = yield* look(Math.min(plan.confirm, plan.search / 2));
  }
  // A verdict needs no metagame.
  const aims = setup.aims.map((aim) => ({ ...aim, unit: undefined, against: undefined }));
  return (
    candidateOf({ ...setup, roster: undefined, aims }, state.ledger.metrics, baseline, state.shipped).verdict === 'met'
  );
}

/** Modest moves of many traits show the slopes. Far moves of one show what a single edit can do, unless in a roster. */
function* probe<G>(setup: PatchSetup<G>, state: PatchState<G>): Procedure<G[]> {
  const { editables, roster, cases, aims, baseline, deterministic } = setup;
  const traits = editables.all.length;
  const each = ((deterministic ? 2 : 1) * PROBE_SHARE * leftOf(setup, state)) / cases.length;
  const wanted = roster ? PICKS.first : clamp(4 * traits, PICKS.first, roomFor(aims) / 2);
  const count = Math.floor(Math.min(wanted, each / fewestTrials(setup)));
  const changes = roster
    ? PROBED.share * traits
    : Math.max(1, Math.min(PROBED.share * traits, Math.max(PROBED.most, traits / 4)));
  const genomes = choose(setup, state, (rng) =>
    Array.from({ length: count }, (_, i) =>
      probeOf(
        setup,
        baseline,
        i % 2 && !roster ? { changes: 1, reach: ANYWHERE } : { changes, reach: roster ? 1 : 2 },
        rng,
      ),
    ),
  );
  yield* step(
    setup,
    state,
    genomes,
    cases.map(() => (deterministic ? 1 : Math.floor(each / count))),
  );
  return genomes;
}

type RoundAfter<G> = (latest: readonly G[]) => Round<G>;

function* noisyRounds<G>(
  setup: PatchSetup<G>,
  state: PatchState<G>,
  roundAfter: RoundAfter<G>,
  probes: G[],
): Procedure {
  const { cases, plan } = setup;
  const [{ rounds }, fewest] = [plan, fewestTrials(setup)];
  for (let at = 0, latest = probes; ; at++) {
    const { fit, bands, champions, picks, rng } = roundAfter(latest);
    const [{ champion }] = champions;
    state.genome = champion.genome;
    const needs = needsOf(setup, fit.responses, risksOf(setup, fit.responses, bands), champion.posteriors);
    const each = Math.floor(
      Math.max(
        Math.min(PICKS.later * fewest * cases.length, leftOf(setup, state)),
        trialsOfRound(at, rounds, leftOf(setup, state)),
      ) / cases.length,
    );
    if (at === rounds || each < fewest) return void (state.confirmation = trialsByCase(setup, needs, plan.confirm));
    const count = Math.min(PICKS.later, Math.floor(each / fewest));
    const { genomes, trials } = withAmbient(rng, () => picks(count, Math.floor(each / count), at / rounds));
    yield* step(setup, state, (latest = genomes), trialsByCase(setup, needs, trials * cases.length, fewest));
  }
}

/**
 * One play tells all about a design, so the best that was played is the answer, and the model only says what to play.
 */
function* exactRounds<G>(
  setup: PatchSetup<G>,
  state: PatchState<G>,
  roundAfter: RoundAfter<G>,
  probes: G[],
): Procedure {
  const { editables, cases } = setup;
  const once = cases.map(() => 1);
  const takeBacks = (): G[] => withOneEditLess(setup, state.genome);
  /** It leaves the trials to take each edit back once more. */
  function smallerEdits(): G[] {
    const design = editables.designOf(state.genome);
    const cheaper = editsIn(design).flatMap((at) =>
      (editables.all[at].smaller?.(design[at]) ?? [])
        .filter(({ cost }) => cost < design[at].cost)
        .map((option) => genomeIfAllowed(setup, design.with(at, option)))
        .filter((one) => one !== undefined),
    );
    return cheaper.slice(0, Math.max(0, Math.floor(leftOf(setup, state) / cases.length) - editsIn(design).length));
  }

  for (let at = 0, since = 0, latest = probes; at < EXACT_ROUNDS.most && since < EXACT_ROUNDS.patience; at++) {
    const [before, { champions, picks, rng }] = [state.genome, roundAfter(latest)];
    const { genomes } = withAmbient(rng, () => picks(PICKS.later, 1, at / EXACT_ROUNDS.most));
    latest = [...takeBacks(), champions[0].champion.genome, ...genomes];
    yield* step(setup, state, latest, once);
    const isMet = widthsOutside(setup, state.played.get(JSON.stringify(state.genome))!) === 0;
    since = isMet && state.genome === before ? since + 1 : 0;
    // What is left goes to taking edits back.
    if (leftOf(setup, state) < (1 + takeBacks().length) * cases.length) break;
  }
  state.doing = 'taking edits back';
  for (let played = 1; played > 0;) {
    played = (yield* step(setup, state, takeBacks(), once)).length;
    played ||= (yield* step(setup, state, smallerEdits(), once)).length;
  }
}

const choose = <G, T>(setup: PatchSetup<G>, { steps }: PatchState<G>, work: (rng: Rng) => T): T => {
  const rng = createRng(subkey(keyOf(setup, 'patch choices'), steps));
  return withAmbient(rng, () => work(rng));
};

/** Plays each genome for so many `trials` by case. Without noise, it plays only new ones, as far as the budget goes. */
function* step<G>(
  setup: PatchSetup<G>,
  state: PatchState<G>,
  wanted: readonly G[],
  trials: readonly number[],
): Procedure<Tried<G>[]> {
  const { deterministic, settings } = setup;
  const fresh = [...new Map(wanted.map((genome) => [JSON.stringify(genome), genome]))].filter(
    ([key]) => !state.played.has(key),
  );
  const genomes = deterministic
    ? fresh.slice(0, Math.floor(leftOf(setup, state) / sum(trials))).map(([, genome]) => genome)
    : wanted;
  const key = subkey(keyOf(setup, 'patch search'), state.steps++);
  if (genomes.length === 0) return [];
  const shares = genomes.flatMap((_, unit) => trials.map((count, at) => ({ unit, case: at, trials: count })));
  const tried = yield* play(setup, state.ledger, batchOfShares({ key, generation: 0, genomes }, shares), settings);
  requireMetrics(state.ledger, false);
  state.model.add(tried);
  noteTried(setup, state.tried, tried);
  // The nearer to its bands, and then the fewer and smaller its edits.
  const figuresOf = (genome: G): number[] => {
    const design = setup.editables.designOf(genome);
    return [
      widthsOutside(setup, state.played.get(JSON.stringify(genome))!),
      editsIn(design).length,
      costOfEdits(design),
    ];
  };
  for (const { genome, tally } of deterministic ? tried : []) {
    state.played.set(JSON.stringify(genome), tally);
    const [mine, theirs] = [figuresOf(genome), figuresOf(state.genome)];
    const at = mine.findIndex((figure, i) => figure !== theirs[i]);
    if (mine[at] < theirs[at]) state.genome = genome;
  }
  return tried;
}
