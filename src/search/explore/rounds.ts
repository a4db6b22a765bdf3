// One round of an `explore`. Designs that look right are confirmed, once, on fresh trials whose number is fixed before
// the first. Those that may belong to a niche with an open place get more trials, and new ones are bred where those are
// too few. Every trial serves whichever niche its design falls in.
//
// Source: adaptive sampling for MAP-Elites under noise (Justesen and others 2019; Flageat and Cully 2023).
import { candidateOf } from '../../estimates/candidate.ts';
import { clamp, sum } from '../../numeric/math.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import { joinTallies, NO_TRIALS, valueOf, type Tally } from '../../trials/tally.ts';
import type { Candidacy } from './criteria.ts';
import { offspringFor, parentsFor } from './offspring.ts';
import { binOf, nicheOf, type ExploreSetup } from './setup.ts';
import type { Design, Play, Round } from './state.ts';
import { varietyCheckOf } from './variety.ts';

/**
 * A design of the pool, with how it stands for one niche: the trials that would `confirm` it, and its `chance` of
 * passing those. It `isReady` once it seems to lie inside, and has had trials enough for a confirmation to be worth
 * playing.
 */
type NicheCandidate<G> = Candidacy & { design: Design<G> };

const CONFIRM_SLICES = 4;
/** Niches that get new designs in one round. */
const TARGETS = { fewest: 8, share: 0.08 };
const POOL = 400;
/** A second look goes to a design with up to so many times the usual chi-square. */
const SECOND_LOOK = 4;

/** A design's trials double up to so many, and from there grow by half. */
const DOUBLING_TRIALS = 64;
/**
 * In standard errors of the objective: a design is played on while its upper bound passes the last leader's lower one.
 */
const BOUNDS = { upper: 1.3, lower: -0.5 };
/** New designs take about this many rounds to spend the whole budget, within limits on their number in one. */
const OFFSPRING = { rounds: 300, fewest: 8, most: 256, forEachPlace: 8 };

/** The plays of a round, as they are chosen. */
interface RoundPlan<G> {
  plays: Map<Design<G>, number>;
  /** What is left of the budget. Nothing is planned beyond it, which is how the budget ends an `explore`. */
  left: number;
}

/**
 * Chooses a round's plays. On the way it begins confirmations, which without noise are over at once, and prunes the
 * pool. Empty where the budget or the present rules of variety leave nothing to play.
 */
export function planRound<G>(round: Round<G>): Play<G>[] {
  const { open } = round;
  const candidates = candidatesByNiche(round);
  const left = beginConfirmations(round, candidates);
  // No design is worth screening unless it could still be confirmed.
  const sizes = candidates.flatMap((own, niche) => (open[niche] > 0 ? own.map(({ confirm }) => confirm) : []));
  const plan = { plays: confirmingPlays(round), left: left - sizes.reduce((a, b) => Math.min(a, b), sizes[0] ?? 0) };

  const screens = candidates.map((own, niche) =>
    open[niche] > 0 ? screened(round, own, niche) : { designs: [], lack: 0 },
  );
  for (const design of inTurns(screens.map(({ designs }) => designs))) playAgain(round, plan, design);
  playOffspring(round, plan, screens);
  prune(round, [...plan.plays.keys()], candidates);
  return [...plan.plays];
}

/** The trials that a new design gets in each case. A spread or a percentile says little with fewer than 16 values. */
export const firstTrials = <G>({ deterministic, aims, cases }: ExploreSetup<G>): number =>
  deterministic ? 1 : Math.ceil((aims.every(({ of }) => of === 'mean') ? 4 : 16) / cases.length);

/** For each niche, the designs that may belong to it and have had no confirmation. */
export function candidatesByNiche<G>({ setup, state, criteria }: Round<G>): NicheCandidate<G>[][] {
  const candidates = Array.from({ length: setup.niches }, (): NicheCandidate<G>[] => []);
  for (const design of state.pool) {
    if (design.isDone || design.fresh) continue;
    for (const candidacy of criteria.candidaciesOf(design.tally))
      candidates[candidacy.niche].push({ ...candidacy, design });
  }
  return candidates;
}

/** Its chance of being confirmed; or with an objective, the value of that plus so many standard `errors`. */
function ratingOf<G>({ setup, criteria }: Round<G>, { design, chance }: NicheCandidate<G>, errors: number): number {
  if (setup.objectives.length === 0) return chance;
  const { objective, error } = criteria.objectiveOf(design.tally);
  return objective + errors * error;
}

/** The best that are ready and differ from each other, for as many places as are open. */
function leadersOf<G>(round: Round<G>, candidates: readonly NicheCandidate<G>[], niche: number): NicheCandidate<G>[] {
  const { setup, state, variety, open } = round;
  const [own, leaders] = [varietyCheckOf(setup, state.limits, state.relaxation), [] as NicheCandidate<G>[]];
  const ready = candidates.filter(({ isReady, design }) => isReady && !design.isEarlier);
  for (const candidate of highest(ready, Infinity, (one) => ratingOf(round, one, -1))) {
    if (leaders.length >= open[niche]) break;
    const placed = { genome: candidate.design.genome, niche };
    if (!own.admits(placed) || !variety.admits(placed)) continue;
    own.add(placed);
    leaders.push(candidate);
  }
  return leaders;
}

/**
 * A design whose confirmation is over joins the niche of its fresh means, if its bands are met and there is a place for
 * it.
 */
function offerToBank<G>(round: Round<G>, design: Design<G>, fresh: Tally): void {
  const { setup, state } = round;
  const { axes, judged, each } = setup;
  const { genome } = design;
  Object.assign(design, { fresh: undefined, isDone: true });
  const candidate = candidateOf(judged, state.ledger.metrics, genome, fresh);
  const bins = axes.map((axis) => binOf(axis, valueOf(fresh, axis.bins[0])));
  // It is a candidate for no niche if too many of those trials failed, or a goal's metric never came.
  const isSound = round.criteria.candidaciesOf(fresh, Infinity).length > 0;
  if (bins.includes(-1) || !isSound || (candidate.verdict !== 'met' && candidate.verdict !== 'none')) return;
  const niche = nicheOf(axes, bins);
  const others = state.members.filter((member) => member.niche === niche);
  const variety = varietyCheckOf(setup, state.limits, state.relaxation);
  for (const other of others) variety.add({ genome: other.candidate.genome, niche });
  // Its trials are spent by now, so it need differ only from the members of its own niche.
  if (others.length >= each || !variety.isApart({ genome, niche })) return;
  state.members.push({ niche, candidate, tally: fresh });
}

/** Takes a design's newest trials. A confirmation may end early, but only to reject. */
export function noteTrials<G>(round: Round<G>, design: Design<G>, more: Tally): void {
  const { fresh } = design;
  Object.assign(design, { tally: design.isEarlier ? more : joinTallies(design.tally, more), isEarlier: false });
  if (!fresh) return;
  fresh.tally = joinTallies(fresh.tally, more);
  if (fresh.tally.trials >= fresh.size) return offerToBank(round, design, fresh.tally);
  const hasPlace = ({ niche }: Candidacy): boolean => niche === fresh.niche || round.open[niche] > 0;
  if (!round.criteria.candidaciesOf(design.tally).some(hasPlace))
    Object.assign(design, { fresh: undefined, isDone: true });
}

/**
 * Confirms each niche's leaders, who so take their places in `open` and `variety`. Returns the budget left after that.
 */
function beginConfirmations<G>(round: Round<G>, candidates: readonly NicheCandidate<G>[][]): number {
  const { setup, state, variety, open } = round;
  let left =
    setup.budget -
    state.ledger.spent -
    sum(state.pool.map(({ fresh }) => (fresh ? fresh.size - fresh.tally.trials : 0)));
  if (state.isImproving) return left;
  const leaders = candidates.map((own, niche) => leadersOf(round, own, niche));
  for (const { design, niche, confirm: size } of inTurns(leaders)) {
    const placed = { genome: design.genome, niche };
    if (design.fresh || design.isDone || size > left || !variety.admits(placed)) continue;
    variety.add(placed);
    open[niche]--;
    left -= size;
    state.spentAtLastProgress = state.ledger.spent;
    if (setup.deterministic) offerToBank(round, design, design.tally);
    else design.fresh = { niche, size, tally: NO_TRIALS };
  }
  return left;
}

interface Screened<G> {
  /** Those of a niche's candidates that are worth more trials. */
  designs: Design<G>[];
  /** How many of its places they are unlikely to fill. */
  lack: number;
}

function screened<G>(round: Round<G>, candidates: readonly NicheCandidate<G>[], niche: number): Screened<G> {
  const { state, variety, open } = round;
  const leaders = state.isImproving ? leadersOf(round, candidates, niche) : [];
  const bar =
    leaders.length > 0 && leaders.length === open[niche] ? ratingOf(round, leaders.at(-1)!, BOUNDS.lower) : -Infinity;
  const isUnsure = ({ design, isReady, confirm }: NicheCandidate<G>): boolean =>
    design.isEarlier ||
    (!design.fresh &&
      design.tally.trials < confirm &&
      (!isReady || (state.isImproving && round.criteria.objectiveOf(design.tally).error > 0)));
  const rivals = candidates.filter((one) => isUnsure(one) && ratingOf(round, one, BOUNDS.upper) > bar);
  const designs: Design<G>[] = [];
  // Each design fills a place with its chance. While improving, one more is played than the places need.
  let lack = state.isImproving ? open[niche] + 1 : open[niche];
  for (const { design, chance } of highest(rivals, Infinity, (one) => ratingOf(round, one, 0))) {
    if (lack <= 0) break;
    if (!variety.admits({ genome: design.genome, niche })) continue;
    designs.push(design);
    lack -= chance;
  }
  return { designs, lack: state.isImproving ? open[niche] : Math.max(0, lack) };
}

/** The next slice of each confirmation that is under way. */
function confirmingPlays<G>({ setup: { cases }, state }: Round<G>): Map<Design<G>, number> {
  const plays = new Map<Design<G>, number>();
  for (const design of state.pool) {
    if (!design.fresh) continue;
    const { size, tally } = design.fresh;
    plays.set(design, Math.min(Math.ceil(size / cases.length / CONFIRM_SLICES), (size - tally.trials) / cases.length));
  }
  return plays;
}

function addPlay<G>({ setup: { cases } }: Round<G>, plan: RoundPlan<G>, design: Design<G>, trials: number): void {
  if (plan.plays.has(design) || design.isDone || trials * cases.length > plan.left) return;
  plan.plays.set(design, trials);
  plan.left -= trials * cases.length;
}

function playAgain<G>(round: Round<G>, plan: RoundPlan<G>, design: Design<G>): void {
  const { trials } = design.tally;
  addPlay(round, plan, design, Math.ceil(trials / round.setup.cases.length / (trials < DOUBLING_TRIALS ? 1 : 2)));
}

/** For a few of the niches that lack candidates, it breeds new designs from those of the pool that came nearest. */
function playOffspring<G>(round: Round<G>, plan: RoundPlan<G>, screens: readonly Screened<G>[]): void {
  const { setup, criteria, variety, rng } = round;
  const [first, cases] = [firstTrials(setup), setup.cases.length];
  const targets = rng
    .shuffle([...screens.keys()].filter((niche) => screens[niche].lack > 0))
    .slice(0, Math.max(TARGETS.fewest, TARGETS.share * setup.niches));
  const most = clamp(
    setup.budget / (first * cases) / OFFSPRING.rounds,
    Math.max(OFFSPRING.fewest, targets.length),
    OFFSPRING.most,
  );
  const wanted = Math.min(most, OFFSPRING.forEachPlace * sum(screens.map(({ lack }) => Math.ceil(lack))));
  for (const niche of targets) {
    const parents = parentsFor(round, niche, Math.min(10 + 2 * setup.each, 100), screens[niche].designs);
    const children = Math.min(Math.ceil(wanted / targets.length), Math.floor(plan.left / first / cases));
    for (const design of offspringFor(round, niche, parents, children)) addPlay(round, plan, design, first);
    if (setup.deterministic || screens[niche].designs.length > 0) continue;

    // Bad luck may have put a design out, and good luck may have made it a parent.
    const uncertain = parents.find(
      ({ tally, isDone, genome }) =>
        !isDone &&
        criteria
          .candidaciesOf(tally, SECOND_LOOK)
          .some((one) => one.niche === niche && tally.trials < one.confirm && !one.isReady) &&
        variety.admits({ genome, niche }),
    );
    if (uncertain) playAgain(round, plan, uncertain);
  }
}

/** Keeps those in play, and for each open niche its best parents. */
function prune<G>(round: Round<G>, playing: readonly Design<G>[], candidates: readonly NicheCandidate<G>[][]): void {
  const { setup, state, open } = round;
  const room = POOL + 4 * setup.niches * setup.each;
  if (state.pool.length <= 2 * room) return;
  const niches = [...open.keys()].filter(
    (niche) => open[niche] > 0 || state.pool.some(({ fresh }) => fresh?.niche === niche),
  );
  const share = Math.ceil(room / 2 / niches.length);
  const kept = niches.flatMap((niche) => [
    ...parentsFor(
      round,
      niche,
      share,
      candidates[niche].map(({ design }) => design),
    ),
    ...leadersOf(round, candidates[niche], niche).map(({ design }) => design),
    ...highest(candidates[niche], share, (one) => ratingOf(round, one, -1)).map(({ design }) => design),
  ]);
  state.pool = [...new Set([...playing.filter(({ tally }) => tally.trials > 0), ...kept])];
}
