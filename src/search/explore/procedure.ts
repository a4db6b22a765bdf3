// The procedure of `explore`. It plays the designs that were given, and then round after round until every niche is
// full or the budget is spent. rounds.ts says what one round plays. While nothing new is confirmed, the rules on how
// much the members must differ are relaxed.
//
// Source: MAP-Elites (Mouret and Clune 2015).
import { candidateOf } from '../../estimates/candidate.ts';
import { suggest } from '../../input/messages.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { subkey } from '../../numeric/keys.ts';
import { sum } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import { batchOfShares } from '../../trials/batch.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { requireSameMetrics } from '../../trials/same-game.ts';
import { openLedger, requireMetrics, type Ledger } from '../../trials/ledger.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { tooManyFailures } from '../failures.ts';
import { givenGenomes } from '../first-generation.ts';
import { keyOf } from '../setup.ts';
import { designOf } from './offspring.ts';
import { candidatesByNiche, firstTrials, noteTrials, planRound } from './rounds.ts';
import type { ExploreSetup } from './setup.ts';
import { presentRound, type ExploreState, type Play, type Round } from './state.ts';
import { varietyLimitsOf } from './variety.ts';

/** The rules of variety give way after this share of the budget without a design to confirm. */
const STALL = 1 / 12;
const MOST_RELAXATION = 6;
/** With an objective, so many confirmations are held back for each place, and at most this share of the budget. */
const HELD_BACK = { times: 2, most: 0.6 };
/** `start` may be a function of the population. */
const POPULATION = 50;

export function openExplore<G>(setup: ExploreSetup<G>): ExploreState<G> {
  const { spec, budget, objectives } = setup;
  const rng = createRng(keyOf(setup, 'explore start'));
  const population = Math.max(POPULATION, Array.isArray(spec.start) ? spec.start.length + 1 : 0);
  const given = withAmbient(rng, () => givenGenomes({ ...setup, plan: { population } }, rng));
  return {
    given,
    ledger: openLedger(setup),
    limits: withAmbient(rng, () => varietyLimitsOf(setup, given, rng)),
    ...{ rounds: 0, pool: [], parents: new Map(), seen: new Set(), members: [], relaxation: 0 },
    // The first designs all need their trials at once, so none is ready for a while.
    spentAtLastProgress: 2 * STALL * budget,
    isImproving: objectives.length > 0,
  };
}

/** Leaves the bank in `state.members`. */
export function* exploreProcedure<G>(setup: ExploreSetup<G>, state: ExploreState<G>): Procedure {
  const [{ earlier }, { ledger }] = [setup, state];
  const first = givenPlays(setup, state) ?? nextPlays(setup, state);
  for (let plays = first; plays.length > 0; plays = nextPlays(setup, state)) {
    yield* playRound(setup, state, plays);
    if (earlier && plays === first) addEarlier(setup, state, earlier, first);
  }
  // Outliers that came later may have shown an early member to be less sure than it seemed.
  const members = state.members.map((member) => ({
    ...member,
    candidate: member.candidate.worst
      ? member.candidate
      : candidateOf(setup.judged, ledger.metrics, member.candidate.genome, member.tally),
  }));
  state.members.splice(0, Infinity, ...members.filter(({ candidate }) => candidate.verdict !== 'unsure'));
  if (ledger.failed === ledger.spent) throw tooManyFailures(ledger, setup.deterministic);
  requireAxes(setup, ledger, true);
}

/** The baseline and `start`, on at most a quarter of the budget. Undefined where there are none. */
function givenPlays<G>(setup: ExploreSetup<G>, state: ExploreState<G>): Play<G>[] | undefined {
  const trials = firstTrials(setup);
  const affordable = Math.max(1, Math.floor((setup.budget - state.ledger.spent) / 4 / trials / setup.cases.length));
  const designs = state.given.slice(0, affordable).flatMap((genome) => designOf({ setup, state }, genome) ?? []);
  return designs.length > 0 ? designs.map((design) => [design, trials]) : undefined;
}

/** Empty once the bank is full, or even the loosest rules leave nothing to play, as when the budget is spent. */
function nextPlays<G>(setup: ExploreSetup<G>, state: ExploreState<G>): Play<G>[] {
  const [{ niches, each, budget }, { spent }] = [setup, state.ledger];
  if (state.isImproving && isTimeToConfirm(presentRound(setup, state))) state.isImproving = false;
  if (state.isImproving) state.spentAtLastProgress = spent;
  let mustRelax = spent - state.spentAtLastProgress > STALL * budget;
  while (state.members.length < niches * each) {
    if (mustRelax)
      [state.relaxation, state.spentAtLastProgress] = [Math.min(MOST_RELAXATION, state.relaxation + 1), spent];
    const [round, members] = [presentRound(setup, state), state.members.length];
    const plays = withAmbient(round.rng, () => planRound(round));
    state.rounds++;
    if (plays.length > 0) return plays;
    // A round with nothing to play is a stall too, unless it added members, as it can without noise.
    mustRelax = !state.isImproving && state.members.length === members;
    if (mustRelax && state.relaxation === MOST_RELAXATION) break;
    // With nothing left to improve, confirming begins.
    state.isImproving = false;
  }
  return [];
}

function isTimeToConfirm<G>(round: Round<G>): boolean {
  const { each, budget } = round.setup;
  const sizes = candidatesByNiche(round).map((own) => own.reduce((most, { confirm }) => Math.max(most, confirm), 0));
  return round.state.ledger.spent >= budget - Math.min(HELD_BACK.times * each * sum(sizes), HELD_BACK.most * budget);
}

/** A design joins the pool with its first trials, and the bank with the last of its confirmation. */
function* playRound<G>(setup: ExploreSetup<G>, state: ExploreState<G>, plays: readonly Play<G>[]): Procedure {
  const key = subkey(keyOf(setup, 'explore trials'), state.rounds);
  const genomes = plays.map(([{ genome }]) => genome);
  const shares = plays.flatMap(([, trials], unit) => setup.cases.map((_, at) => ({ unit, case: at, trials })));
  const batch = batchOfShares({ key, generation: state.rounds, genomes }, shares);
  const tried = yield* play(setup, state.ledger, batch, setup.settings);
  requireAxes(setup, state.ledger, false);
  const round = presentRound(setup, state);
  plays.forEach(([design], i) => {
    if (design.tally.trials === 0) state.pool.push(design);
    noteTrials(round, design, tried[i].tally);
  });
}

/** The designs in `after` join the pool, once the `first` trials have shown that the game gives the same metrics. */
function addEarlier<G>(
  setup: ExploreSetup<G>,
  state: ExploreState<G>,
  earlier: Earlier<G>,
  first: readonly Play<G>[],
): void {
  requireSameMetrics(
    earlier,
    state.ledger,
    first.map(([design]) => design),
  );
  for (const { genome, tally, mayBeTried } of earlier.tried.toSorted((a, b) => b.tally.trials - a.tally.trials)) {
    const design = mayBeTried && designOf({ setup, state }, genome);
    if (design) state.pool.push({ ...design, tally, ...(setup.deterministic && { isEarlier: true }) });
  }
}

/** Refuses an axis whose metric no trial has. One that may just be rare is given some time. */
function requireAxes<G>({ axes }: ExploreSetup<G>, ledger: Ledger, isFinal: boolean): void {
  const named = ledger.metrics.flatMap(({ name, named }) => (named ? name : []));
  const missing = axes.find(({ metric }) => !named.includes(metric))?.metric;
  const hint = missing === undefined || named.length === 0 ? '' : suggest(missing, named);
  if (hint && (isFinal || hint.startsWith('Did you') || ledger.spent >= 1000))
    throw new Error(`explore: across names the metric "${missing}", which no trial gave. ${hint}`);
  if (missing === undefined) requireMetrics(ledger, isFinal);
}
