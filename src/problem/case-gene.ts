// `cases` as a gene: drawing a case, naming it, and the problem whose cases are some that a hunt has found.
import { givenGenome } from '../genome/given-genome.ts';
import type { Kind } from '../genome/kind.ts';
import { deepFreeze } from '../input/json.ts';
import { quote } from '../input/messages.ts';
import { withAmbient } from '../numeric/ambient.ts';
import { textKey } from '../numeric/keys.ts';
import { createRng } from '../numeric/rng.ts';
import type { Aim, Wish } from './aims.ts';
import type { ResolvedProblem } from './resolved-problem.ts';

/** A given case, or with null one that each trial draws for itself. */
export type Slot = { input: unknown } | null;

export const nameOfCase = (input: unknown): string => JSON.stringify(input);

/** A drawn case has a stream of its own, so that the trial's stream is the same as when that case is given. */
export function caseOfTrial(kind: Kind<unknown>, slot: Slot, seed: number): unknown {
  if (slot) return deepFreeze(slot.input);
  const rng = createRng(textKey('case', seed));
  return withAmbient(rng, () => kind.sample(rng));
}

export function caseNamed(kind: Kind<unknown>, name: unknown, where: string): unknown {
  let input: unknown;
  try {
    input = JSON.parse(name as string);
  } catch {
    const example = quote(nameOfCase(kind.sample(createRng(0))), 200);
    throw new Error(`${where} must be the case's JSON, such as ${example}, but is ${quote(name, 200)}.`);
  }
  return givenGenome(kind, input, where);
}

export const needsHunt = ({
  aims,
  forEveryKey = [],
}: {
  aims: readonly Aim[];
  forEveryKey?: readonly Wish[];
}): boolean => [...aims, ...forEveryKey].some(({ isHunted }) => isHunted);

/** The problem with some `drawn` cases for its plain goals, and then the `inputs` for its hunted ones. */
export function withCases<G>(
  resolved: ResolvedProblem<G>,
  inputs: readonly unknown[],
  drawn: number,
): ResolvedProblem<G> {
  const sides = Array.from({ length: drawn }, (_, at) => ({ case: at, flipped: false }));
  function inCases<A extends Wish>({ isHunted, ...rest }: A): A[] {
    const aim = rest as A;
    if (isHunted) return inputs.map((_, at) => ({ ...aim, case: drawn + at }));
    return drawn === 0 ? [] : [drawn === 1 ? { ...aim, case: 0 } : { ...aim, sides }];
  }
  return {
    ...resolved,
    cases: [...sides.map((): Slot => null), ...inputs.map((input): Slot => ({ input }))],
    caseNames: [...sides.map(() => 'a random case'), ...inputs.map(nameOfCase)],
    aims: resolved.aims.flatMap(inCases),
    forEveryKey: resolved.forEveryKey.flatMap(inCases),
    deterministic: drawn === 0 && (resolved.spec.deterministic ?? false),
  };
}
