// The search space as data. Each gene says here what its values can be, and every method and call reads that.
//
// Source: the idea is that of Optuna's distributions (Akiba and others 2019).
import { pathTo } from '../input/json.ts';

/** Both ends are values of the gene. */
export interface Range {
  min: number;
  max: number;
  /** 0 for any value. */
  step: number;
  /** It is searched by ratios. */
  isLog: boolean;
}

/** The values of one trait. */
export type TraitSpace =
  | { type: 'number'; range: Range }
  | { type: 'choice'; options: readonly unknown[] }
  /** Whole points for each key, which add up to `total`. */
  | { type: 'allocation'; keys: readonly string[]; total: number }
  /** So many keyframes. */
  | { type: 'curve'; keys: number; heights: Range }
  /** Only the gene's own operators know its values: an order, or a custom gene. */
  | { type: 'opaque'; canVary: boolean };

type ContainerSpace =
  | { type: 'object'; fields: [key: string, SearchSpace][] }
  | { type: 'array'; item: SearchSpace; length: number; isSorted?: true }
  | { type: 'list'; item: SearchSpace; min: number; max: number }
  | { type: 'variants'; variants: [name: string, SearchSpace][] };

export type SearchSpace = (TraitSpace | ContainerSpace) & {
  /** The user's own `mutate` decides how its values may change, so nothing else changes them. */
  isSealed?: true;
};

export interface Trait {
  /** Such as "units[2].hp". The items of a list share one path, "squad[].hp". A gene that is one trait is "genome". */
  path: string;
  space: TraitSpace;
  /** A genome has it only while the choice at this path names this variant. */
  parent?: { path: string; variant: string };
}

/** The items of a list have no places, so their key is null. */
export const pathOfPart = (path: string, key: string | number | null): string =>
  key === null ? `${path}[]` : pathTo(path, key);

/** Every trait that any value can have, in the order in which the genes were written. */
export function traitsOf(space: SearchSpace, path = '', parent?: Trait['parent']): Trait[] {
  switch (space.type) {
    case 'object':
      return space.fields.flatMap(([key, field]) => traitsOf(field, pathTo(path, key), parent));
    case 'array':
      return Array.from({ length: space.length }, (_, i) => traitsOf(space.item, pathTo(path, i), parent)).flat();
    case 'list':
      return space.max > 0 ? traitsOf(space.item, pathOfPart(path, null), parent) : [];
    case 'variants': {
      const choice = pathTo(path, 'kind');
      return [
        ...traitsOf({ type: 'choice', options: space.variants.map(([name]) => name) }, choice, parent),
        ...space.variants.flatMap(([variant, own]) => traitsOf(own, pathTo(path, variant), { path: choice, variant })),
      ];
    }
    default:
      return [{ path: path || 'genome', space, ...(parent && { parent }) }];
  }
}

/** Sorted. */
export const traitPathsOf = (space: SearchSpace): string[] =>
  [...new Set(traitsOf(space).map(({ path }) => path))].sort();

/** Refuses names that give two traits one path, as a field "a.b" does beside a field "a" that has a "b". */
export function requireDistinctPaths(where: string, space: SearchSpace): void {
  const paths = new Set<string>();
  for (const { path } of traitsOf(space)) {
    if (paths.has(path))
      throw new Error(`${where}: two traits would both be named ${JSON.stringify(path)}. Rename one of them.`);
    paths.add(path);
  }
}

/** Undefined for anything but a number that can vary. */
export const rangeOf = (space: SearchSpace): Range | undefined =>
  space.type === 'number' && space.range.min < space.range.max ? space.range : undefined;

/** Undefined for anything but a choice. */
export const optionsOf = <T>({ space }: { space: SearchSpace }): readonly T[] | undefined =>
  space.type === 'choice' ? (space.options as readonly T[]) : undefined;

/** Whether it is a container whose parts have no places of their own, so that one may take another's. */
export const hasMovingParts = (space: SearchSpace): boolean =>
  space.type === 'list' || (space.type === 'array' && space.isSorted === true);
