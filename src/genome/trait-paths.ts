// The traits that a gene's values can have, whatever their ranges.
import { withAmbient } from '../numeric/ambient.ts';
import { createRng } from '../numeric/rng.ts';
import type { Kind } from './kind.ts';
import { pathOfPart } from './observe.ts';

/** Lists and variants show their traits only in some values. */
const SAMPLES = 300;
const MOST_VISITS = 20_000;

/** Visits the traits of a value: its parts that have no parts of their own. */
export function eachTrait<T>(
  kind: Kind<T>,
  value: T,
  visit: <U>(kind: Kind<U>, value: U, path: string) => void,
  path = '',
): void {
  if (!kind.map) return visit(kind, value, path);
  kind.map(value, (partKind, part, key) => (eachTrait(partKind, part, visit, pathOfPart(path, key)), part));
}

/** Sorted. A gene that is one trait has the path 'genome'. An `example` spares a sample, where all values are alike. */
export function traitPathsOf<T>(kind: Kind<T>, example?: T): string[] {
  const paths = new Set<string>();
  const rng = createRng('traits');
  const isFixed = typeof kind.size === 'number';
  const next = (): T => (isFixed && example !== undefined ? example : kind.sample(rng));
  let visits = 0;
  withAmbient(rng, () => {
    for (let left = isFixed ? 1 : SAMPLES; left > 0 && visits < MOST_VISITS; left--)
      eachTrait(kind, next(), (_, __, path) => void (paths.add(path || 'genome') && visits++));
  });
  return [...paths].sort();
}

/** Refuses names that give two traits one path, as a field "a.b" does beside a field "a" that has a "b". */
export function requireDistinctPaths<T>(where: string, kind: Kind<T>): void {
  const places = new Map<string, string>();
  function visit<U>(own: Kind<U>, value: U, path: string, place: string): U {
    if (own.map)
      return own.map(value, (inner, part, key) =>
        visit(inner, part, pathOfPart(path, key), place + JSON.stringify([key])),
      );
    if ((places.get(path) ?? place) !== place)
      throw new Error(`${where}: two traits would both be named ${JSON.stringify(path)}. Rename one of them.`);
    places.set(path, place);
    return value;
  }
  const rng = createRng('traits');
  withAmbient(rng, () => visit(kind, kind.sample(rng), '', ''));
}
