// Decides whether a genome may be tried: it is repaired, then checked against its gene and the constraints.
import { InvalidValue } from '../input/json.ts';
import { count, quote } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';
import type { ResolvedProblem } from './resolved-problem.ts';

const SAMPLES = 20_000;

function brokenRule<G>({ spec, params }: ResolvedProblem<G>, genome: G): string | undefined {
  for (const name in spec.constraints) {
    const holds: unknown = spec.constraints[name](genome, params);
    if (holds === false) return `it breaks the constraint "${name}"`;
    if (holds !== true) {
      throw new Error(
        `The constraint "${name}" must give true or false, but gave ${quote(holds)} for ${quote(genome)}.`,
      );
    }
  }
  return undefined;
}

/** A genome that may be tried, or the reason why not. */
export type Ruling<G> = { genome: G; refusal?: undefined } | { refusal: string };

/** `foreign` marks a value that user code made, and that may lie outside the gene until it is repaired. */
export function judge<G>(resolved: ResolvedProblem<G>, value: G, rng: Rng | undefined, foreign = false): Ruling<G> {
  const { spec, kind, params } = resolved;
  const repaired = spec.repair && rng ? spec.repair(value, { rng, params }) : value;
  let genome = repaired;
  try {
    if (foreign || repaired !== value) genome = kind.adopt(repaired, '');
  } catch (error) {
    if (error instanceof InvalidValue)
      return { refusal: `${repaired === value ? '' : 'after repair, '}${error.message}` };
    throw error;
  }
  const refusal = brokenRule(resolved, genome);
  return refusal ? { refusal } : { genome };
}

/** Undefined if the genome may not be tried. */
export function admit<G>(resolved: ResolvedProblem<G>, genome: G, rng: Rng): G | undefined {
  if (!resolved.spec.repair && !resolved.spec.constraints) return genome;
  const ruling = judge(resolved, genome, rng);
  return ruling.refusal === undefined ? ruling.genome : undefined;
}

/** The first of several attempts that may be tried. */
export function admitAny<G>(
  resolved: ResolvedProblem<G>,
  attempts: number,
  make: (attempt: number) => G,
  rng: Rng,
): G | undefined {
  for (let attempt = 0; attempt < attempts; attempt++) {
    const genome = admit(resolved, make(attempt), rng);
    if (genome !== undefined) return genome;
  }
  return undefined;
}

/** A random genome that may be tried. Where those are too rare to draw, a mutant of a `known` one. */
export function newcomer<G>(resolved: ResolvedProblem<G>, rng: Rng, known: readonly G[], mutate: (genome: G) => G): G {
  const refusals = new Map<string, number>();
  for (let attempt = 0; attempt < (known.length > 0 ? SAMPLES / 50 : SAMPLES); attempt++) {
    const ruling = judge(resolved, resolved.kind.sample(rng), rng);
    if (ruling.refusal === undefined) return ruling.genome;
    refusals.set(ruling.refusal, (refusals.get(ruling.refusal) ?? 0) + 1);
  }
  if (known.length > 0) return admitAny(resolved, 50, () => mutate(rng.pick(known)), rng) ?? rng.pick(known);
  const reasons = [...refusals].sort((a, b) => b[1] - a[1]).slice(0, 5);
  throw new Error(
    `None of ${count(SAMPLES)} random genomes may be tried: ${reasons.map(([why, times]) => `${why} (${count(times)} times)`).join('; ')}. ` +
      'Loosen the rule, or add a repair or a start that meets it.',
  );
}

/** What user code made, mended. A refused genome gives way to `standIn`; if all are refused, the code is wrong. */
export function admitMade<G>(
  resolved: ResolvedProblem<G>,
  maker: string,
  made: readonly G[],
  rng: Rng,
  standIn?: G,
): G[] {
  if (!Array.isArray(made)) throw new Error(`${maker} must give a list of genomes, but gave ${quote(made, 80)}.`);
  const rulings = made.map((genome: G) => judge(resolved, genome, rng, true));
  if (made.length > 0 && rulings.every(({ refusal }) => refusal)) {
    throw new Error(`${maker} gave no genome that may be tried. In the first, ${rulings[0].refusal}.`);
  }
  return rulings.flatMap((ruling) =>
    ruling.refusal === undefined ? [ruling.genome] : standIn === undefined ? [] : [standIn],
  );
}
