// The interface that every kind of gene implements, and small parts that several kinds share.
import type { Rng } from '../numeric/rng.ts';
import { pathOfPart, type SearchSpace } from './space.ts';

/** How the search makes and changes the values of a gene. */
export interface Operators<T> {
  /** A random value. */
  sample(rng: Rng): T;
  /** A value near this one. */
  mutate(value: T, rng: Rng): T;
  /** Two children of two parents. */
  cross(a: T, b: T, rng: Rng): [T, T];
}

/** What may vary. A trait is one leaf of it: a number, a choice, a whole curve, or a gene with its own `mutate`. */
export interface Gene<T> extends Operators<T> {
  /** The same gene with some operators replaced. */
  with(operators: Partial<Operators<T>>): Gene<T>;
}

/** The type of a gene's values. */
export type Infer<G> = G extends Gene<infer T> ? T : never;

/** One number of a genome that a numeric search may turn, scaled to [0, 1]. */
export interface Coordinate {
  at: number;
  /** The distance between its neighbouring values; 0 if it is continuous. */
  spacing: number;
}

/** What a chart can show of a trait: a number, the label of a choice, or a curve's heights at even steps. */
export type Observation = number | string | { from: number; to: number; heights: number[] };

/** Which traits a mutation changes, as a gene sees it while it goes through its own. */
export interface Sites {
  /** How many traits to pass over before the next change. */
  skip: number;
  /** Called by the trait that is changed. It sets `skip` anew. */
  advance(): void;
}

/** What the engine knows of a gene. Every value that these methods return is valid and frozen. */
export interface Kind<T> {
  space: SearchSpace;
  /** Only ever compared, to tell a snapshot or a cached call of another genome apart. Snapshots fix its wording. */
  shape: string;
  /** Describes the `uniqueBy` of the lists in it, which saved shapes do not cover. */
  uniqueness?: string;
  sample(rng: Rng): T;
  cross(a: T, b: T, rng: Rng): [T, T];
  /** Set where `cross` is `swapOrBlend`, so that an array may swap or blend all its items at once. */
  swaps?: { blend?: Blend<T> };
  /** How many traits can change: a constant, or where lists make it vary, a function of the value. */
  size: number | ((value: T) => number);
  /** Changes the traits that `sites` names. Only called when at least one of those is in this value. */
  vary(value: T, sites: Sites, rng: Rng): T;
  /**
   * Makes a child in one copy: this `cross` does not freeze it, and this `vary` changes it in place. Without that,
   * the throughput benchmark falls under its aim.
   */
  drafts?: Pick<Kind<T>, 'cross' | 'vary'>;
  /** The gene's own form of a value from outside. Throws an `InvalidValue` if the gene cannot hold it. */
  adopt(value: unknown, path: string): T;
  /** From 0 (equal) to 1. */
  distance(a: T, b: T): number;
  /** Containers: the value with each part replaced. The key of a list's item is null. */
  map?(value: T, replace: <U>(kind: Kind<U>, part: U, key: string | number | null) => U): T;
  /** Numeric leaves: their numbers, and the nearest valid value with other numbers. */
  coordinates?: { read(value: T): Coordinate[]; write(value: T, to: readonly number[]): T };
  /** Reports to the trait charts. Without it, a leaf is read as plain JSON. */
  observe?(value: T, path: string, report: (path: string, seen: Observation) => void): void;
}

export const sizeOf = <T>({ size }: Kind<T>, value: T): number => (typeof size === 'number' ? size : size(value));

/** The fields of a kind that is one trait, or none if it can never change. */
export function oneTrait<T>(mutate: (value: T, rng: Rng) => T, changes = true): Pick<Kind<T>, 'size' | 'vary'> {
  return {
    size: changes ? 1 : 0,
    vary(value, sites, rng) {
      sites.advance();
      return mutate(value, rng);
    },
  };
}

/** The value that lies `share` of the way from one parent to the other. */
export type Blend<T> = (from: T, to: T, share: number) => T;

/** A blend may reach past either parent, so that crossing alone does not shrink the population. */
export const blendShare = (rng: Rng): number => 2 * rng.float() - 0.5;

export const BLEND_CHANCE = 0.25;

/** Crosses a leaf: now and then it blends, if it can, and otherwise it keeps or swaps. */
export function swapOrBlend<T>(blend?: Blend<T>): Pick<Kind<T>, 'cross' | 'swaps'> {
  return {
    swaps: { blend },
    cross(a, b, rng) {
      if (!blend || a === b || rng.chance(1 - BLEND_CHANCE)) return rng.chance(0.5) ? [b, a] : [a, b];
      const share = blendShare(rng);
      return [blend(a, b, share), blend(b, a, share)];
    },
  };
}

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
