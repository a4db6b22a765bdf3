// `gene.object`: named fields, each with a gene of its own.
import { InvalidValue, pathTo } from '../../input/json.ts';
import { isPlainObject, quote, suggest } from '../../input/messages.ts';
import { defineGene, kindOf } from '../define.ts';
import { sizeOf, type Gene, type Kind } from '../kind.ts';
import { requireTraits } from '../limits.ts';
import { varyPart } from '../mutation-sites.ts';

type Fields = Readonly<Record<string, unknown>>;

/** Named traits, each with a gene of its own. */
export function object<T>(fields: { [K in keyof T]: Gene<T[K]> }): Gene<Readonly<T>> {
  if (!isPlainObject(fields)) throw new Error(`gene.object needs an object of genes, but got ${quote(fields)}.`);
  const keys = Object.keys(fields);
  const kinds = keys.map((key) => kindOf((fields as Fields)[key] as Gene<unknown>, `gene.object: "${key}"`));
  const build = builder(keys);
  const sizeOfAll = (value: Fields): number => kinds.reduce((all, kind, i) => all + sizeOf(kind, value[keys[i]]), 0);
  const fixedSize = kinds.every(({ size }) => typeof size === 'number');
  if (fixedSize) requireTraits('gene.object', sizeOfAll({}));
  const free = kinds.filter(({ size }) => size !== 0).length;

  const kind: Kind<Fields> = {
    space: { type: 'object', fields: keys.map((key, i) => [key, kinds[i].space]) },
    shape: `{${keys.map((key, i) => `${key}: ${kinds[i].shape}`).join(', ')}}`,
    uniqueness: keys.flatMap((key, i) => (kinds[i].uniqueness ? `${key}: ${kinds[i].uniqueness}` : [])).join(),
    size: fixedSize ? sizeOfAll({}) : sizeOfAll,
    sample: (rng) => build((i) => kinds[i].sample(rng)),
    cross(a, b, rng) {
      const pairs = kinds.map((field, i) => field.cross(a[keys[i]], b[keys[i]], rng));
      return [build((i) => pairs[i][0]), build((i) => pairs[i][1])];
    },
    vary: (value, sites, rng) => build((i) => varyPart(kinds[i], value[keys[i]], sites, rng)),
    adopt(value, path) {
      const given = requireFields(value, keys, path);
      return build((i) => kinds[i].adopt(given[keys[i]], pathTo(path, keys[i])));
    },
    distance: (a, b) => kinds.reduce((all, field, i) => all + field.distance(a[keys[i]], b[keys[i]]), 0) / (free || 1),
    map: (value, replace) => build((i) => replace(kinds[i], value[keys[i]], keys[i])),
  };
  return defineGene(kind) as Gene<Readonly<T>>;
}

/** Makes frozen objects with these keys. Copying a template keeps a key such as `__proto__` an ordinary field. */
export function builder(keys: readonly string[]): <V>(field: (index: number) => V) => Readonly<Record<string, V>> {
  const template = Object.fromEntries(keys.map((key) => [key, null]));
  return <V>(field: (index: number) => V) => {
    const result = { ...template } as Record<string, V>;
    for (let i = 0; i < keys.length; i++) result[keys[i]] = field(i);
    return Object.freeze(result);
  };
}

export function requireFields(value: unknown, keys: readonly string[], path: string): Fields {
  if (!isPlainObject(value)) throw new InvalidValue(path, `is ${quote(value)}, not an object`);
  const missing = keys.find((key) => !Object.hasOwn(value, key));
  if (missing === undefined && Object.keys(value).length === keys.length) return value;
  const extra = Object.keys(value).find((key) => !keys.includes(key));
  if (extra === undefined) throw new InvalidValue(pathTo(path, missing!), 'is missing');
  throw new InvalidValue(pathTo(path, extra), `is no trait (${suggest(extra, keys)})`);
}
