// `gene.choice`, and its special cases `gene.bool` and `gene.fixed`.
import { frozenCopy, InvalidValue, sameJson } from '../../input/json.ts';
import { quote } from '../../input/messages.ts';
import { defineGene } from '../define.ts';
import { oneTrait, swapOrBlend, type Gene } from '../kind.ts';

/** One of the given values, which have no order. */
export function choice<const T>(values: readonly T[]): Gene<T> {
  if (!Array.isArray(values) || values.length === 0) {
    throw new Error(`gene.choice needs a list of at least one value, but got ${quote(values)}.`);
  }
  const given: readonly T[] = frozenCopy(values, 'gene.choice: values');
  const options = [...new Map(given.map((value) => [JSON.stringify(value), value])).values()];
  const indexOf = (value: unknown): number =>
    typeof value === 'object' ? options.findIndex((option) => sameJson(option, value)) : options.indexOf(value as T);

  return defineGene<T>({
    space: { type: 'choice', options },
    shape: `choice ${JSON.stringify(options)}`,
    sample: (rng) => rng.pick(options),
    ...swapOrBlend<T>(),
    ...oneTrait(
      (value, rng) => options[(indexOf(value) + rng.int(1, options.length - 1)) % options.length],
      options.length > 1,
    ),
    adopt(value, path) {
      const index = indexOf(value);
      if (index < 0) throw new InvalidValue(path, `is ${quote(value)}, not one of ${quote(options)}`);
      return options[index];
    },
    distance: (a, b) => (sameJson(a, b) ? 0 : 1),
    observe: (value, path, report) => void (options.length > 1 && report(path, labelOf(value))),
  });
}

/** True or false. */
export const bool = (): Gene<boolean> => choice([false, true]);

/** A value that never changes, such as a locked stat. */
export const fixed = <const T>(value: T): Gene<T> => choice([frozenCopy(value, 'gene.fixed: the value')]);

export const labelOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
