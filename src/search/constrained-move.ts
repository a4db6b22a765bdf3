import { readDials, turnDials } from '../genome/coordinates.ts';
import type { Rng } from '../numeric/rng.ts';
import { admit } from '../problem/admit.ts';
import type { Subject } from '../problem/resolved-problem.ts';

export const placeOfDials = <G>({ kind }: Subject<G>, genome: G): number[] =>
  readDials(kind, genome).map((dial) => dial.at);

/** The genome with its dials at `to`, if that may be tried and a repair leaves it the same dials. */
export function turned<G>(subject: Subject<G>, genome: G, to: readonly number[], rng: Rng): G | undefined {
  const admitted = admit(subject, turnDials(subject.kind, genome, to), rng);
  if (admitted === undefined || !subject.spec.repair) return admitted;
  return readDials(subject.kind, admitted).length === to.length ? admitted : undefined;
}

/** Goes as much of the way to `to` as the constraints allow: a shorter move, or one of fewer dials. */
export function turnedToward<G>(subject: Subject<G>, genome: G, to: readonly number[], rng: Rng): G {
  const from = placeOfDials(subject, genome);
  for (let attempt = 0; attempt < 16; attempt++) {
    const share = (): number => (attempt === 0 ? 1 : attempt % 4 === 0 ? 1 / attempt : Number(rng.chance(0.7)));
    const result = turned(
      subject,
      genome,
      from.map((at, i) => at + share() * (to[i] - at)),
      rng,
    );
    if (result !== undefined) return result;
  }
  return genome;
}
