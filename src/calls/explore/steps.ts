// A whole `explore`, as ask and tell: its first designs, its rounds, and when it gives way or ends.
import { suggest } from '../../input/messages.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { phaseKey, subkey } from '../../numeric/keys.ts';
import { sum } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import { tooManyFailures } from '../../search/failures.ts';
import { givenGenomes } from '../../search/first-generation.ts';
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import { requireSameMetrics, type Earlier } from '../../trials/earlier-trials.ts';
import { openLedger, requireMetrics, tallyBatch } from '../../trials/ledger.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { BankSetup } from './bank-setup.ts';
import type { Exploring, Play, Round } from './exploring.ts';
import { designOf } from './newcomers.ts';
import { judgeOf, type Judge } from './prospects.ts';
import { firstTrials, hopefulsOf, noteTrials, playsOf } from './rounds.ts';
import { companyOf, varietyOf } from './variety.ts';

export interface Explorer<G> {
  start(): Exploring<G>;
  /** Undefined when it is over. */
  ask(state: Exploring<G>): Batch<G> | undefined;
  tell(state: Exploring<G>, batch: Batch<G>, outcomes: Outcomes): void;
  roundOf(state: Exploring<G>): Round<G>;
}

/** The rules of variety give way after this share of the budget without a design to confirm. */
const STALL = 1 / 12;
const LOOSEST = 6;
/** With an objective, so many confirmations are held back for each place, and at most this share of the budget. */
const HELD_BACK = { times: 2, most: 0.6 };
/** `start` may be a function of the population. */
const POPULATION = 50;

export function explorerOf<G>(setup: BankSetup<G>, earlier?: Earlier<G>): Explorer<G> {
  const { settings, cases, niches, each, budget } = setup;
  const keyFor = (phase: string): number =>
    phaseKey(settings.seed ?? 1, ['explore', phase, ...(earlier?.digests ?? [])].join(' '));
  let known: { shares: string; judge: Judge } | undefined;

  function roundOf(state: Exploring<G>): Round<G> {
    const { metrics } = state.ledger;
    const shares = metrics.map(({ numeric }) => numeric).join();
    if (known?.shares !== shares) known = { shares, judge: judgeOf(setup, metrics) };
    const company = companyOf(setup, state.variety, state.looseness);
    const open = new Array<number>(niches).fill(each);
    const confirming = state.pool.flatMap(({ genome, fresh }) => (fresh ? { genome, niche: fresh.niche } : []));
    for (const placed of [
      ...state.members.map(({ niche, candidate: { genome } }) => ({ genome, niche })),
      ...confirming,
    ]) {
      company.add(placed);
      open[placed.niche] = Math.max(0, open[placed.niche] - 1);
    }
    return { setup, state, judge: known.judge, company, open, rng: createRng(subkey(keyFor('choices'), state.rounds)) };
  }

  function isTimeToConfirm(round: Round<G>): boolean {
    const sizes = hopefulsOf(round).map((own) => own.reduce((most, { confirm }) => Math.max(most, confirm), 0));
    const held = Math.min(HELD_BACK.times * each * sum(sizes), HELD_BACK.most * budget);
    return round.state.ledger.spent >= budget - held;
  }

  function nextPlays(state: Exploring<G>): Play<G>[] {
    const { ledger } = state;
    if (state.isImproving && isTimeToConfirm(roundOf(state))) state.isImproving = false;
    if (state.isImproving) state.gainedAt = ledger.spent;
    let isStalled = ledger.spent - state.gainedAt > STALL * budget;
    while (state.members.length < niches * each) {
      if (isStalled)
        Object.assign(state, { looseness: Math.min(LOOSEST, state.looseness + 1), gainedAt: ledger.spent });
      const [round, members] = [roundOf(state), state.members.length];
      const plays = withAmbient(round.rng, () => playsOf(round));
      state.rounds++;
      if (plays.length > 0) return plays;
      isStalled = !state.isImproving && state.members.length === members;
      if (isStalled && state.looseness === LOOSEST) break;
      state.isImproving = false;
    }
    return [];
  }

  function requireAxes({ ledger }: Exploring<G>, isFinal: boolean): void {
    const named = ledger.metrics.flatMap(({ name, named }) => (named ? name : []));
    const missing = setup.axes.find(({ metric }) => !named.includes(metric))?.metric;
    const hint = missing === undefined || named.length === 0 ? '' : suggest(missing, named);
    if (hint && (isFinal || hint.startsWith('Did you') || ledger.spent >= 1000))
      throw new Error(`explore: across names the metric "${missing}", which no trial gave. ${hint}`);
    if (missing === undefined) requireMetrics(ledger, isFinal);
  }

  return {
    roundOf,
    start() {
      const rng = createRng(keyFor('start'));
      const population = Math.max(POPULATION, Array.isArray(setup.spec.start) ? setup.spec.start.length + 1 : 0);
      const given = withAmbient(rng, () => givenGenomes({ ...setup, plan: { population } }, rng));
      const state: Exploring<G> = {
        ledger: openLedger(setup),
        variety: withAmbient(rng, () => varietyOf(setup, given, rng)),
        ...{ rounds: 0, pool: [], seen: new Set(), members: [], looseness: 0, asked: [] },
        // The first designs all need their trials at once, so none is ready for a while.
        gainedAt: 2 * STALL * budget,
        isImproving: setup.objectives.length > 0,
      };
      const affordable = Math.floor(budget / 4 / firstTrials(setup) / cases.length);
      state.asked = given
        .slice(0, Math.max(1, affordable))
        .flatMap((genome) => designOf({ setup, state }, genome) ?? []);
      return state;
    },

    ask(state) {
      const plays =
        state.asked.length > 0 ? state.asked.map((design): Play<G> => [design, firstTrials(setup)]) : nextPlays(state);
      if (plays.length === 0) {
        if (state.ledger.failed === state.ledger.spent) throw tooManyFailures(state.ledger, setup.deterministic);
        return void requireAxes(state, true);
      }
      state.asked = plays.map(([design]) => design);
      const shares = plays.flatMap(([, trials], unit) => cases.map((_, at) => ({ unit, case: at, trials })));
      const genomes = state.asked.map(({ genome }) => genome);
      return batchOfShares({ key: subkey(keyFor('trials'), state.rounds), generation: state.rounds, genomes }, shares);
    },

    tell(state, batch, outcomes) {
      const isFirst = state.ledger.spent === 0;
      const tallies = tallyBatch(setup, state.ledger, batch, outcomes);
      requireAxes(state, false);
      const round = roundOf(state);
      state.asked.forEach((design, i) => {
        if (design.tally.trials === 0) state.pool.push(design);
        noteTrials(round, design, tallies[i]);
      });
      if (earlier && isFirst) {
        requireSameMetrics(earlier, state.ledger, state.asked);
        for (const { genome, tally, mayBeTried } of earlier.tried.toSorted((a, b) => b.tally.trials - a.tally.trials)) {
          const design = mayBeTried && designOf(round, genome);
          if (design) state.pool.push({ ...design, tally, ...(setup.deterministic && { isEarlier: true }) });
        }
      }
      state.asked = [];
    },
  };
}
