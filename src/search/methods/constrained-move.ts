// Moves a genome's coordinates as far toward a point as its constraints allow.
import { readCoordinates, withCoordinates } from '../../genome/coordinates.ts';
import type { Rng } from '../../numeric/rng.ts';
import { admit } from '../../problem/admit.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';

export const positionOf = <G>({ kind }: ResolvedProblem<G>, genome: G): number[] =>
  readCoordinates(kind, genome).map((coordinate) => coordinate.at);

/** The genome with its coordinates at `to`, if that may be tried and a repair leaves it the same coordinates. */
export function movedTo<G>(resolved: ResolvedProblem<G>, genome: G, to: readonly number[], rng: Rng): G | undefined {
  const admitted = admit(resolved, withCoordinates(resolved.kind, genome, to), rng);
  if (admitted === undefined || !resolved.spec.repair) return admitted;
  return readCoordinates(resolved.kind, admitted).length === to.length ? admitted : undefined;
}

/** Goes as much of the way to `to` as the constraints allow: a shorter move, or one of fewer coordinates. */
export function movedToward<G>(resolved: ResolvedProblem<G>, genome: G, to: readonly number[], rng: Rng): G {
  const from = positionOf(resolved, genome);
  for (let attempt = 0; attempt < 16; attempt++) {
    const share = (): number => (attempt === 0 ? 1 : attempt % 4 === 0 ? 1 / attempt : Number(rng.chance(0.7)));
    const result = movedTo(
      resolved,
      genome,
      from.map((at, i) => at + share() * (to[i] - at)),
      rng,
    );
    if (result !== undefined) return result;
  }
  return genome;
}
