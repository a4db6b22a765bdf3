// New designs for the niches that need them: a fifth at random, and the rest bred from those that came nearest.
//
// Source: MAP-Elites (Mouret and Clune 2015), with the line operator of Vassiliades and Mouret (2018).
import { readCoordinates, withCoordinates } from '../../genome/coordinates.ts';
import { identityOf } from '../../genome/identity.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { textKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import { admit } from '../../problem/admit.ts';
import { NO_TRIALS } from '../../trials/tally.ts';
import { randomGenome } from '../first-generation.ts';
import type { Design, Round } from './state.ts';

const RANDOM_SHARE = 0.2;
const ATTEMPTS = 12;
/** A parent that has had this many children ranks as if twice as far, so that one hilltop cannot hold the search. */
const MANY_CHILDREN = 24;
/** A misfit below this counts as being there. */
const THERE = 0.3;
/**
 * From a larger pool, a niche's parents come from its own candidates, its last parents, and some that are drawn at
 * random.
 */
const WEIGHED = { whole: 1200, drawn: 120 };

/** Undefined for a genome that has been tried. */
export function designOf<G>({ setup, state }: Pick<Round<G>, 'setup' | 'state'>, genome: G): Design<G> | undefined {
  const key = textKey(identityOf(setup.kind, genome));
  if (state.seen.has(key)) return undefined;
  state.seen.add(key);
  return { genome, tally: NO_TRIALS, uses: 0 };
}

/** Best first. With an objective, those that seem to belong to the niche go by that. `own` are its candidates. */
export function parentsFor<G>(
  { setup, state, criteria, rng }: Round<G>,
  niche: number,
  wanted: number,
  own: readonly Design<G>[],
): Design<G>[] {
  const { pool, parents } = state;
  const drawn = (): Design<G>[] => Array.from({ length: WEIGHED.drawn }, () => rng.pick(pool));
  const some = pool.length <= WEIGHED.whole ? pool : [...new Set([...own, ...(parents.get(niche) ?? []), ...drawn()])];
  const nearest = highest(
    some,
    wanted,
    ({ tally, uses }) => -(THERE + criteria.misfitOf(tally, niche)) * (1 + uses / MANY_CHILDREN),
  );
  parents.set(niche, nearest);
  if (setup.objectives.length === 0) return nearest;
  const inside = some.filter(({ tally }) =>
    criteria.candidaciesOf(tally).some((one) => one.niche === niche && one.chance > 0.3),
  );
  const best = highest(
    inside,
    wanted,
    ({ tally }) => criteria.objectiveOf(tally).objective - criteria.objectiveOf(tally).error,
  );
  return [...new Set([...best, ...nearest])].slice(0, wanted);
}

/** A step along the line between two genomes, which follows a band where single traits would leave it. */
function alongLine<G>({ setup: { kind }, rng }: Round<G>, from: G, to: G): G {
  const [own, other] = [from, to].map((genome) => readCoordinates(kind, genome));
  const share = rng.normal(0, 0.5);
  const moved = own.map(({ at }, i) => clamp(at + share * (other[i].at - at) + rng.normal(0, 0.01), 0, 1));
  return withCoordinates(kind, from, moved);
}

/** Each later `attempt` strays further. */
function childOf<G>(round: Round<G>, parents: readonly Design<G>[], attempt: number): G {
  const { setup, state, rng } = round;
  const { kind } = setup;
  const parent = parents[Math.floor(parents.length * rng.float() * rng.float())];
  const mate = rng.pick(rng.chance(0.7) ? parents : state.pool);
  if (attempt === 0) parent.uses++;
  const [size, mates] = [parent, mate].map(({ genome }) => readCoordinates(kind, genome).length);
  const way = parent === mate ? 1 : rng.float();
  let child = parent.genome;
  if (way < 0.3 && size > 0 && size === mates && typeof kind.size === 'number')
    child = alongLine(round, child, mate.genome);
  else if (way < 0.45) [child] = kind.cross(child, mate.genome, rng);
  else child = mutateTraits(kind, child, rng);
  for (let more = attempt >> 1; more > 0; more--) child = mutateTraits(kind, child, rng);
  return child;
}

/** Fewer than `wanted` where new ones are hard to find. */
export function offspringFor<G>(
  round: Round<G>,
  niche: number,
  parents: readonly Design<G>[],
  wanted: number,
): Design<G>[] {
  const { setup, variety, rng } = round;
  const known = parents.map(({ genome }) => genome);
  function newDesign(): Design<G> | undefined {
    const isRandom = parents.length === 0 || rng.chance(RANDOM_SHARE);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const isDrawn = isRandom || attempt >= ATTEMPTS - 2;
      const genome = isDrawn ? randomGenome(setup, rng, known) : admit(setup, childOf(round, parents, attempt), rng);
      const design = genome !== undefined && variety.admits({ genome, niche }) && designOf(round, genome);
      if (design) return design;
    }
    return undefined;
  }
  return Array.from({ length: wanted }, newDesign).filter((design) => design !== undefined);
}
