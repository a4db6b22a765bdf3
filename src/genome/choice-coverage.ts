// Helps a first generation to hold every value of every choice, for `fill: 'cover'`.
import { sameJson } from '../input/json.ts';
import type { Rng } from '../numeric/rng.ts';
import type { Kind } from './kind.ts';
import { optionsOf, pathOfPart } from './space.ts';

/** Keeps track of the values of each choice that no genome has held yet. */
export interface Coverage<T> {
  /** How many missing values the genome holds. */
  gain(genome: T): number;
  /** The genome with its choices changed to missing values, each with the given chance. */
  steer(genome: T, chance: number, rng: Rng): T;
  add(genome: T): void;
  /** Of the choices that it has seen. An empty list hides those of its items. */
  isComplete(): boolean;
}

export function createCoverage<T>(root: Kind<T>): Coverage<T> {
  const missing = new Map<string, readonly unknown[]>();

  function mapChoices<U>(kind: Kind<U>, value: U, path: string, visit: (path: string, held: unknown) => unknown): U {
    if (kind.map)
      return kind.map(value, (partKind, part, key) => mapChoices(partKind, part, pathOfPart(path, key), visit));
    const options = optionsOf(kind);
    if (!options) return value;
    if (!missing.has(path)) missing.set(path, options);
    return visit(path, value) as U;
  }
  const isMissing = (path: string, held: unknown): boolean => missing.get(path)!.some((value) => sameJson(value, held));

  return {
    gain(genome) {
      const found = new Set<string>();
      mapChoices(
        root,
        genome,
        '',
        (path, held) => (isMissing(path, held) && found.add(JSON.stringify([path, held])), held),
      );
      return found.size;
    },
    steer: (genome, chance, rng) =>
      mapChoices(root, genome, '', (path, held) => {
        const wanted = missing.get(path)!;
        return wanted.length === 0 || isMissing(path, held) || !rng.chance(chance) ? held : rng.pick(wanted);
      }),
    add: (genome) =>
      void mapChoices(root, genome, '', (path, held) => {
        missing.set(
          path,
          missing.get(path)!.filter((value) => !sameJson(value, held)),
        );
        return held;
      }),
    isComplete: () => [...missing.values()].every((values) => values.length === 0),
  };
}
