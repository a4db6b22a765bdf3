// Finds out whether traits act apart. It changes one coordinate in the same way in two genomes. If that helps in one
// and harms in the other, what the trait is worth depends on the rest. Only the order of the scores counts.
//
// The portfolio uses it once, to share the trials between CMA-ES and differential evolution.
//
// Source: linkage identification by non-monotonicity detection, by Munetomo and Goldberg (1999).
import { clamp } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { movedToward, positionOf } from '../constrained-move.ts';
import type { Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';

const TESTS = 40;

/** The genomes that it tries. */
export const INTERPLAY_GENOMES = 4 * TESTS;

/** How far the tests reach from the best genome, as a share of each range. */
const REACH = 0.15;

/** Of the tests, half disagree where the other traits decide everything, and none where traits act apart. */
const MOST_DISAGREEING = 0.15;

/** Four genomes for each test: two near `genome`, each with either of two values for one coordinate. */
export function askInterplay<G>(setup: Setup<G>, genome: G, rng: Rng): G[] {
  const centre = positionOf(setup, genome);
  const near = (at: number): number => clamp(at + REACH * rng.normal(), 0, 1);
  return Array.from({ length: TESTS }).flatMap(() => {
    const changed = rng.int(0, centre.length - 1);
    const values = [near(centre[changed]), near(centre[changed])];
    return [centre.map(near), centre.map(near)].flatMap((rest) =>
      values.map((value) => movedToward(setup, genome, rest.with(changed, value), rng)),
    );
  });
}

/** Takes the genomes of `askInterplay`, in their order. A test with a tie says nothing. */
export function showsInterplay(tried: readonly Pick<Member<unknown>, 'score'>[]): boolean {
  const effect = (at: number): number => Math.sign(tried[at + 1].score / 2 - tried[at].score / 2);
  let [agreeing, disagreeing] = [0, 0];
  for (let at = 0; at < tried.length; at += 4) {
    const agreement = effect(at) * effect(at + 2);
    if (agreement > 0) agreeing++;
    if (agreement < 0) disagreeing++;
  }
  return disagreeing > MOST_DISAGREEING * (agreeing + disagreeing);
}
