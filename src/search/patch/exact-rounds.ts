// A patch's rounds without noise. One play tells all about a design, so the best that was played is the answer, and
// the model only says what to play next.
import { sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { editsIn, type Design } from './editables/editables.ts';
import { keyOfDesign } from './model/readings.ts';
import { everywhere, probeOf, probesWanted, takenBack, type Play } from './playing.ts';
import type { PatchSetup } from './setup.ts';
import { leftOf, missOf, type Modelling, type PatchState } from './state.ts';

const MOST_ROUNDS = 120;
/** So many rounds follow the model before it starts again from the best design. */
const SPELL = 5;
/** Of the search, for taking edits back at the end. */
const PRUNING_SHARE = 0.2;

/** The nearer to its bands, then the fewer its edits, and then the smaller. */
export function isBetter<G>(setup: PatchSetup<G>, a: Tried<G>, b: Tried<G>): boolean {
  const [mine, theirs] = [a, b].map(({ genome, tally }) => {
    const design = setup.editables.designOf(genome);
    return [missOf(setup, tally), editsIn(design).length, sum(design.map(({ cost }) => cost))];
  });
  const at = mine.findIndex((figure, i) => figure !== theirs[i]);
  return at >= 0 && mine[at] < theirs[at];
}

/** Those that are new, as far as so many trials go. */
function unplayed<G>(
  setup: PatchSetup<G>,
  { played }: PatchState<G>,
  designs: readonly (Design | undefined)[],
  trials: number,
): Play[] {
  const fresh = new Map(designs.flatMap((design) => (design ? [[keyOfDesign(design), design] as const] : [])));
  for (const key of played) fresh.delete(key);
  return [...fresh.values()]
    .slice(0, Math.max(0, Math.floor(trials / setup.cases.length)))
    .map((design) => everywhere(setup, design, 1));
}

const takeBacks = <G>(setup: PatchSetup<G>, design: Design): (Design | undefined)[] =>
  editsIn(design).map((at) => takenBack(setup, design, at));

export function exactProbes<G>(setup: PatchSetup<G>, state: PatchState<G>, rng: Rng): Play[] {
  const probes = Array.from({ length: probesWanted(setup) }, () => probeOf(setup, setup.editables.shipped, 1, rng));
  return unplayed(setup, state, probes, setup.plan.search / 3);
}

/** Once the bands are met, each spell tries to do without another edit. False when none is left to try. */
function startSpell<G>(setup: PatchSetup<G>, state: PatchState<G>): boolean {
  const { genome, tally } = state.best!;
  const design = setup.editables.designOf(genome);
  state.genome = genome;
  if (missOf(setup, tally) > 0 || state.rounds === 0) return true;
  const next = editsIn(design).find((at) => !state.barred.includes(at) && takenBack(setup, design, at));
  if (next === undefined) return false;
  state.barred.push(next);
  state.genome = setup.editables.genomeOf(takenBack(setup, design, next)!);
  return true;
}

/** Undefined when the rounds are over. */
export function exactRound<G>(
  setup: PatchSetup<G>,
  model: Modelling<G>,
  state: PatchState<G>,
  rng: Rng,
): Play[] | undefined {
  const { cases, plan } = setup;
  const [spare, step] = [leftOf(setup, state) - PRUNING_SHARE * plan.search, state.rounds % SPELL];
  if (state.rounds >= MOST_ROUNDS || spare < cases.length || (step === 0 && !startSpell(setup, state)))
    return undefined;
  const { draft, isStuck } = model.choose(state, 0, rng);
  const design = draft.design();
  const probes = Array.from({ length: probesWanted(setup) / 2 }, (_, i) =>
    probeOf(setup, design, isStuck && i % 2 ? state.reach : 1 / (1 + step), rng),
  );
  const trials = Math.max(cases.length, spare / Math.max(4, 3 * SPELL - state.rounds));
  return unplayed(setup, state, [design, ...takeBacks(setup, design), ...probes], trials);
}

/** The best design without each of its edits. Undefined once all of those have been played. */
export function pruning<G>(setup: PatchSetup<G>, state: PatchState<G>): Play[] | undefined {
  state.genome = state.best!.genome;
  const plays = unplayed(setup, state, takeBacks(setup, setup.editables.designOf(state.genome)), leftOf(setup, state));
  return plays.length > 0 ? plays : undefined;
}
