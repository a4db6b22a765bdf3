// The genomes that a deterministic search has tried, so that it plays none twice.
import { sizeOf, type Kind } from '../genome/kind.ts';
import { sameJson } from '../input/json.ts';
import { hashOf } from '../numeric/keys.ts';
import type { Member } from './score.ts';
import type { Setup } from './setup.ts';

type Index<G> = Map<number, Member<G>>;

/** When `recent` is full it takes the place of `older`, whose genomes are forgotten. */
export interface KnownGenomes<G> {
  recent: Index<G>;
  older: Index<G>;
}

/** The size of `recent`. It bounds the memory of a long run. */
const ROOM = { genomes: 50_000, traits: 1_000_000 };

/**
 * Looking a genome up takes longer than breeding it. A long run of large genomes is a fast game's, with few repeats.
 */
export function remembersGenomes<G>({ deterministic, kind, plan, cases }: Setup<G>): boolean {
  const isLarge = typeof kind.size === 'number' && kind.size >= 20;
  const isLong = Math.min(plan.search / cases.length, plan.generations * plan.population) > 10_000;
  return deterministic && !(isLarge && isLong);
}

/** Where the entry for this genome is, or would go. Genomes with one hash take the keys that follow it. */
function slotOf<G>(index: Index<G>, genome: G, hash: number): number {
  let slot = hash >> 2;
  for (let held; (held = index.get(slot)) && !sameJson(held.genome, genome);) slot++;
  return slot;
}

export interface Recall<G> {
  /** The genomes that must be played, each once. */
  unknown: G[];
  /** Takes those, played, and gives a member for every genome that was asked for. */
  complete(played: readonly Member<G>[]): Member<G>[];
}

/** `known` changes only when `complete` is called. */
export function recall<G>(known: KnownGenomes<G>, kind: Kind<G>, asked: readonly G[]): Recall<G> {
  const { recent, older } = known;
  const fresh: Index<G> = new Map();
  const unknown: G[] = [];
  const waiting: { member: Member<G>; hash: number }[] = [];
  const members = asked.map((genome) => {
    const hash = hashOf(genome);
    const old = recent.get(slotOf(recent, genome, hash)) ?? older.get(slotOf(older, genome, hash));
    if (old) return old;
    const slot = slotOf(fresh, genome, hash);
    if (!fresh.has(slot)) {
      const member = { genome, tally: undefined!, score: NaN };
      fresh.set(slot, member);
      unknown.push(genome);
      waiting.push({ member, hash });
    }
    return fresh.get(slot)!;
  });
  return {
    unknown,
    complete(played) {
      waiting.forEach(({ member, hash }, i) => {
        member.tally = played[i].tally;
        member.score = played[i].score;
        recent.set(slotOf(recent, member.genome, hash), member);
      });
      const traits = asked.length > 0 ? sizeOf(kind, asked[0]) : 1;
      if (recent.size >= Math.min(ROOM.genomes, ROOM.traits / traits))
        [known.older, known.recent] = [recent, new Map()];
      return members;
    },
  };
}
