// What a patch edits as a whole: a choice, a list, an order, an allocation, a curve, a table with a trend, or a variant.
import { readCoordinates, withCoordinates } from '../../../genome/coordinates.ts';
import type { Kind } from '../../../genome/kind.ts';
import { mutateTraits } from '../../../genome/mutation-sites.ts';
import { observe } from '../../../genome/observe.ts';
import { optionsOf } from '../../../genome/space.ts';
import { sameJson } from '../../../input/json.ts';
import { withAmbient } from '../../../numeric/ambient.ts';
import { mean, square } from '../../../numeric/math.ts';
import { createRng, type Rng } from '../../../numeric/rng.ts';
import { MOVE_COST, PROBE, type Editable, type Option } from './editable.ts';

const SAMPLES = 100;
const MOST_FEATURES = 48;
const MUTANTS = 12;

/** A value's numbers and how often each of its labels comes, by name. A list's items are added up. */
function amountsOf<T>(kind: Kind<T>, value: T): Map<string, number> {
  const amounts = new Map<string, number>();
  const add = (name: string, amount: number): void => void amounts.set(name, (amounts.get(name) ?? 0) + amount);
  observe(kind, value, '', (path, seen) => {
    if (typeof seen === 'number') add(path, seen);
    else if (typeof seen === 'string') add(`${path}=${seen}`, 1);
    else seen.heights.forEach((height, i) => add(`${path}@${i}`, height));
  });
  return amounts;
}

/** `isEdit` says which values count as a change of this editable. */
export function editableWhole<T>(
  kind: Kind<T>,
  shipped: T,
  path: string,
  isEdit = (value: T): boolean => !sameJson(value, shipped),
): Editable {
  const [options, hasVariants] = [optionsOf<T>(kind), kind.space.type === 'variants'];
  const origin = amountsOf(kind, shipped);
  const first = createRng('features');
  const examples = withAmbient(first, () =>
    (options ?? Array.from({ length: SAMPLES }, () => kind.sample(first))).map((value) => amountsOf(kind, value)),
  );
  const changeIn = (amounts: Map<string, number>, name: string): number =>
    (amounts.get(name) ?? 0) - (origin.get(name) ?? 0);
  const features = [...new Set(examples.flatMap((amounts) => [...amounts.keys()]))]
    .map((name) => ({ name, changes: examples.map((amounts) => changeIn(amounts, name)).filter(Boolean) }))
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => b.changes.length - a.changes.length)
    .slice(0, MOST_FEATURES)
    .map(({ name, changes }) => ({ name, scale: Math.sqrt(mean(changes.map(square))) / (2 * PROBE) }));
  const asShipped: Option = { value: shipped, features: features.map(() => 0), cost: 0 };

  function optionOf(given: unknown): Option {
    const value = given as T;
    if (!isEdit(value)) return asShipped;
    const amounts = amountsOf(kind, value);
    const cost = 1 + MOVE_COST * kind.distance(shipped, value);
    return { value, features: features.map(({ name, scale }) => changeIn(amounts, name) / scale), cost };
  }

  /** Moves all its numbers at once, together or apart. */
  function shifted(value: T, size: number, rng: Rng): T {
    const together = rng.normal(0, size);
    return withCoordinates(
      kind,
      value,
      readCoordinates(kind, value).map(({ at }) => at + together + rng.normal(0, size)),
    );
  }

  function halfwayBack(value: T): T[] {
    const [from, to] = [value, shipped].map((one) => readCoordinates(kind, one));
    if (from.length === 0 || from.length !== to.length) return [];
    return [0.1, 0.5].map((share) =>
      withCoordinates(
        kind,
        value,
        from.map(({ at }, i) => at + share * (to[i].at - at)),
      ),
    );
  }

  const everyOption = options?.map(optionOf);
  return {
    path,
    shipped: asShipped,
    names: features.map(({ name }) => name),
    optionOf,
    near(option, rng) {
      if (everyOption)
        return everyOption.length > MOST_FEATURES ? rng.shuffle(everyOption).slice(0, MOST_FEATURES) : everyOption;
      const value = option.value as T;
      const mutants = Array.from({ length: MUTANTS }, () => mutateTraits(kind, value, rng, 0));
      const shifts = [0.01, 0.03, 0.1].map((size) => shifted(value, size, rng));
      return [...mutants, ...shifts, ...halfwayBack(value), ...(hasVariants ? [kind.sample(rng)] : [])].map(optionOf);
    },
    probe({ value }, reach, rng) {
      if (rng.chance(0.15 * reach) || (hasVariants && !isEdit(value as T))) return optionOf(kind.sample(rng));
      return optionOf(mutateTraits(kind, shifted(value as T, 0.05 * reach, rng), rng, 0));
    },
  };
}
