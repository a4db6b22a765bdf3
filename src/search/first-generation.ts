// Makes a search's first generation, from the baseline, `start`, earlier runs and random genomes.
import { createCoverage } from '../genome/choice-coverage.ts';
import { mutateTraits } from '../genome/mutation-sites.ts';
import { sameJson } from '../input/json.ts';
import type { Rng } from '../numeric/rng.ts';
import { admit, admitMade, judge, newcomer } from '../problem/admit.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { distinct } from './niches.ts';
import { bestFirst, membersOf } from './score.ts';
import type { Setup } from './setup.ts';

const COVER_ATTEMPTS = 30;

/** The baseline as it is, never repaired: it stands for what the game ships. */
export function baselineOf<G>(resolved: ResolvedProblem<G>): G | undefined {
  if (resolved.spec.baseline === undefined) return undefined;
  const ruling = judge(resolved, resolved.spec.baseline, undefined, true);
  if (ruling.refusal === undefined) return ruling.genome;
  throw new Error(`The baseline cannot join the search: ${ruling.refusal}.`);
}

/** The baseline first, then `start`. */
export function givenGenomes<G>(setup: ResolvedProblem<G> & { plan: { population: number } }, rng: Rng): G[] {
  const { spec, params, plan } = setup;
  const started =
    typeof spec.start === 'function'
      ? admitMade(setup, 'start', spec.start({ rng, params, population: plan.population }), rng)
      : (spec.start ?? []).map((genome, i) => {
          const ruling = judge(setup, genome, rng, true);
          if (ruling.refusal === undefined) return ruling.genome;
          throw new Error(`start[${i}] cannot join the search: ${ruling.refusal}.`);
        });
  if (started.length > plan.population) {
    throw new Error(`start has ${started.length} genomes, more than the population of ${plan.population}.`);
  }
  const baseline = baselineOf(setup);
  if (baseline === undefined) return started;
  const twin = started.findIndex((genome) => sameJson(genome, baseline));
  return [baseline, ...started.filter((_, i) => i !== twin)].slice(0, plan.population);
}

/** A random genome that may be tried. */
export const randomGenome = <G>(resolved: ResolvedProblem<G>, rng: Rng, known: readonly G[]): G =>
  newcomer(resolved, rng, known, (genome) => mutateTraits(resolved.kind, genome, rng));

/** Those of earlier runs that best meet this one's goals fill half of the places that are left. */
function withEarlier<G>(setup: Setup<G>, given: G[]): G[] {
  const tried = setup.earlier?.tried.filter(({ mayBeTried }) => mayBeTried).reverse() ?? [];
  const members = membersOf(
    setup,
    tried.map(({ genome }) => genome),
    tried.map(({ tally }) => tally),
  );
  const fresh = bestFirst(members).filter(({ genome }) => !given.some((other) => sameJson(other, genome)));
  const places = Math.ceil((setup.plan.population - given.length) / 2);
  return [...given, ...distinct(setup.kind, fresh, places).map(({ genome }) => genome)];
}

export function firstGeneration<G>(setup: Setup<G>, rng: Rng): G[] {
  const genomes = withEarlier(setup, givenGenomes(setup, rng));
  const coverage = createCoverage(setup.kind);
  let covering = setup.settings.fill !== 'random';
  if (covering) genomes.forEach(coverage.add);
  for (let idle = 0; genomes.length < setup.plan.population;) {
    let genome = randomGenome(setup, rng, genomes);
    if (covering) {
      let gain = coverage.gain(genome);
      const isEnough = (attempt: number): boolean => attempt >= (gain > 0 ? 4 : COVER_ATTEMPTS);
      for (let attempt = 0; !isEnough(attempt) && !coverage.isComplete(); attempt++) {
        const base = attempt < 2 ? genome : randomGenome(setup, rng, genomes);
        const steered = admit(setup, coverage.steer(base, attempt % 2 ? 0.4 : 1, rng), rng);
        const more = steered === undefined ? 0 : coverage.gain(steered);
        if (more > gain) [genome, gain] = [steered!, more];
      }
      coverage.add(genome);
      // Values that the constraints forbid can never be covered.
      idle = gain > 0 ? 0 : idle + 1;
      covering = idle < 5;
    }
    genomes.push(genome);
  }
  return genomes;
}
