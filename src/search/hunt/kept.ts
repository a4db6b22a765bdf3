// Which of a hunt's cases the searches go on tuning against.
import { identityOf } from '../../genome/identity.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Ledger } from '../../trials/ledger.ts';
import { likelyOf } from './finding.ts';
import { huntingOf, type Hunt } from './hunt.ts';
import type { Suspect } from './suspects.ts';

export interface Kept {
  input: unknown;
  /** The hunt that found it. */
  foundIn: number;
  /** It has broken a goal, and so would again if the search forgot it. */
  hasBroken: boolean;
}

/** Each costs the searches trials. */
const MOST_KEPT = 16;
/** From one hunt: the worst for each edge, and others that are unlike them. */
const ADDED = { worst: 2, unlike: 3 };
/** A case this far inside its band, in one trial's luck, is no threat yet. */
const SAFE = 0.1;

/**
 * The worst cases tend to be twins, and one nerf would mend them all. So it also takes those, among the cases near or
 * past an edge, that are least like any that it has. Past the limit, each hunt keeps as many as another.
 */
export function keptAfter<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  hunt: Hunt<G>,
  before: readonly Kept[],
  foundIn: number,
): Kept[] {
  const hunting = huntingOf(resolved, ledger, hunt);
  const { kind, edges } = hunting;
  const pastOf = (suspect: Suspect): number => Math.max(...edges.map((edge) => likelyOf(hunting, edge, suspect)));
  const taken = inTurns(edges.map((edge) => highest(hunt.worst, ADDED.worst, (one) => likelyOf(hunting, edge, one))));
  const threats = hunt.entrants.filter((suspect) => pastOf(suspect) > -SAFE * Math.sqrt(edges[0].luck));
  const apart = ({ input }: Suspect): number =>
    Math.min(...[...taken, ...before].map((other) => kind.distance(input, other.input)));
  for (let i = 0; i < ADDED.unlike; i++) {
    const [unlike] = highest(threats, 1, (suspect) => apart(suspect) * (SAFE + pastOf(suspect)));
    if (unlike && apart(unlike) > 0) taken.push(unlike);
  }

  const all = new Map(before.map((kept) => [identityOf(kind, kept.input), kept]));
  for (const suspect of taken) {
    const { input, identity } = suspect;
    const hasBroken = pastOf(suspect) > 0 || all.get(identity)?.hasBroken === true;
    all.set(identity, { input, foundIn, ...all.get(identity), hasBroken });
  }
  const latestFirst = Array.from({ length: foundIn + 2 }, (_, i) => foundIn - i);
  const byHunt = (hasBroken: boolean): Kept[] =>
    inTurns(
      latestFirst.map((at) => [...all.values()].filter((kept) => kept.foundIn === at && kept.hasBroken === hasBroken)),
    );
  const [broken, near] = [byHunt(true), byHunt(false)];
  return [...broken.slice(0, MOST_KEPT - Math.min(near.length, 4)), ...near.slice(0, MOST_KEPT / 2)].slice(
    0,
    MOST_KEPT,
  );
}
