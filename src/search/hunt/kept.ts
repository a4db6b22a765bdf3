// Which of a hunt's cases the searches go on tuning against.
import { identityOf } from '../../genome/identity.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import type { CandidateCase } from './candidate-cases.ts';
import type { Hunt } from './procedure.ts';
import { likelyOf } from './screening.ts';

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
/** A case this far inside its band, in standard deviations of one trial, is no threat yet. */
const SAFE = 0.1;

/**
 * The worst cases tend to be twins, and one nerf would mend them all. So it also takes those, among the cases near or
 * past an edge, that are least like any that it has. Past the limit, each hunt keeps as many as another.
 */
export function keptAfter<G>(hunt: Hunt<G>, before: readonly Kept[], foundIn: number): Kept[] {
  const { context } = hunt;
  const { kind, edges } = context;
  const pastOf = (candidate: CandidateCase): number =>
    Math.max(...edges.map((edge) => likelyOf(context, edge, candidate)));
  const taken = inTurns(edges.map((edge) => highest(hunt.worst, ADDED.worst, (one) => likelyOf(context, edge, one))));
  const nearEdge = hunt.entrants.filter((candidate) => pastOf(candidate) > -SAFE * Math.sqrt(edges[0].noiseVariance));
  const apart = ({ input }: CandidateCase): number =>
    Math.min(...[...taken, ...before].map((other) => kind.distance(input, other.input)));
  for (let i = 0; i < ADDED.unlike; i++) {
    const [unlike] = highest(nearEdge, 1, (candidate) => apart(candidate) * (SAFE + pastOf(candidate)));
    if (unlike && apart(unlike) > 0) taken.push(unlike);
  }

  const all = new Map(before.map((kept) => [identityOf(kind, kept.input), kept]));
  for (const candidate of taken) {
    const { input, identity } = candidate;
    const hasBroken = pastOf(candidate) > 0 || all.get(identity)?.hasBroken === true;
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
