// NSGA-II. It keeps the genomes that no other beats in every objective, and of those the ones with most room around
// them. Each maximize and minimize is an objective; bands and targets are constraints.
//
// It is chosen by `algorithm: 'nsga2'` alone, when the answer is a trade-off and not one winner. Under noise it
// explores, and the model finishes.
//
// Source: Deb and others (2002).
import { isBand } from '../../../problem/aims.ts';
import { firstGeneration } from '../../first-generation.ts';
import { evenTrials, requireOwnStep, type Algorithm, type Method } from '../../method.ts';
import { bestFirst, pooled, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { breedingOf, childrenOf } from '../breeding.ts';
import { modelSearch } from '../model-search.ts';
import { frontsOf, pointsOf, shifted, thinned, type Point } from './pareto.ts';

interface State<G> {
  /** By front, and within a front the loneliest first. */
  members: Member<G>[];
  /** How many of them are in the first front. */
  front: number;
}

const MOST_MEMBERS = 2000;

/** The standard errors taken off each value, so that a child's few lucky trials seldom displace a well-tried member. */
const CAUTION = 0.5;

export function nsga2<G>(setup: Setup<G>): Method<G, State<G>> {
  const { population } = setup.plan;
  const breeding = { ...breedingOf(setup), tournamentSize: setup.settings.tournamentSize ?? 2 };

  return {
    start: () => ({ members: [], front: 0 }),
    names: () => ['nsga2'],
    chosen: ({ members, front }) => bestFirst(members.slice(0, front)),
    ask({ members }, step) {
      // Parents are drawn by their place in the fronts, not by the score that weighs the objectives together.
      const byPlace = members.map((member, place) => ({ ...member, score: members.length - place }));
      const children = members.length > 0 ? childrenOf(setup, breeding, byPlace, population, step.rng) : undefined;
      const fresh =
        children?.filter((child) => !child.same).map((child) => child.genome) ?? firstGeneration(setup, step.rng);
      // Under noise the survivors are tried again, so that luck does not keep its place.
      const genomes = setup.deterministic ? fresh : [...members.map((member) => member.genome), ...fresh];
      return { genomes, trials: evenTrials(setup, step, genomes.length) };
    },

    tell(state, tried) {
      const all = setup.deterministic
        ? [...state.members, ...tried]
        : tried.map((member, i) => (state.members[i] ? pooled(setup, state.members[i], member) : member));
      const points = pointsOf(setup, all).map((point) => shifted(point, -CAUTION));
      const kept: Point<G>[][] = [];
      for (const front of frontsOf(points, population)) kept.push(thinned(front, population - kept.flat().length));
      state.members = kept.flat().map((point) => point.member);
      state.front = kept[0].length;
      return bestFirst(state.members);
    },
  };
}

export const nsga2Algorithm: Algorithm = {
  isOpenEnded: false,
  usualPopulation: 100,
  finalists: 'front',
  refuse(setup) {
    requireOwnStep(setup, 'nsga2');
    const [{ length }, { population }] = [setup.aims.filter((aim) => !isBand(aim)), setup.plan];
    if (length < 2) throw new Error(`'nsga2' needs at least two maximize or minimize goals, but there are ${length}.`);
    if (population > MOST_MEMBERS)
      throw new Error(`'nsga2' takes a population of at most ${MOST_MEMBERS}, but it is ${population}.`);
  },
  pacesItself: true,
  make: (setup) =>
    setup.deterministic || setup.settings.trials ? nsga2(setup) : modelSearch(setup, nsga2(setup) as never),
};
