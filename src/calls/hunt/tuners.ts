// The searches between two hunts, against the cases that have been kept: that of `evolve`, which may go anywhere, and that
// of `patch`, which changes as little as it can.
import { withAmbient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { caseOfTrial, withCases } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { methodFor, setupOf } from '../../search/algorithms.ts';
import type { Step } from '../../search/hunt/hunt.ts';
import { evidenceFrom } from '../../search/patch/model/readings.ts';
import { patchSetupOf } from '../../search/patch/patch-setup.ts';
import type { PatchState } from '../../search/patch/patch-state.ts';
import { createRunner, type RunState } from '../../search/phases.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { Advice } from '../evolve/report.ts';
import { searchOf } from '../patch/drive.ts';
import { explainedEdits } from '../patch/edits.ts';
import { missedCauses } from '../patch/obstacles.ts';
import type { ExplainedEdit } from '../patch/report.ts';

/** What one search is given. */
export interface Turn<G> {
  index: number;
  /** How many more the budget allows. */
  later: number;
  seed: number;
  /** Absent in a first search with no genome to start from. */
  genome?: G;
  inputs: unknown[];
  trials: number;
  /** The fresh trials that each case is likely to get for the verdict. */
  confirm: number;
  /** Those that random cases get. */
  crowd: number;
}

/** The search between two hunts, over a state of plain data. */
export interface Tuner<G, S> {
  /** `before` is the state of the turn before. */
  open(turn: Turn<G>, before?: S): S;
  /** Undefined when the turn is over. */
  ask(state: S, turn: Turn<G>): Step<G> | undefined;
  tell(state: S, turn: Turn<G>, step: Step<G>, outcomes: Outcomes): void;
  /** Gives the genome that it has come to. */
  close(state: S, turn: Turn<G>): G;
}

/** What is fixed about a turn is worked out once, and again after a checkpoint. */
function forTurn<G, T>(make: (turn: Turn<G>) => T): (turn: Turn<G>) => T {
  let present: { index: number; made: T } | undefined;
  return (turn) => (present = present?.index === turn.index ? present : { index: turn.index, made: make(turn) }).made;
}

const hasPlainGoals = <G>({ aims }: ResolvedProblem<G>): boolean => aims.some(({ isHunted }) => !isHunted);

/** A first search, before any hunt, has so many random cases in place of the worst. */
const STAND_INS = 3;
/** Its methods play every case for every genome. */
const MOST_SEARCHED = 6;

export interface Searching<G> {
  run: RunState<G>;
  /** Once it is over. */
  methods?: string[];
}

export function searchTuner<G>(resolved: ResolvedProblem<G>, settings: Settings): Tuner<G, Searching<G>> {
  const { spec, caseKind } = resolved;
  const partsOf = forTurn(({ index, seed, genome, inputs, trials, confirm }: Turn<G>) => {
    const standIns = Array.from({ length: STAND_INS }, (_, i) => caseOfTrial(caseKind!, null, i));
    const kept = inputs.length > 0 ? inputs.slice(0, MOST_SEARCHED) : standIns;
    const listed = withCases(resolved, kept, hasPlainGoals(resolved) ? Math.ceil(kept.length / 2) : 0);
    const own = { ...spec, baseline: genome, start: index === 0 ? spec.start : undefined };
    const setup = setupOf({ ...listed, spec: own }, { ...settings, seed, budget: trials, confirm: 1 });
    if (!setup.deterministic) setup.plan.confirm = confirm;
    const method = methodFor(setup);
    return { setup, method, runner: createRunner(setup, method) };
  });
  return {
    open: (turn) => ({ run: partsOf(turn).runner.start() }),
    ask({ run }, turn) {
      const { runner, setup } = partsOf(turn);
      const batch = runner.ask(run);
      return run.final ? undefined : { resolved: setup, batch: batch! };
    },
    tell: ({ run }, turn, { batch }, outcomes) => partsOf(turn).runner.tell(run, batch, outcomes),
    close(state, turn) {
      state.methods = partsOf(turn).method.names(state.run.engine.method);
      return state.run.final!.genomes[0];
    },
  };
}

export interface Patching<G> {
  patch: PatchState<G>;
  /** What each of its responses is about, so that the next turn can take over their readings. */
  subjects: string[];
  /** Once it is over: its edits, and what keeps the goals out of their bands, if anything seems to. */
  edits?: ExplainedEdit[];
  causes?: Advice[];
}

/** Each turn patches the genome that `baselineFor` gives. With a `cautionOf` below 1, it aims nearer to the bands' edges. */
export function patchTuner<G>(
  resolved: ResolvedProblem<G>,
  baselineFor: (turn: Turn<G>) => G,
  cautionOf: (turn: Turn<G>) => number = () => 1,
): Tuner<G, Patching<G>> {
  const partsOf = forTurn((turn: Turn<G>) => {
    const [{ seed, inputs, trials }, caution] = [turn, cautionOf(turn)];
    const listed = withCases(resolved, inputs, Number(hasPlainGoals(resolved)));
    // A hunted goal has a band for each case, and those together must not outvote a plain goal.
    const aims = listed.aims.map((aim) => {
      const share = listed.cases[aim.case!] === null ? Math.max(1, inputs.length / 2) : 1;
      return { ...aim, weight: caution * share * aim.weight };
    });
    const setup = patchSetupOf({ ...listed, aims, spec: { ...resolved.spec, baseline: baselineFor(turn) } }, { seed });
    const size = listed.cases.length;
    // A case that no hunt has found may lie a little further out than these, so it counts on a shorter confirmation.
    const confirm = listed.deterministic ? 0 : Math.ceil((size * turn.confirm) / (1 + 3 * caution));
    const baseline = size * (listed.deterministic ? 1 : Math.ceil(trials / 12 / size));
    setup.plan = { budget: trials + confirm, baseline, search: trials - baseline, confirm, crowd: turn.crowd };
    return { setup, search: searchOf(setup) };
  });
  return {
    open(turn, before) {
      const { setup, search } = partsOf(turn);
      const subjects = setup.responses.map(
        ({ where }) => `${where.column} ${where.of} ${setup.caseNames[where.case!]}`,
      );
      const patch = search.start();
      if (before && !setup.deterministic)
        patch.evidence = evidenceFrom(
          setup,
          before.patch.evidence,
          subjects.map((subject) => before.subjects.indexOf(subject)),
        );
      return { patch, subjects };
    },
    ask({ patch }, turn) {
      const { setup, search } = partsOf(turn);
      const batch = search.ask(patch);
      return batch && patch.phase !== 'confirming' ? { resolved: setup, batch } : undefined;
    },
    tell: ({ patch }, turn, { batch }, outcomes) => partsOf(turn).search.tell(patch, batch, outcomes),
    close: (state, turn) =>
      withAmbient(createRng('advice'), () => {
        const { setup, search } = partsOf(turn);
        const draft = search.draftOf(state.patch);
        Object.assign(state, { edits: explainedEdits(setup, state.patch, draft), causes: missedCauses(setup, draft) });
        return state.patch.genome;
      }),
  };
}
