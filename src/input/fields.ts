// The fields of a genome or a game's input, by name. A field within another is named by its path, such as 'ogre.hp'.
import { distance } from 'fastest-levenshtein';
import { listed, quote } from './messages.ts';

const isHolder = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** A key may hold dots itself. */
export function fieldAt(holder: unknown, path: string): unknown {
  if (!isHolder(holder)) return undefined;
  if (Object.hasOwn(holder, path)) return holder[path];
  for (let dot = -1; (dot = path.indexOf('.', dot + 1)) >= 0;) {
    const found = Object.hasOwn(holder, path.slice(0, dot))
      ? fieldAt(holder[path.slice(0, dot)], path.slice(dot + 1))
      : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The paths of the values that none of these names covers. */
export function fieldsBeside(holder: unknown, names: readonly string[]): string[] {
  const known = new Set(names);
  const within = (value: unknown, path: string): string[] =>
    known.has(path) || value === undefined
      ? []
      : isHolder(value)
        ? Object.entries(value).flatMap(([key, field]) => within(field, path ? `${path}.${key}` : key))
        : [path];
  return isHolder(holder) ? within(holder, '') : [];
}

/** Refuses a field that goes nowhere, if it is spelt nearly as a place that got no value. Numbered names differ on purpose. */
export function requireSpelt(where: string, unused: readonly string[], unfilled: readonly string[]): void {
  const plain = (name: string): string => name.toLowerCase().replace(/[_\s]/g, '');
  const isNear = (a: string, b: string): boolean =>
    a === b || (a.length > 4 && a.replace(/\d/g, '') !== b.replace(/\d/g, '') && distance(a, b) === 1);
  for (const name of unused.slice(0, 100)) {
    const meant = unfilled.find((place) => isNear(plain(place), plain(name)));
    if (meant !== undefined)
      throw new Error(`${where}: the game's data has no place ${quote(name)}. Did you mean ${quote(meant)}?`);
  }
}

/** Such as "hp 31 and damage 8". */
export const valuesText = (values: Record<string, number>): string =>
  listed(
    Object.entries(values).map(([name, value]) => `${name} ${value}`),
    8,
  );
