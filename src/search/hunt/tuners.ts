// The searches between two hunts, against the cases that have been kept: that of `evolve`, which may go anywhere, and
// that of `patch`, which changes as little as it can. exchange.ts runs them.
import { sum } from '../../numeric/math.ts';
import type { Aim } from '../../problem/aims.ts';
import { caseOfTrial, withCases } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { setsTheGa } from '../../problem/settings.ts';
import type { Tried } from '../../trials/past-trials.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { momentsOf, trialsIn } from '../../trials/tally.ts';
import { setupOf } from '../algorithms.ts';
import { findFinalists, openRun, type EvolveRun } from '../evolve/procedure.ts';
import type { Obstacle } from '../model/obstacles.ts';
import { findingsOf, type TakeBack } from '../patch/findings.ts';
import { findEdits, openPatch, type PatchState } from '../patch/procedure.ts';
import { patchSetupOf, type PatchSetup } from '../patch/setup.ts';
import { hasObjectives } from '../score.ts';
import type { ExchangeSetup, Tuner, TuningRound } from './exchange.ts';

/** A first search, before any hunt, has so many random cases in place of the worst. */
const STAND_INS = 3;
/** Its methods play every case for every genome. */
const MOST_SEARCHED = 6;

/** A round that was a patch, once it is over. */
export interface Patched<G> {
  setup: PatchSetup<G>;
  state: PatchState<G>;
  /** What keeps the goals out of their bands, if anything seems to. */
  obstacles: Obstacle[];
  takeBacks: TakeBack[];
}

/** A call's tuner, and what it has done so far. */
export interface Tuning<G> {
  tuner: Tuner<G>;
  /** Set where the latest round was a patch. */
  patched?: Patched<G>;
  /** The latest patch that met an obstacle. */
  stuck?: Patched<G>;
}

/** With the methods that it has used, for the record. */
type EvolveTuning<G> = Tuning<G> & { methods: Set<string> };

/** A round that falls short is followed by others, so the first two risk that for the sake of a smaller patch. */
const cautionOf = ({ index, later }: TuningRound<unknown>): number => (later < 2 ? 1 : ([0.1, 0.3][index] ?? 1));

/** Each round patches the baseline anew. */
export function patchTuning<G>(setup: ExchangeSetup<G>, baseline: G): Tuning<G> {
  const tuning: Tuning<G> = {
    *tuner(round) {
      tuning.patched = yield* patchRound(setup, { ...round, genome: baseline }, tuning.patched, {
        caution: cautionOf(round),
      });
      if (tuning.patched.obstacles.length > 0) tuning.stuck = tuning.patched;
      return [tuning.patched.state.genome];
    },
  };
  return tuning;
}

/** How many of the first rounds go to a search that may go anywhere, even with a genome in hand. */
export function searchingRounds<G>({ resolved: { aims, spec }, settings, plan }: ExchangeSetup<G>): number {
  if (plan.finalists > 1) return plan.rounds;
  if (hasObjectives(aims)) return Math.ceil(plan.rounds / 2);
  return Number(Boolean((settings.algorithm ?? 'auto') !== 'auto' || setsTheGa(settings) || spec.breed || spec.start));
}

/** A patch takes a target for a band, and would stop at its edge. */
function nearTarget(aim: Aim): Aim {
  const quarter = aim.kind === 'target' && !aim.isHunted ? (aim.high - aim.low) / 4 : 0;
  return { ...aim, low: aim.low + quarter, high: aim.high - quarter };
}

/**
 * A search that may go anywhere would undo what the hunts have shown to be safe. So it takes only the first rounds, and
 * any after a patch that was stuck. The others patch the genome in hand.
 */
export function evolveTuning<G>(setup: ExchangeSetup<G>): EvolveTuning<G> {
  const { resolved, plan } = setup;
  const near = { ...setup, resolved: { ...resolved, aims: resolved.aims.map(nearTarget) } };
  const tuning: EvolveTuning<G> = {
    methods: new Set(),
    *tuner(round) {
      const { patched, methods } = tuning;
      const isStuck = patched && patched.obstacles.length > 0 && round.index < plan.rounds - 2;
      if (round.genome === undefined || round.index < searchingRounds(setup) || isStuck) {
        const { method, state } = yield* searchRound(setup, round);
        for (const name of method.names(state.engine.method)) methods.add(name);
        tuning.patched = undefined;
        return state.final!.genomes.slice(0, state.final!.finalists);
      }
      tuning.patched = yield* patchRound(near, round, patched, { keepsWeakEdits: true });
      methods.add('patch');
      if (tuning.patched.obstacles.length > 0) tuning.stuck = tuning.patched;
      return [tuning.patched.state.genome];
    },
  };
  return tuning;
}

const hasPlainGoals = <G>({ aims }: ResolvedProblem<G>): boolean => aims.some(({ isHunted }) => !isHunted);

function* searchRound<G>(
  { resolved, settings, plan }: ExchangeSetup<G>,
  { index, seed, genome, inputs, trials, confirm }: TuningRound<G>,
): Procedure<EvolveRun<G>> {
  const { spec, caseKind } = resolved;
  const standIns = Array.from({ length: STAND_INS }, (_, i) => caseOfTrial(caseKind!, null, i));
  const kept = inputs.length > 0 ? inputs.slice(0, MOST_SEARCHED) : standIns;
  const listed = withCases(resolved, kept, hasPlainGoals(resolved) ? Math.ceil(kept.length / 2) : 0);
  const own = { ...spec, baseline: genome, start: index === 0 ? spec.start : undefined };
  const setup = setupOf({ ...listed, spec: own }, { ...settings, seed, budget: trials, confirm: 1 });
  setup.plan.finalists = Math.min(setup.plan.finalists, plan.finalists);
  if (!setup.deterministic) setup.plan.confirm = confirm;
  const run = openRun(setup);
  yield* findFinalists(run);
  return run;
}

/** The trials of an earlier round, as far as they are of this round's cases. */
function carriedOver<G>({ setup, state }: Patched<G>, { caseNames }: PatchSetup<G>): Tried<G>[] {
  const places = caseNames.map((name) => setup.caseNames.indexOf(name));
  return state.model.points.map(({ genome, tally }) => {
    const played = places.map((at) => (at < 0 ? 0 : trialsIn(tally, { column: 0, case: at }, setup.cases.length)));
    const cells = tally.cells.map((_, column) =>
      places.map((at) => (at < 0 ? null : momentsOf(tally, { column, case: at }))),
    );
    return { genome, tally: { trials: sum(played), failed: Math.min(tally.failed, sum(played)), played, cells } };
  });
}

/** Patches the round's genome. With a `caution` below 1, it aims nearer to the bands' edges. */
function* patchRound<G>(
  { resolved, settings: { onError, timeout } }: ExchangeSetup<G>,
  round: TuningRound<G>,
  before: Patched<G> | undefined,
  { caution = 1, keepsWeakEdits = false },
): Procedure<Patched<G>> {
  const { seed, genome, inputs, trials, random } = round;
  const listed = withCases(resolved, inputs, Number(hasPlainGoals(resolved)));
  // A hunted goal has a band for each case, and those together must not outvote a plain goal.
  const aims = listed.aims.map((aim) => {
    const share = listed.cases[aim.case!] === null ? Math.max(1, inputs.length / 2) : 1;
    return { ...aim, weight: caution * share * aim.weight };
  });
  const setup = patchSetupOf(
    { ...listed, aims, spec: { ...resolved.spec, baseline: genome } },
    { seed, onError, timeout },
  );
  const size = listed.cases.length;
  // A case that no hunt has found may lie a little further out than these, so it counts on a shorter confirmation.
  const confirm = listed.deterministic ? 0 : Math.ceil((size * round.confirm) / (1 + 3 * caution));
  const baseline = size * (listed.deterministic ? 1 : Math.ceil(trials / 12 / size));
  // Other rounds come before or after it.
  const rounds = Math.ceil(setup.plan.rounds / 2);
  setup.plan = { budget: trials + confirm, baseline, search: trials - baseline, rounds, confirm, random };
  setup.keepsWeakEdits = keepsWeakEdits;

  const state = openPatch(setup);
  if (before) state.model.add(carriedOver(before, setup));
  yield* findEdits(setup, state);
  const { takeBacks, obstacles } = findingsOf(setup, state);
  return { setup, state, takeBacks, obstacles: obstacles() };
}
