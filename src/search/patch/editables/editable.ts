// What a patch knows of one part of the baseline that a single edit may change.
import type { Rng } from '../../../numeric/rng.ts';

/** A value that an editable may take. */
export interface Option {
  value: unknown;
  /** What a model sees of it. All are 0 for the shipped value. */
  features: readonly number[];
  /** 0 for the shipped value; otherwise 1 for the edit, and a little more the larger and the less round it is. */
  cost: number;
}

export interface Editable {
  path: string;
  shipped: Option;
  /** One for each feature. In a roster, units' features of one stat and name are taken to act alike. */
  names: readonly string[];
  /** For a number, whose features are its move and the square of that: the ends of its range. */
  ends?: readonly [Option, Option];
  optionOf(value: unknown): Option;
  /** Other values to weigh in place of this one. */
  near(option: Option, rng: Rng): readonly Option[];
  /** A random value, to learn how the trait acts. A `reach` of 1 is a modest move. */
  probe(option: Option, reach: number, rng: Rng): Option;
}

/** A modest move, in features. */
export const PROBE = 0.15;

/** Of a move by its whole value, in edits. */
export const MOVE_COST = 0.5;
