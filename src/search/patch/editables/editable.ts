// What a patch knows of one part of the baseline that a single edit may change.
import type { Rng } from '../../../numeric/rng.ts';

/** A value that an editable may take. */
export interface Option {
  value: unknown;
  /** 0 for the shipped value; otherwise 1 for the edit, and a little more the larger and the less round it is. */
  cost: number;
}

export interface Editable {
  path: string;
  shipped: Option;
  optionOf(value: unknown): Option;
  /** A random value near this one, and if it is a number, a round one. */
  near(option: Option, rng: Rng): Option;
  /** For a number, some values on the way back to the shipped one. */
  smaller?(option: Option): Option[];
  /** A number to fewer digits. `fineness` runs from 0 to 1. */
  rounded(option: Option, fineness: number): Option;
  /**
   * A random value, to learn how the trait acts. A `reach` of 1 is a modest move, and one of Infinity goes anywhere.
   */
  probe(option: Option, reach: number, rng: Rng): Option;
}

/** Of a move by its whole value, in edits. */
export const MOVE_COST = 0.5;
