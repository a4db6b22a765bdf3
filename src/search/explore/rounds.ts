// One round of an `explore`. Designs that look right are confirmed, once, on fresh trials whose number is fixed before the
// first. Those that may belong to a niche with an open place get twice the trials, and new ones join where those are too
// few. Every trial serves whichever niche its design falls in.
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

type NicheCandidate<G> = Candidacy & { design: Design<G> };

const CONFIRM_SLICES = 4;
/** Niches that get new designs in one round. */
const TARGETS = 8;
const POOL = 400;
/** A second look goes to a design with up to so many times the usual chi-square. */
const SECOND_LOOK = 4;

/** For each case. A spread or a percentile says little with fewer than 16 values. */
export const firstTrials = <G>({ deterministic, aims, cases }: ExploreSetup<G>): number =>
  deterministic ? 1 : Math.ceil((aims.every(({ of }) => of === 'mean') ? 4 : 16) / cases.length);

/** By niche. */
export function candidatesByNiche<G>({ setup, state, criteria }: Round<G>, reach = 1): NicheCandidate<G>[][] {
  const candidates = Array.from({ length: setup.niches }, (): NicheCandidate<G>[] => []);
  for (const design of state.pool) {
    if (design.isDone || design.fresh) continue;
    for (const candidacy of criteria.candidaciesOf(design.tally, reach))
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

/** It joins the niche of its fresh means, if its bands are met and there is a place for it. */
function offerToBank<G>(round: Round<G>, design: Design<G>, fresh: Tally): void {
  const { setup, state } = round;
  const { axes, judged, each } = setup;
  const { genome } = design;
  Object.assign(design, { fresh: undefined, isDone: true });
  const candidate = candidateOf(judged, state.ledger.metrics, genome, fresh);
  const bins = axes.map((axis) => binOf(axis, valueOf(fresh, axis.bins[0])));
  const isSound = round.criteria.candidaciesOf(fresh, Infinity).length > 0;
  if (bins.includes(-1) || !isSound || (candidate.verdict !== 'met' && candidate.verdict !== 'none')) return;
  const niche = nicheOf(axes, bins);
  const others = state.members.filter((member) => member.niche === niche);
  const variety = varietyCheckOf(setup, state.limits, state.relaxation);
  for (const other of others) variety.add({ genome: other.candidate.genome, niche });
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

/** Gives the trials that are left once every confirmation has had all of its own. */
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
    state.gainedAt = state.ledger.spent;
    if (setup.deterministic) offerToBank(round, design, design.tally);
    else design.fresh = { niche, size, tally: NO_TRIALS };
  }
  return left;
}

/** Those of a niche that are worth more trials, and how many places they are unlikely to fill. */
function screened<G>(
  round: Round<G>,
  candidates: readonly NicheCandidate<G>[],
  niche: number,
): { designs: Design<G>[]; lack: number } {
  const { state, variety, open } = round;
  const leaders = state.isImproving ? leadersOf(round, candidates, niche) : [];
  const bar = leaders.length > 0 && leaders.length === open[niche] ? ratingOf(round, leaders.at(-1)!, -0.5) : -Infinity;
  const isUnsure = ({ design, isReady, confirm }: NicheCandidate<G>): boolean =>
    design.isEarlier ||
    (!design.fresh &&
      design.tally.trials < confirm &&
      (!isReady || (state.isImproving && round.criteria.objectiveOf(design.tally).error > 0)));
  const rivals = candidates.filter((one) => isUnsure(one) && ratingOf(round, one, 1.3) > bar);
  const designs: Design<G>[] = [];
  let lack = state.isImproving ? open[niche] + 1 : open[niche];
  for (const { design, chance } of highest(rivals, Infinity, (one) => ratingOf(round, one, 0))) {
    if (lack <= 0) break;
    if (!variety.admits({ genome: design.genome, niche })) continue;
    designs.push(design);
    lack -= chance;
  }
  return { designs, lack: state.isImproving ? open[niche] : Math.max(0, lack) };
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
    ...parentsFor(round, niche, share),
    ...leadersOf(round, candidates[niche], niche).map(({ design }) => design),
    ...highest(candidates[niche], share, (one) => ratingOf(round, one, -1)).map(({ design }) => design),
  ]);
  state.pool = [...new Set([...playing.filter(({ tally }) => tally.trials > 0), ...kept])];
}

/** Empty where there is nothing to play, under the present rules of variety. */
export function playsOf<G>(round: Round<G>): Play<G>[] {
  const { setup, state, criteria, open, rng } = round;
  const { cases, deterministic, budget } = setup;
  const candidates = candidatesByNiche(round);
  let left = beginConfirmations(round, candidates);
  const plays = new Map<Design<G>, number>();
  for (const design of state.pool) {
    const { size = 0, tally = NO_TRIALS } = design.fresh ?? {};
    if (size > 0)
      plays.set(
        design,
        Math.min(Math.ceil(size / cases.length / CONFIRM_SLICES), (size - tally.trials) / cases.length),
      );
  }

  // No design is worth screening unless it could still be confirmed.
  const sizes = candidates.flatMap((own, niche) => (open[niche] > 0 ? own.map(({ confirm }) => confirm) : []));
  left -= sizes.reduce((least, size) => Math.min(least, size), sizes[0] ?? 0);
  function play(design: Design<G>, trials: number): void {
    if (plays.has(design) || design.isDone || trials * cases.length > left) return;
    plays.set(design, trials);
    left -= trials * cases.length;
  }
  const again = (design: Design<G>): void =>
    play(design, Math.ceil(design.tally.trials / cases.length / (design.tally.trials < 64 ? 1 : 2)));
  const screens = candidates.map((own, niche) =>
    open[niche] > 0 ? screened(round, own, niche) : { designs: [], lack: 0 },
  );
  inTurns(screens.map(({ designs }) => designs)).forEach(again);

  const first = firstTrials(setup);
  const lacking = [...screens.keys()].filter((niche) => screens[niche].lack > 0);
  const targets = rng.shuffle(lacking).slice(0, TARGETS);
  const most = clamp(budget / (first * cases.length) / 300, 8, 256);
  const wanted = Math.min(most, 8 * sum(screens.map(({ lack }) => Math.ceil(lack))));
  for (const niche of targets) {
    const parents = parentsFor(round, niche, Math.min(10 + 2 * setup.each, 100));
    const affordable = Math.floor(left / first / cases.length);
    for (const design of offspringFor(round, niche, parents, Math.min(Math.ceil(wanted / targets.length), affordable)))
      play(design, first);
    if (deterministic) continue;
    // Bad luck may have put a design out, and good luck may have made it a parent.
    const isOpen = ({ tally, isDone, genome }: Design<G>): boolean =>
      !isDone &&
      criteria
        .candidaciesOf(tally, SECOND_LOOK)
        .some((one) => one.niche === niche && tally.trials < one.confirm && !one.isReady) &&
      round.variety.admits({ genome, niche });
    const uncertain = screens[niche].designs.length === 0 && parents.find(isOpen);
    if (uncertain) again(uncertain);
  }
  prune(round, [...plays.keys()], candidates);
  return [...plays];
}
