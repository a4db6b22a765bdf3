// The state of an `explore`, and what each of its rounds works with. Each niche of the bank has `each` places. A design
// is a genome that has been tried; it waits in the pool, and becomes a member by winning a place.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { subkey } from '../../numeric/keys.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import type { Ledger } from '../../trials/ledger.ts';
import type { Tally } from '../../trials/tally.ts';
import { keyOf } from '../setup.ts';
import { criteriaOf, type Criteria } from './criteria.ts';
import type { ExploreSetup } from './setup.ts';
import { varietyCheckOf, type VarietyCheck, type VarietyLimits } from './variety.ts';

export interface Design<G> {
  genome: G;
  /** Its trials before any confirmation; after one, all of them. */
  tally: Tally;
  /** How often it has been a parent. */
  uses: number;
  /**
   * While it is confirmed: the niche that it seems to belong to, the size that was fixed, and the fresh trials so far.
   */
  fresh?: { niche: number; size: number; tally: Tally };
  /** It has had its one confirmation. */
  isDone?: true;
  /** Without noise: its tally comes from `after`, so it must be played before it may join. */
  isEarlier?: boolean;
}

export interface ExploreState<G> {
  /** The baseline and `start`. */
  given: G[];
  ledger: Ledger;
  rounds: number;
  limits: VarietyLimits;
  /** The designs that may yet fill a place, or be parents of one that does. */
  pool: Design<G>[];
  /** By niche: the designs that last came nearest. */
  parents: Map<number, Design<G>[]>;
  /** Keys of every design so far. */
  seen: Set<number>;
  members: { niche: number; candidate: AnyCandidate<G>; tally: Tally }[];
  /** How many times the rules of variety, which keep members unlike each other, have been relaxed. */
  relaxation: number;
  /** The trials that had been spent when a confirmation last began, or the rules were last relaxed. */
  spentAtLastProgress: number;
  /** With an objective, nothing is confirmed until the search for the best is over. */
  isImproving: boolean;
  /** The criteria remember their ratings. They are made anew if a metric of true and false turns out to be a number. */
  criteria?: { numeric: string; own: Criteria };
}

export interface Round<G> {
  setup: ExploreSetup<G>;
  state: ExploreState<G>;
  criteria: Criteria;
  /** Says whether a genome differs enough from the members, and from the designs that are being confirmed. */
  variety: VarietyCheck<G>;
  /** For each niche, its places that no member holds and no confirmation is for. */
  open: number[];
  rng: Rng;
}

/** So many trials for a design, in each case. */
export type Play<G> = [design: Design<G>, trials: number];

export function presentRound<G>(setup: ExploreSetup<G>, state: ExploreState<G>): Round<G> {
  const { metrics } = state.ledger;
  const numeric = metrics.map((metric) => metric.numeric).join();
  if (state.criteria?.numeric !== numeric) state.criteria = { numeric, own: criteriaOf(setup, metrics) };
  const variety = varietyCheckOf(setup, state.limits, state.relaxation);
  const open = new Array<number>(setup.niches).fill(setup.each);
  const members = state.members.map(({ niche, candidate: { genome } }) => ({ genome, niche }));
  const confirming = state.pool.flatMap(({ genome, fresh }) => (fresh ? { genome, niche: fresh.niche } : []));
  for (const placed of [...members, ...confirming]) {
    variety.add(placed);
    open[placed.niche] = Math.max(0, open[placed.niche] - 1);
  }
  const rng = createRng(subkey(keyOf(setup, 'explore choices'), state.rounds));
  return { setup, state, criteria: state.criteria.own, variety, open, rng };
}
