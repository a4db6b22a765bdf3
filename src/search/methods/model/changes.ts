// Random changes to a genome: those that climb a model, which cost no trials, and the probes that teach it.
import { readCoordinates } from '../../../genome/coordinates.ts';
import { mutateTraits } from '../../../genome/mutation-sites.ts';
import { clamp, exp, square } from '../../../numeric/math.ts';
import { admit } from '../../../problem/admit.ts';
import { movedTo, movedToward } from '../constrained-move.ts';
import type { Criterion } from './criteria.ts';
import { best, type Option, type Proposing } from './options.ts';

export const mutantOf = <G>({ setup, rng }: Proposing<G>, genome: G): G | undefined =>
  admit(setup, mutateTraits(setup.kind, genome, rng), rng);

function changed<G>(proposing: Proposing<G>, genome: G, isFine: boolean): G | undefined {
  const { setup, rng } = proposing;
  const coordinates = readCoordinates(setup.kind, genome);
  if (coordinates.length === 0 || rng.chance(isFine ? 0.2 : 0.6)) return mutantOf(proposing, genome);
  const i = rng.int(0, coordinates.length - 1);
  const { at, spacing } = coordinates[i];
  // Most stats help one side, so what has not been seen yet is likeliest at an end of their ranges.
  const to = isFine
    ? clamp(at + rng.pick([-1, 1]) * Math.max(spacing, exp(rng.normal(-3, 0.8))), 0, 1)
    : rng.pick([0, 1, rng.float()]);
  return movedTo(setup, genome, coordinates.map((other) => other.at).with(i, to), rng);
}

/** The best that so many changes lead to. */
export function climb<G>(
  proposing: Proposing<G>,
  from: Option<G>,
  criterion: Criterion,
  { steps, isFine }: { steps: number; isFine: boolean },
): Option<G> {
  let top = from;
  for (let step = 0; step < steps; step++) {
    const genome = changed(proposing, top.genome, isFine);
    if (genome !== undefined) top = best([top, proposing.rate(genome)], criterion);
  }
  return top;
}

/**
 * Two genomes on opposite sides of `centre`. They lie nearer than `radius` where a share would else be more than
 * `spread` off on the latent scale, since trials that are nearly all won or all lost teach little.
 */
export function probes<G>(
  proposing: Proposing<G>,
  centre: Option<G>,
  { radius, spread }: { radius: number; spread: number },
): G[] {
  const { setup, prediction, rng, rate } = proposing;
  const coordinates = readCoordinates(setup.kind, centre.genome);
  if (coordinates.length === 0) return [centre.genome, mutantOf(proposing, centre.genome) ?? centre.genome];
  const moves = coordinates.map(() => (rng.chance(0.75) ? rng.pick([-1, 1]) * (0.5 + rng.float()) : 0));
  const roundings = coordinates.map(() => rng.float());
  function probeAt(size: number): G {
    // A coordinate whose steps are longer than the move takes one now and then.
    const to = coordinates.map(({ at, spacing }, i) => {
      const move = size * moves[i];
      const stepped = Math.sign(move) * Math.floor(Math.abs(move) / spacing + roundings[i]) * spacing;
      return clamp(at + (spacing > 0 ? stepped : move), 0, 1);
    });
    return movedToward(setup, centre.genome, to, rng);
  }
  const offBy = rate(probeAt(radius)).posteriors.map(({ latent, variance }, a) => {
    const own = centre.posteriors[a];
    return prediction.responses[a].isShare ? square(latent - own.latent) + Math.max(0, variance - own.variance) / 2 : 0;
  });
  const size = radius * Math.min(1, spread / Math.sqrt(Math.max(...offBy)));
  return [probeAt(size), probeAt(-size)];
}
