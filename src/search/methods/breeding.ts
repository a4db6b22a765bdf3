// The built-in GA step: who stays, and the children of the rest. The GA and NSGA-II use it, unless the problem has `breed`.
//
// Source: elitism as in De Jong (1975).
import { sizeOf, type Kind } from '../../genome/kind.ts';
import { MutationSites } from '../../genome/mutation-sites.ts';
import { sameJson } from '../../input/json.ts';
import type { Rng } from '../../numeric/rng.ts';
import { admit } from '../../problem/admit.ts';
import type { Settings } from '../../problem/settings.ts';
import type { Member } from '../score.ts';
import type { Setup } from '../setup.ts';
import { selectors } from './selection.ts';

export type Breeding = Required<
  Pick<Settings, 'selection' | 'tournamentSize' | 'elitism' | 'crossover' | 'mutation' | 'immigrants'>
> &
  Pick<Settings, 'mutationSize'>;

const ATTEMPTS = 20;
/** With this many, a mutant is too seldom its parent again to be worth comparing. */
const MANY_TRAITS = 20;

/** The GA's settings with their defaults, and `elitism` as a count. */
export function breedingOf<G>({ settings, plan, deterministic }: Setup<G>): Breeding {
  const { population } = plan;
  const { selection = 'tournament', tournamentSize = 3, crossover = 0.8, mutation = 0.8, immigrants = 0 } = settings;
  // Under noise, survivors are tried again and so come to be known well: more of them stay.
  const usual = deterministic && selection !== 'elites' ? Math.min(2, population >> 1) : Math.round(population / 3);
  const given = settings.elitism ?? Math.max(0, Math.min(usual, population - immigrants));
  const elitism = given < 1 ? Math.floor(given * population + 0.5 + 1e-9) : given;
  if (elitism + immigrants > population) {
    const who = [elitism > 0 && `elitism keeps ${elitism}`, immigrants > 0 && `immigrants adds ${immigrants}`];
    throw new Error(`${who.filter(Boolean).join(' and ')}, but the population is only ${population}.`);
  }
  if (selection === 'elites' && elitism === 0) {
    throw new Error(
      `selection: 'elites' needs at least one elite, but elitism (${given}) keeps none of ${population}.`,
    );
  }
  return { selection, tournamentSize, elitism, crossover, mutation, mutationSize: settings.mutationSize, immigrants };
}

/** A child, or the parent itself where nothing changed it. */
export interface Child<G> {
  genome: G;
  same?: Member<G>;
}

export const newChild = <G>(genome: G): Child<G> => ({ genome, same: undefined });

export const again = <G>(member: Member<G>): Child<G> => ({ genome: member.genome, same: member });

export function childrenOf<G>(
  setup: Setup<G>,
  breeding: Breeding,
  ranked: readonly Member<G>[],
  wanted: number,
  rng: Rng,
): Child<G>[] {
  const { kind } = setup;
  const select = selectors[breeding.selection](ranked, {
    tournamentSize: breeding.tournamentSize,
    elites: Math.min(breeding.elitism, ranked.length),
  });
  const children: Child<G>[] = [];
  let refused = 0;
  const isLarge = typeof kind.size === 'number' && kind.size >= MANY_TRAITS;

  const sites = new MutationSites(rng, breeding.mutationSize);
  const drafts = kind.drafts ?? kind;

  /** `maker` made the genome, and so knows whether it may be changed in place. */
  function raise(genome: G, parent: Member<G>, maker: Pick<Kind<G>, 'vary'>): void {
    const size = rng.chance(breeding.mutation) ? sizeOf(kind, genome) : 0;
    const mutates = size > 0;
    const varied = mutates ? maker.vary(genome, sites.aim(size), rng) : Object.freeze(genome);
    // By value: a search that goes on from a snapshot holds copies, and must decide as an unbroken one does.
    const isSame = !(mutates && isLarge) && sameJson(varied, parent.genome);
    const admitted = isSame ? undefined : admit(setup, varied, rng);
    if (admitted === undefined && !isSame && ++refused < ATTEMPTS) return;
    refused = 0;
    children.push(admitted === undefined ? again(parent) : newChild(admitted));
  }

  while (children.length < wanted) {
    const a = ranked[select(rng)];
    const b = ranked[select(rng)];
    const crosses = rng.chance(breeding.crossover);
    const pair = crosses ? drafts.cross(a.genome, b.genome, rng) : [a.genome, b.genome];
    raise(pair[0], a, crosses ? drafts : kind);
    if (children.length < wanted) raise(pair[1], b, crosses ? drafts : kind);
  }
  return children;
}
