// `gene.oneOf`: one of several variants, each with traits of its own.
import { InvalidValue, pathTo } from '../../input/json.ts';
import { isPlainObject, quote } from '../../input/messages.ts';
import { createRng, type Rng } from '../../numeric/rng.ts';
import { defineGene, kindOf } from '../define.ts';
import { sizeOf, type Gene, type Kind } from '../kind.ts';
import { varyPart } from '../mutation-sites.ts';
import { choice } from './choice.ts';

type Fields = Readonly<Record<string, unknown>>;
type Tagged = Fields & { readonly kind: string };

function tagged(name: string, fields: Fields): Tagged {
  if (!isPlainObject(fields))
    throw new Error(`gene.oneOf: "${name}" must give an object, as gene.object does, but gave ${quote(fields)}.`);
  if (Object.hasOwn(fields, 'kind'))
    throw new Error(`gene.oneOf: "${name}" has a field "kind", which is where the variant's name goes. Rename it.`);
  return Object.freeze({ kind: name, ...fields });
}

const fieldsOf = (value: Fields): Fields =>
  Object.freeze(Object.fromEntries(Object.entries(value).filter(([key]) => key !== 'kind')));

/** The variant that a value from outside names, and its other fields. Throws an `InvalidValue`. */
export function variantIn(value: unknown, names: readonly string[], path: string): [name: string, Fields] {
  if (!isPlainObject(value)) throw new InvalidValue(path, `is ${quote(value)}, not an object`);
  if (!names.includes(value.kind as string))
    throw new InvalidValue(pathTo(path, 'kind'), `is ${quote(value.kind)}, not one of ${quote(names)}`);
  return [value.kind as string, fieldsOf(value)];
}

/**
 * One variant, with only its own traits: `oneOf({ bow: gene.object({ range }), axe: ... })` gives
 * `{ kind: 'bow', range: 7 }`.
 */
export function oneOf<T extends Record<string, object>>(variants: {
  [K in keyof T]: Gene<T[K]>;
}): Gene<{ [K in keyof T]: { readonly kind: K } & T[K] }[keyof T]> {
  if (!isPlainObject(variants) || Object.keys(variants).length === 0)
    throw new Error(`gene.oneOf needs an object with a gene for each variant, but got ${quote(variants)}.`);
  const kinds = new Map(
    Object.entries(variants).map(([name, gene]) => [name, kindOf(gene as Gene<Fields>, `gene.oneOf: "${name}"`)]),
  );
  const known = [...kinds.keys()];
  const names = kindOf(choice(known), 'gene.oneOf');
  const variant = ({ kind }: Tagged): Kind<Fields> => kinds.get(kind)!;
  const sampleOf = (name: string, rng: Rng): Tagged => tagged(name, kinds.get(name)!.sample(rng));
  // Making these refuses a wrong variant at once.
  const examples = new Map(known.map((name) => [name, sampleOf(name, createRng(name))]));

  const kind: Kind<Tagged> = {
    space: { type: 'variants', variants: [...kinds].map(([name, { space }]) => [name, space]) },
    shape: `one of {${[...kinds].map(([name, { shape }]) => `${name}: ${shape}`).join(', ')}}`,
    uniqueness: [...kinds].flatMap(([name, { uniqueness }]) => (uniqueness ? `${name}: ${uniqueness}` : [])).join(),
    size: (value) => sizeOf(variant(value), fieldsOf(value)) + sizeOf(names, value.kind),
    sample: (rng) => sampleOf(names.sample(rng), rng),
    cross(a, b, rng) {
      if (a.kind !== b.kind) return rng.chance(0.5) ? [b, a] : [a, b];
      const [first, second] = variant(a).cross(fieldsOf(a), fieldsOf(b), rng);
      return [tagged(a.kind, first), tagged(a.kind, second)];
    },
    vary(value, sites, rng) {
      const fields = varyPart(variant(value), fieldsOf(value), sites, rng);
      const name = varyPart(names, value.kind, sites, rng);
      return name === value.kind ? tagged(name, fields) : sampleOf(name, rng);
    },
    adopt(value, path) {
      const [name, fields] = variantIn(value, known, path);
      return tagged(name, kinds.get(name)!.adopt(fields, path));
    },
    distance: (a, b) => (a.kind === b.kind ? variant(a).distance(fieldsOf(a), fieldsOf(b)) / 2 : 1),
    // Fields go under their variant's name, since two variants' fields of one name are different traits.
    map(value, replace) {
      const name = replace(names, value.kind, 'kind');
      const fields = fieldsOf(name === value.kind ? value : examples.get(name)!);
      return tagged(name, replace(kinds.get(name)!, fields, name));
    },
  };
  return defineGene(kind) as Gene<never>;
}
