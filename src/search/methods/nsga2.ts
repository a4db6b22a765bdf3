// NSGA-II. It keeps the genomes that no other beats in every objective, and of those the ones with most room around
// them. Each maximize and minimize is an objective; bands and targets are constraints.
//
// It is chosen by `algorithm: 'nsga2'` alone, when the answer is a trade-off and not one winner.
//
// Source: Deb and others (2002).
import { isBand } from '../../problem/aims.ts';
import { valueOf } from '../../trials/tally.ts';
import { firstGeneration } from '../first-generation.ts';
import { evenTrials, requireOwnStep, type Algorithm, type Method } from '../method.ts';
import { bestFirst, FAILED, missOf, pooled, signOf, type Member } from '../score.ts';
import type { Setup } from '../setup.ts';
import { breedingOf, childrenOf } from './breeding.ts';

interface State<G> {
  /** By front, and within a front the loneliest first. */
  members: Member<G>[];
  /** How many of them are in the first front. */
  front: number;
}

interface Point<G> {
  member: Member<G>;
  miss: number;
  /** Higher is better. */
  values: number[];
}

const MOST_MEMBERS = 2000;

function dominates<G>(a: Point<G>, b: Point<G>): boolean {
  if (a.miss !== b.miss) return a.miss < b.miss;
  return a.values.every((value, i) => value >= b.values[i]) && a.values.some((value, i) => value > b.values[i]);
}

/** Peels off fronts until they hold `wanted` points. */
function frontsOf<G>(points: Point<G>[], wanted: number): Point<G>[][] {
  const fronts: Point<G>[][] = [];
  for (let rest = points, taken = 0; taken < wanted && rest.length > 0; taken += fronts.at(-1)!.length) {
    const front = new Set(rest.filter((point) => !rest.some((other) => dominates(other, point))));
    fronts.push([...front]);
    rest = rest.filter((point) => !front.has(point));
  }
  return fronts;
}

function loneliestFirst<G>(front: readonly Point<G>[]): Point<G>[] {
  const room = new Map(front.map((point) => [point, 0]));
  front[0].values.forEach((_, i) => {
    const line = [...front].sort((a, b) => a.values[i] - b.values[i]);
    const values = line.map((point) => point.values[i]);
    const span = values.at(-1)! - values[0] || 1;
    // Of twins, the same one is the end in every objective, or both would be kept for ever.
    const top = values.indexOf(values.at(-1)!);
    line.forEach((point, at) => {
      const gap = at === 0 || at === top ? 1e6 : ((values[at + 1] ?? values[at]) - values[at - 1]) / span;
      room.set(point, room.get(point)! + gap);
    });
  });
  return [...front].sort((a, b) => room.get(b)! - room.get(a)!);
}

/** Drops the most crowded a few at a time, which spreads a front more evenly than one cut (Kukkonen and Deb 2006). */
function thinned<G>(front: readonly Point<G>[], wanted: number): Point<G>[] {
  let kept = loneliestFirst(front);
  while (kept.length > wanted)
    kept = loneliestFirst(kept.slice(0, Math.max(wanted, kept.length - Math.ceil(wanted / 50))));
  return kept;
}

export function nsga2<G>(setup: Setup<G>): Method<G, State<G>> {
  const { population } = setup.plan;
  const objectives = setup.aims.filter((aim) => !isBand(aim));
  const breeding = { ...breedingOf(setup), tournamentSize: setup.settings.tournamentSize ?? 2 };

  const pointOf = (member: Member<G>): Point<G> => ({
    member,
    miss: member.score === FAILED ? Infinity : missOf(setup, member.tally),
    values: objectives.map((aim) => {
      const value = valueOf(member.tally, aim);
      return Number.isNaN(value) ? -1e300 : signOf(aim) * value;
    }),
  });

  return {
    start: () => ({ members: [], front: 0 }),
    names: () => ['nsga2'],
    chosen: ({ members, front }) => bestFirst(members.slice(0, front)),

    ask({ members }, turn) {
      // Parents are drawn by their place in the fronts, not by the score that weighs the objectives together.
      const byPlace = members.map((member, place) => ({ ...member, score: members.length - place }));
      const children = members.length > 0 ? childrenOf(setup, breeding, byPlace, population, turn.rng) : undefined;
      const fresh =
        children?.filter((child) => !child.same).map((child) => child.genome) ?? firstGeneration(setup, turn.rng);
      // Under noise the survivors are tried again, so that luck does not keep its place.
      const genomes = setup.deterministic ? fresh : [...members.map((member) => member.genome), ...fresh];
      return { genomes, trials: evenTrials(setup, turn, genomes.length) };
    },

    tell(state, tried) {
      const all = setup.deterministic
        ? [...state.members, ...tried]
        : tried.map((member, i) => (state.members[i] ? pooled(setup, state.members[i], member) : member));
      const kept: Point<G>[][] = [];
      for (const front of frontsOf(all.map(pointOf), population))
        kept.push(thinned(front, population - kept.flat().length));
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
  make: nsga2,
};
