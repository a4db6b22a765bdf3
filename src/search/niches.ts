// Picks good genomes that differ from each other, for `keep` and for the race.
import type { Kind } from '../genome/kind.ts';
import { sameJson } from '../input/json.ts';
import { bestFirst, FAILED, type Member } from './score.ts';

/** Genomes nearer than this, by their gene's distance, are one design. */
export const NICHE = 0.1;

/** Up to `wanted` of the members, in their order, passing over any that is near one already taken. */
function apart<G>(kind: Kind<G>, members: readonly Member<G>[], wanted: number, radius: number): Member<G>[] {
  const taken: Member<G>[] = [];
  for (const member of members) {
    if (taken.length === wanted) break;
    const isNear = ({ genome }: Member<G>): boolean =>
      radius > 0 ? kind.distance(genome, member.genome) < radius : sameJson(genome, member.genome);
    if (member.score > FAILED && !taken.some(isNear)) taken.push(member);
  }
  return taken;
}

/**
 * `wanted` members that differ from each other, the `tuned` ones first. Where there are not enough, it accepts smaller
 * differences among the tuned, then takes others too, and at last any that are not equal.
 */
export function different<G>(
  kind: Kind<G>,
  others: readonly Member<G>[],
  wanted: number,
  tuned: readonly Member<G>[] = [],
): Member<G>[] {
  const members = [...tuned, ...others];
  for (const field of [tuned, members]) {
    for (const radius of [NICHE, NICHE / 2, NICHE / 5]) {
      const taken = apart(kind, field, wanted, radius);
      if (taken.length === wanted) return taken;
    }
  }
  return distinct(kind, members, wanted);
}

export const distinct = <G>(kind: Kind<G>, members: readonly Member<G>[], wanted: number): Member<G>[] =>
  apart(kind, members, wanted, 0);

/** The best of each niche so far. A genome that is tried again is known by its newest score. */
export function updateNiches<G>(
  kind: Kind<G>,
  hall: Member<G>[],
  members: readonly Member<G>[],
  size: number,
): Member<G>[] {
  const older = hall.filter(({ genome }) => !members.some((member) => sameJson(member.genome, genome)));
  return apart(kind, bestFirst([...older, ...members.slice(0, 200)]), size, NICHE);
}
