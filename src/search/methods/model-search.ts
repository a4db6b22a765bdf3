// The method under noise: rounds with the model, which search/model/rounds.ts describes. Where the GA is set, or a gene
// is a list, an order or custom, the GA explores first and the model finishes. So does NSGA-II, for a Pareto front.

import { traitsOf } from '../../genome/space.ts';
import { clamp } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { casesIn } from '../../problem/aims.ts';
import { setsTheGa } from '../../problem/settings.ts';
import { isUnsound, joinTallies, NO_TRIALS } from '../../trials/tally.ts';
import { baselineOf, firstGeneration, givenGenomes, randomGenome } from '../first-generation.ts';
import { evenTrials, type Ask, type Method, type StepContext } from '../method.ts';
import { beats, championsOf, frontOf, isSurelyMet, memberOf } from '../model/champions.ts';
import { modelOf } from '../model/model.ts';
import { freeMoves } from '../model/optimizer.ts';
import { FEWEST_TRIALS, fewestTrials, PICKS, roundsFor, roundsOf, trialsOfRound } from '../model/rounds.ts';
import { bestFirst, innerBand, type Member } from '../score.ts';
import type { Setup } from '../setup.ts';
import { ga } from './ga.ts';

interface State<G> {
  /** The explorer's own, for as long as it explores. */
  exploring?: unknown;
  rounds: number;
  champions: Member<G>[];
  isMet: boolean;
  next?: Ask<G>;
}

/** The explorer's share of the search, and its most generations: where the GA is set, and where it is not. */
const EXPLORING = { set: { share: 0.5, generations: 50 }, unset: { share: 0.25, generations: 8 } };

/** `front` explores for a Pareto search. */
export function modelSearch<G>(setup: Setup<G>, front?: Method<G>): Method<G, State<G>> {
  const { cases, plan, kind, settings, spec, earlier } = setup;
  const [baseline, fewest, model] = [baselineOf(setup), fewestTrials(setup), modelOf(setup, earlier)];
  const nextRound = roundsOf(setup, model, {
    innerOf: (aim, scatter) =>
      innerBand(setup, aim, () => ({
        ...scatter(),
        given: (scatter().given * casesIn(aim, cases.length)) / cases.length,
      })),
    sample: (rng, known) => randomGenome(setup, rng, known),
    moves: freeMoves(setup),
    championsOf: (view) => (front ? frontOf : championsOf)(setup, view),
  });

  const isSet = setsTheGa(settings) || spec.breed !== undefined || settings.generations !== undefined;
  const isLoose = traitsOf(kind.space).some(({ path, space }) => path.includes('[]') || space.type === 'opaque');
  const explorer = front ?? (isSet || (isLoose && !earlier) ? (ga(setup) as Method<G>) : undefined);
  const { share, generations: most } = EXPLORING[isSet ? 'set' : 'unset'];
  const usualRounds = roundsFor(setup) + (front ? 0 : plan.finalists - 1);
  const generations =
    plan.generations < Infinity
      ? Math.max(Math.ceil(plan.generations / 2), plan.generations - usualRounds)
      : clamp(Math.floor((share * plan.search) / (2 * plan.population * cases.length)), 1, most);
  const rounds = Math.min(plan.generations - generations, usualRounds);

  /** How many genomes a round has, and the trials of each. */
  function sizeOf(round: number, left: number): [count: number, trials: number] {
    const least = cases.length * Math.max(Math.ceil(FEWEST_TRIALS / cases.length), fewest * (settings.population ?? 1));
    const wanted = Math.max(least, trialsOfRound(round, rounds, left));
    const each = Math.floor((left - wanted < least ? left : wanted) / cases.length);
    const count = settings.population ?? clamp(Math.floor(each / fewest), 1, Math.max(PICKS.later, plan.finalists));
    const trials = Math.max(1, Math.floor(each / count));
    // What would be left over goes to more copies.
    return [settings.population ?? Math.max(count, Math.floor(each / trials)), trials];
  }

  function firstRound(state: State<G>, { rng, left }: StepContext<G>): Ask<G> {
    const started = typeof spec.start === 'function' ? plan.population : (spec.start?.length ?? 0);
    const each = Math.floor(left / cases.length);
    if (model.points.some(({ mayBeTried }) => mayBeTried)) {
      advance(state, [], left, rng);
      const { genomes, trials } = state.next!;
      return { genomes: [...givenGenomes(setup, rng), ...genomes].slice(0, Math.floor(each / trials)), trials };
    }
    const wanted = clamp(Math.floor(each / fewest / 4), Math.ceil(FEWEST_TRIALS / cases.length), PICKS.first);
    const population = Math.min(Math.max(wanted, started + Number(baseline !== undefined)), each);
    const trials = clamp(
      Math.max(fewest, Math.floor(trialsOfRound(0, rounds, each) / PICKS.later / 1.5)),
      1,
      Math.floor(each / population),
    );
    return { genomes: firstGeneration({ ...setup, plan: { ...plan, population } }, rng), trials };
  }

  /** Gives the `latest` genomes as the model sees them, with the champion in place of the worst. */
  function advance(state: State<G>, latest: readonly Member<G>[], left: number, rng: Rng): Member<G>[] {
    const round = nextRound(
      latest.map(({ genome }) => genome),
      rng,
    );
    const best = [...new Set(round.champions.map(({ champion }) => champion))];
    const mayWin = baseline !== undefined && !front && !setup.players?.outside(baseline).length;
    const shipped = mayWin ? round.optimizer.rate(baseline) : undefined;
    const answers =
      shipped && !beats(round, best[0], shipped) ? [...new Set([shipped, ...best])].slice(0, best.length) : best;
    // A champion has too few trials of its own, so the history shows its other metrics as those of the whole round.
    const tally = latest.map((member) => member.tally).reduce(joinTallies, NO_TRIALS);
    const champions = answers.map((answer) => memberOf(setup, round, answer, tally));
    state.champions = front ? bestFirst(champions) : champions;
    state.isMet = best.length === plan.finalists && best.every((one) => isSurelyMet(round.bands, one));
    const members = latest.map((member) =>
      isUnsound(setup, member.tally)
        ? member
        : memberOf(setup, round, round.optimizer.rate(member.genome), member.tally),
    );
    const [count, trials] = sizeOf(state.rounds, left);
    // An ask that cannot be afforded ends the search.
    const isOver = left < FEWEST_TRIALS || state.rounds > rounds;
    state.next = isOver
      ? { genomes: [best[0].genome], trials: Infinity }
      : round.picks(count, trials, state.rounds / rounds, bestFirst(latest)[0]?.genome);
    return [state.champions[0], ...bestFirst(members).slice(0, -1)];
  }

  return {
    start: () => ({ exploring: explorer?.start(), rounds: 0, champions: [], isMet: false }),
    names: ({ exploring }) => [...(explorer?.names(exploring) ?? []), ...(exploring ? [] : ['model'])],
    reserve: () => 0,
    isMet: ({ isMet }) => isMet,
    chosen: ({ exploring, champions }) => (exploring ? (explorer!.chosen?.(exploring) ?? []) : champions),
    ask(state, step) {
      if (!state.exploring) return state.next ?? firstRound(state, step);
      const left = step.left - (plan.generations < Infinity ? 0 : (1 - share) * plan.search);
      const { genomes } = explorer!.ask(state.exploring, step);
      const trials = evenTrials(setup, { ...step, left }, genomes.length, generations - step.generation);
      // The model takes over early where not even one more generation can be afforded.
      if (genomes.length * cases.length <= step.left || step.generation === 0) return { genomes, trials };
      state.exploring = undefined;
      advance(state, step.champion ? [step.champion] : [], step.left, step.rng);
      return state.next!;
    },
    tell(state, tried, step) {
      model.add(tried);
      if (state.exploring) {
        const members = explorer!.tell(state.exploring, tried, step);
        model.limit(new Set(), 4);
        if (step.generation < generations - 1) return members;
        state.exploring = undefined;
      } else if (state.next) state.rounds++;
      return advance(state, tried, step.left, step.rng);
    },
  };
}
