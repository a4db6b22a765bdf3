// A number as a patch edits it: by its ratio to the shipped value where it can, and in round steps.

import type { Kind } from '../../../genome/kind.ts';
import { rangeOf } from '../../../genome/space.ts';
import { clamp, ln } from '../../../numeric/math.ts';
import { MOVE_COST, type Editable, type Option } from './editable.ts';

/** Of each digit after the first, in edits. A last 5 is half a digit. */
const DIGIT_COST = 0.03;
/** Round steps of 1 and 5 times a power of ten, from coarse to fine. */
const STEP_SIZES = 12;
/** A modest move, as a share of the number's size. */
const PROBE = 0.15;

/** Shares of an edit by which it may shrink. */
const WAYS_BACK = [0.5, 0.25, 0.12, 0.05];

function digitsOf(value: number): number {
  const digits = value.toExponential().split('e')[0].replace(/\D/g, '');
  return Math.min(8, digits.length - (digits.length > 1 && digits.endsWith('5') ? 1.5 : 1));
}

/** `fineness` runs from 0, for the largest up to `most`, to 1. Coarse steps come most often. */
function roundStep(most: number, fineness: number): number {
  const [lead, power] = most.toExponential().split('e').map(Number);
  const place = 2 * power + (lead >= 5 ? 1 : 0) - Math.floor(STEP_SIZES * fineness * fineness);
  return Number(`${place % 2 ? 5 : 1}e${Math.floor(place / 2)}`);
}

export function editableNumber(kind: Kind<number>, shipped: number, path: string): Editable {
  const { read, write } = kind.coordinates!;
  const { min, max } = rangeOf(kind.space)!;
  const isRatio = shipped > 0 && min > 0;
  const unit = Math.max(Math.abs(shipped), (max - min) / 4);
  /** A narrow range is taken to matter as much as a usual one. */
  const sizeOf = (value: number): number => Math.min(isRatio ? value : unit, (max - min) / (4 * PROBE));

  function optionOf(given: unknown): Option {
    const value = given as number;
    if (value === shipped) return { value, cost: 0 };
    const move = isRatio ? ln(Math.max(value, min / 2) / Math.max(shipped, min / 2)) : (value - shipped) / unit;
    return { value, cost: 1 + MOVE_COST * Math.abs(move) + DIGIT_COST * digitsOf(value) };
  }

  /** The gene's nearest value to `wanted`; or if that is `from`, its next one that way. */
  function towards(from: number, wanted: number): Option {
    const value = clamp(Number(wanted.toPrecision(12)), min, max) + 0;
    const [{ at, spacing }] = read(value);
    // Writing keeps a value that is already at the place, so it is given none.
    const snapped = spacing > 0 ? write(NaN, [at]) : value;
    return optionOf(snapped === from && spacing > 0 ? write(NaN, [at + Math.sign(wanted - from) * spacing]) : snapped);
  }

  function stepped(value: number, fineness: number, more: number): Option {
    const step = roundStep(2 * PROBE * sizeOf(value), fineness);
    return towards(more === 0 ? NaN : value, (Math.round(value / step) + more) * step);
  }

  return {
    path,
    shipped: optionOf(shipped),
    optionOf,
    rounded: (option, fineness) => (option.cost === 0 ? option : stepped(option.value as number, fineness, 0)),
    smaller: ({ value }) =>
      WAYS_BACK.flatMap((share) =>
        [0, 0.4, 0.6].map((fineness) => stepped((1 - share) * (value as number) + share * shipped, fineness, 0)),
      ),
    near: ({ value }, rng) => stepped(value as number, rng.float(), rng.int(-1, 1)),
    probe(option, reach, rng) {
      if (reach === Infinity) return stepped(kind.sample(rng), 0.4, 0);
      const value = option.value as number;
      const side = value <= min ? 1 : value >= max ? -1 : rng.pick([-1, 1]);
      return towards(value, value + side * sizeOf(value) * PROBE * reach * (0.3 + rng.float()));
    },
  };
}
