// The generational genetic algorithm. Each generation keeps its elites, and fills up with crossed and mutated children
// of selected parents. Under noise, survivors are played again and their trials pooled.
//
// It is chosen by `algorithm: 'ga'`, and by 'auto' for waves, duels and fixed `trials`. Other methods explore with it.
//
// Source: Holland (1975); Goldberg (1989).
import { count } from '../../input/messages.ts';
import type { Rng } from '../../numeric/rng.ts';
import { admitMade } from '../../problem/admit.ts';
import { MOST_MEMBERS } from '../../problem/settings.ts';
import { firstGeneration, randomGenome } from '../first-generation.ts';
import { evenTrials, type Algorithm, type Method } from '../method.ts';
import { bestFirst, FAILED, pooled, type Member } from '../score.ts';
import type { Setup } from '../setup.ts';
import { again, breedingOf, childrenOf, newChild, type Breeding, type Child } from './breeding.ts';

export interface GaState<G> {
  /** The last generation, best first. */
  members: Member<G>[];
  /** The generation that is being tried. */
  next: Child<G>[];
}

export function ga<G>(setup: Setup<G>, breeding: Breeding = breedingOf(setup)): Method<G, GaState<G>> {
  const { spec, params, plan, deterministic } = setup;
  // In a wave or a duel, what a genome did says little once the others have changed.
  const remembers = setup.mode === 'problem' && !deterministic;
  const isKnown = (child: Child<G>): boolean => deterministic && !plan.playsAll && child.same !== undefined;

  function bred(ranked: readonly Member<G>[], rng: Rng): Child<G>[] {
    const view = ranked.map(({ genome, score }) => ({ genome, score: score === FAILED ? -Infinity : score }));
    const made = spec.breed!(view, { rng, params, population: plan.population });
    const genomes = admitMade(setup, 'breed', made, rng, ranked[0].genome);
    const least = setup.mode === 'duel' ? 2 : 1;
    if (genomes.length < least || genomes.length > MOST_MEMBERS) {
      throw new Error(`breed must give ${least} to ${count(MOST_MEMBERS)} genomes, but gave ${count(genomes.length)}.`);
    }
    const known = new Map(ranked.map((member) => [JSON.stringify(member.genome), member]));
    return genomes.map((genome) => ({ genome, same: known.get(JSON.stringify(genome)) }));
  }

  function nextGeneration(ranked: readonly Member<G>[], rng: Rng): Child<G>[] {
    if (ranked.length === 0) return firstGeneration(setup, rng).map(newChild);
    if (spec.breed) return bred(ranked, rng);
    const elites = Math.min(breeding.elitism, ranked.length);
    const next = childrenOf(setup, breeding, ranked, plan.population - elites - breeding.immigrants, rng);
    for (let i = 0; i < breeding.immigrants; i++) next.push(newChild(randomGenome(setup, rng, [ranked[0].genome])));
    return elites === 0 ? next : ranked.slice(0, elites).map(again).concat(next);
  }

  return {
    start: () => ({ members: [], next: [] }),
    names: () => ['ga'],
    ask(state, step) {
      state.next = nextGeneration(state.members, step.rng);
      const genomes = new Array<G>(state.next.length);
      let count = 0;
      for (const child of state.next) if (!isKnown(child)) genomes[count++] = child.genome;
      genomes.length = count;
      return { genomes, trials: evenTrials(setup, step, genomes.length) };
    },
    tell(state, tried) {
      let told = 0;
      const members = new Array<Member<G>>(state.next.length);
      for (let i = 0; i < members.length; i++) {
        const child = state.next[i];
        if (isKnown(child)) members[i] = child.same!;
        else members[i] = child.same && remembers ? pooled(setup, child.same, tried[told++]) : tried[told++];
      }
      state.next = [];
      return (state.members = bestFirst(members));
    },
  };
}

export const gaAlgorithm: Algorithm = { isOpenEnded: false, finalists: 'best', make: (setup) => ga(setup) };
