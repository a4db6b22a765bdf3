// `explore` where a goal needs a hunt. It takes turns as hunt/exchange.ts does: it fills the bank against the worst
// cases that are known, hunts for each new member, and keeps those whose hunt is 'met'. The others' cases join the next
// turn.

import { withAmbient } from '../../numeric/ambient.ts';
import { subkey } from '../../numeric/keys.ts';
import { createRng } from '../../numeric/rng.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { tallyOfCase, type Tally } from '../../trials/tally.ts';
import { randomGenome } from '../first-generation.ts';
import { findingsOf, type HuntFindings } from '../hunt/findings.ts';
import { keptAfter, type Kept } from '../hunt/kept.ts';
import { huntPlanOf, SMALLEST_HUNT, type HuntPlan } from '../hunt/plan.ts';
import { huntProcedure } from '../hunt/procedure.ts';
import { keyOf } from '../setup.ts';
import { exploreProcedure } from './procedure.ts';
import { withFoundCases, type ExploreSetup } from './setup.ts';
import type { ExploreState } from './state.ts';

const TURNS = 3;
/** The share of the budget that hunts may take, and how many hunts each place is likely to need. */
const HUNTS = { share: 0.5, each: 2 };
/** Every design plays every case that is kept. */
const MOST_CASES = 4;

export const huntPlanFor = <G>(setup: ExploreSetup<G>): HuntPlan =>
  huntPlanOf('explore', setup, setup.budget, HUNTS.share / (1 + HUNTS.each * setup.niches * setup.each));

/** Leaves the bank in `state.members`, and gives the members' hunts. `known` are cases from earlier calls. */
export function* exploreWithHunts<G>(
  setup: ExploreSetup<G>,
  state: ExploreState<G>,
  known: Kept[],
): Procedure<HuntFindings<G>[]> {
  const [{ judged, settings, budget, niches, each }, { ledger, members }, plan] = [setup, state, huntPlanFor(setup)];
  const passed: HuntFindings<G>[] = [];
  let [kept, hunts] = [known, 0];
  function* hunt(genome: G, random?: Tally): Procedure<HuntFindings<G>> {
    const key = subkey(keyOf(setup, 'explore hunts'), hunts);
    const hunted = yield* huntProcedure(judged, ledger, {
      genome,
      key,
      plan,
      known: kept.map(({ input }) => input),
      settings,
    });
    kept = keptAfter(hunted, kept, hunts++);
    return findingsOf(judged, ledger.metrics, { ...hunted, random: random ?? hunted.random });
  }

  const rng = createRng(keyOf(setup, 'explore first hunt'));
  yield* hunt(state.given[0] ?? withAmbient(rng, () => randomGenome(setup, rng, [])));
  for (let turn = 0; turn < TURNS && members.length < niches * each; turn++) {
    const [before, left] = [members.length, budget - ledger.spent - (niches * each - members.length) * plan.size];
    if (left < SMALLEST_HUNT) break;
    const inputs = kept.slice(0, MOST_CASES).map(({ input }) => input);
    const listed = withFoundCases(setup, inputs, ledger.spent + Math.floor(left / (TURNS - turn)));
    // The pool's tallies are of other cases.
    Object.assign(state, {
      pool: [],
      parents: new Map(),
      seen: new Set(),
      criteria: undefined,
      relaxation: 0,
      spentAtLastProgress: ledger.spent,
      isImproving: listed.objectives.length > 0,
    });
    yield* exploreProcedure(listed, state);
    for (const { niche, candidate, tally } of members.splice(before)) {
      const random = tallyOfCase(tally, 0, listed.cases.length);
      const found = yield* hunt(candidate.genome, random);
      if (found.candidate.verdict !== 'met') continue;
      members.push({ niche, candidate: found.candidate, tally: random });
      passed.push(found);
    }
  }
  Object.assign(state, { pool: [], criteria: undefined });
  return passed;
}
