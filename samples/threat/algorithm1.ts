// Algorithm 1 of Harisa, Nugroho, Umaroh and Astuti 2023 (2.2).
import type { Gene, Space } from 'ga-run';

const CROSSOVER = 0.05;
const MUTATION = 0.05;

/** The `start` and `breed` of a problem, for any genome. */
export function algorithm1<G>(genome: Gene<G>, sample: G): Required<Pick<Space<G, unknown>, 'start' | 'breed'>> {
  return {
    // Each clone is made from the one before, so they wander away from the sample.
    start({ rng, population }) {
      const clones = [sample];
      while (clones.length < population) clones.push(genome.mutate(clones.at(-1)!, rng));
      return clones;
    },
    // The paper adds clones and never says who makes room for them. Here the worse half does.
    breed(ranked, { rng, population }) {
      const kept = ranked.slice(0, Math.ceil(population / 2)).map((member) => member.genome);
      const clones = kept.slice(0, population - kept.length).map((parent) => genome.mutate(parent, rng));
      return [...kept, ...clones]
        .map((member) => (rng.chance(CROSSOVER) ? genome.cross(member, kept[0], rng)[0] : member))
        .map((member) => (rng.chance(MUTATION) ? genome.mutate(member, rng) : member));
    },
  };
}
