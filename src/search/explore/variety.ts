// What makes a bank's members differ in kind: how far apart they must lie, and how many may hold the same choice. Both
// are measured against random genomes, so they suit any gene.
import { observe } from '../../genome/observe.ts';
import { ascending, quantile } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { randomGenome } from '../first-generation.ts';
import { NICHE } from '../niches.ts';
import type { ExploreSetup } from './setup.ts';

export interface VarietyLimits {
  /** The least distance between members of one niche, and of any two. */
  inNiche: number;
  inBank: number;
  /** The share of random genomes that hold each choice. */
  shares: Map<string, number>;
}

export interface Placed<G> {
  genome: G;
  niche: number;
}

const SAMPLES = 600;
/** In a larger bank, a design need differ only from its own niche's members and from so many of the latest. */
const MOST_COMPARED = 100;
/** Members lie at least this share of the usual distance apart, where the genome has room for that. */
const APART = 0.4;
/** Nearer than this, two members of a niche would differ only in a last digit. */
const LAST_DIGIT = NICHE / 5;

/** Such as "squad[].type Archer". The places of an array count as one, so that a unit is the same in any slot. */
export function choicesIn<G>({ kind }: ExploreSetup<G>, genome: G): string[] {
  const choices = new Set<string>();
  observe(kind, genome, '', (path, seen) => {
    if (typeof seen === 'string') choices.add(`${path.replace(/\[\d+]/g, '[]')} ${seen}`);
  });
  return [...choices];
}

export function varietyLimitsOf<G>(setup: ExploreSetup<G>, given: readonly G[], rng: Rng): VarietyLimits {
  const { kind, niches, each } = setup;
  const genomes: G[] = [];
  while (genomes.length < SAMPLES) genomes.push(randomGenome(setup, rng, [...given, ...genomes.slice(0, 20)]));
  const pairs = [1, 2].flatMap((step) =>
    genomes.map((genome, i) => kind.distance(genome, genomes[(i + step) % SAMPLES])),
  );
  const distances = ascending(pairs);
  const apart = (share: number): number => Math.min(APART * quantile(distances, 0.5), quantile(distances, share));
  const shares = new Map<string, number>();
  for (const choice of genomes.flatMap((genome) => choicesIn(setup, genome)))
    shares.set(choice, (shares.get(choice) ?? 0) + 1 / SAMPLES);
  const inNiche = Math.max(apart(1 / (4 * each)), Math.min(LAST_DIGIT, apart(0.5)));
  return { inNiche, inBank: apart(1 / (40 * niches * each)), shares };
}

/** Says whether a genome would add something to a niche, beside those that have been `add`ed. */
export interface VarietyCheck<G> {
  add(placed: Placed<G>): void;
  /** No member of its own niche is near it. */
  isApart(placed: Placed<G>): boolean;
  admits(placed: Placed<G>): boolean;
}

/**
 * A goal may need one particular choice, or leave little room, so with each step of `relaxation` the rules ask less.
 * With an objective, a niche keeps its best whatever the other niches hold.
 */
export function varietyCheckOf<G>(
  setup: ExploreSetup<G>,
  { inNiche, inBank, shares }: VarietyLimits,
  relaxation: number,
): VarietyCheck<G> {
  const { kind, niches, each, objectives } = setup;
  const isLocal = objectives.length > 0;
  const places = isLocal ? each : niches * each;
  const within = Math.max(inNiche / (1 + relaxation / 4), Math.min(inNiche, LAST_DIGIT));
  const [byNiche, latest] = [new Map<number, G[]>(), [] as G[]];
  const held = new Map<string, number>();
  const keysOf = ({ genome, niche }: Placed<G>): [key: string, choice: string][] =>
    choicesIn(setup, genome).map((choice) => [isLocal ? `${niche} ${choice}` : choice, choice]);

  function mostWith(choice: string): number {
    const share = Math.min(1, shares.get(choice) ?? 0);
    const usual = share * places + 2 * Math.sqrt(share * (1 - share) * places);
    return Math.ceil(Math.max(2, usual - 1e-9)) * (1 + relaxation * relaxation);
  }
  const isNear = (genome: G, others: readonly G[], least: number): boolean =>
    least > 0 && others.some((other) => kind.distance(genome, other) < least);
  const clears = ({ genome, niche }: Placed<G>, elsewhere: number): boolean =>
    !isNear(genome, byNiche.get(niche) ?? [], within) && !isNear(genome, latest, elsewhere);

  return {
    add(placed) {
      byNiche.set(placed.niche, [...(byNiche.get(placed.niche) ?? []), placed.genome]);
      if (latest.push(placed.genome) > MOST_COMPARED) latest.shift();
      for (const [key] of keysOf(placed)) held.set(key, (held.get(key) ?? 0) + 1);
    },
    isApart: (placed) => clears(placed, 0),
    admits: (placed) =>
      keysOf(placed).every(([key, choice]) => (held.get(key) ?? 0) < mostWith(choice)) &&
      clears(placed, isLocal || relaxation > 2 ? 0 : inBank / (1 + 3 * relaxation)),
  };
}
