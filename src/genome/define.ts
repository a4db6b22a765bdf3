// Wraps a kind as the `Gene` that users see, and checks what their own operators return.
import { InvalidValue } from '../input/json.ts';
import { quote, requireKnown } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';
import { oneTrait, type Gene, type Kind, type Operators } from './kind.ts';
import { mutateTraits } from './mutation-sites.ts';

// A registered symbol, so that genes made by `ga-run/runtime` and by `ga-run` are one sort.
const KIND = Symbol.for('ga-run.kind');
const ATTEMPTS = 100;

export function defineGene<T>(kind: Kind<T>): Gene<T> {
  return Object.freeze({
    [KIND]: kind,
    sample: kind.sample,
    cross: kind.cross,
    mutate: (value: T, rng: Rng) => mutateTraits(kind, value, rng, 0),
    with: (operators: Partial<Operators<T>>) => defineGene(withOperators(kind, operators, 'with')),
  });
}

/** Undefined for anything but a gene. */
export const kindIfAny = <T>(gene: unknown): Kind<T> | undefined => (gene as { [KIND]?: Kind<T> } | undefined)?.[KIND];

export function kindOf<T>(gene: Gene<T>, what: string): Kind<T> {
  const kind = kindIfAny<T>(gene);
  if (!kind) throw new Error(`${what} must be a gene, such as gene.real(0, 1), but is ${quote(gene, 80)}.`);
  return kind;
}

/** An operator that is sometimes wrong is asked again. One that is never right is an error. */
export function withOperators<T>(base: Kind<T>, operators: Partial<Operators<T>>, where: string): Kind<T> {
  requireKnown(where, 'operator', operators, ['sample', 'mutate', 'cross']);
  for (const [name, operator] of Object.entries(operators)) {
    if (operator !== undefined && typeof operator !== 'function') {
      throw new Error(`${where}: ${name} must be a function, but is ${quote(operator)}.`);
    }
  }
  const { sample, mutate, cross } = operators;
  const kind = { ...base };
  if (mutate || cross) kind.drafts = undefined;
  const adopt = (value: unknown): T => base.adopt(value, '');

  if (sample) kind.sample = (rng) => insist('sample', () => adopt(sample(rng)));
  if (mutate) {
    const mutant = (value: T, rng: Rng): T => adopt(mutate(value, rng));
    const guarded = (value: T, rng: Rng): T => {
      const result = attempt(() => mutant(value, rng));
      if (!(result instanceof InvalidValue)) return result;
      insist('mutate', () => mutant(kind.sample(rng), rng));
      return value;
    };
    Object.assign(kind, oneTrait(guarded), { space: { ...base.space, isSealed: true } });
  }
  if (cross) {
    const children = (a: T, b: T, rng: Rng): [T, T] => {
      const pair = cross(a, b, rng);
      if (!Array.isArray(pair) || pair.length !== 2)
        throw new InvalidValue('the result', `is ${quote(pair)}, not two children`);
      return [adopt(pair[0]), adopt(pair[1])];
    };
    kind.swaps = undefined;
    kind.cross = (a, b, rng) => {
      const result = attempt(() => children(a, b, rng));
      if (!(result instanceof InvalidValue)) return result;
      insist('cross', () => children(kind.sample(rng), kind.sample(rng), rng));
      return [a, b];
    };
  }
  return kind;
}

function attempt<T>(make: () => T): T | InvalidValue {
  for (let tries = 1; ; tries++) {
    try {
      return make();
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      if (tries === ATTEMPTS) return error;
    }
  }
}

function insist<T>(operator: string, make: () => T): T {
  const result = attempt(make);
  if (!(result instanceof InvalidValue)) return result;
  throw new Error(
    `Your ${operator} operator gave no valid value in ${ATTEMPTS} tries. In the last, ${result.message}.`,
  );
}
