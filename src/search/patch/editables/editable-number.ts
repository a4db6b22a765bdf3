// A number as a patch edits it: by its ratio to the shipped value where it can, and in round steps.
import type { Kind } from '../../../genome/kind.ts';
import { rangeOf } from '../../../genome/space.ts';
import { clamp, exp, ln } from '../../../numeric/math.ts';
import { MOVE_COST, PROBE, type Editable, type Option } from './editable.ts';

/** Of each digit after the first, in edits. A last 5 is half a digit. */
const DIGIT_COST = 0.03;
/** Round steps of 1 and 5 times a power of ten, from coarse to fine. */
const STEP_SIZES = 9;

function digitsOf(value: number): number {
  const digits = value.toExponential().split('e')[0].replace(/\D/g, '');
  return Math.min(8, digits.length - (digits.length > 1 && digits.endsWith('5') ? 1.5 : 1));
}

function roundSteps(most: number): number[] {
  const [lead, power] = most.toExponential().split('e').map(Number);
  const first = 2 * power + (lead >= 5 ? 1 : 0);
  return Array.from({ length: STEP_SIZES }, (_, i) =>
    Number(`${(first - i) % 2 ? 5 : 1}e${Math.floor((first - i) / 2)}`),
  );
}

export function editableNumber(kind: Kind<number>, shipped: number, path: string): Editable {
  const { read, write } = kind.coordinates!;
  const { min, max } = rangeOf(kind.space)!;
  const isRatio = shipped > 0 && min > 0;
  const unit = Math.max(Math.abs(shipped), (max - min) / 4);
  const moveOf = (value: number): number =>
    isRatio ? ln(Math.max(value, min / 2) / Math.max(shipped, min / 2)) : (value - shipped) / unit;
  // A narrow range is taken to matter as much as a usual one.
  const scale = Math.min(1, (moveOf(max) - moveOf(min)) / (4 * PROBE));
  const valueAt = (feature: number): number =>
    isRatio ? Math.max(shipped, min / 2) * exp(feature * scale) : shipped + feature * scale * unit;

  // Writing keeps a value that is already at the place, so it is given none.
  function snapped(wanted: number): number {
    const value = clamp(Number(wanted.toPrecision(12)), min, max) + 0;
    const [{ at, spacing }] = read(value);
    return spacing > 0 ? write(NaN, [at]) : value;
  }

  const known = new Map<number, Option>();
  function optionOf(given: unknown): Option {
    const value = given as number;
    if (!known.has(value)) {
      const move = moveOf(value);
      const cost = value === shipped ? 0 : 1 + MOVE_COST * Math.abs(move) + DIGIT_COST * digitsOf(value);
      known.set(value, { value, features: [move / scale, (move / scale) * (move / scale)], cost });
    }
    return known.get(value)!;
  }

  /** The gene's next value up or down, where it has steps. */
  function next(value: number, side: number): number {
    const [{ at, spacing }] = read(clamp(value, min, max));
    return spacing > 0 ? write(NaN, [at + side * spacing]) : value;
  }

  const neighbours = new Map<Option, Option[]>();
  function near(option: Option): Option[] {
    if (!neighbours.has(option)) {
      const [value, [feature]] = [option.value as number, option.features];
      const steps = roundSteps(0.3 * scale * (isRatio ? value : unit));
      const rounded = (wanted: number, step: number, more = 0): number =>
        snapped((Math.round(wanted / step) + more) * step);
      const values = [
        ...steps.flatMap((step) => [-1, 0, 1].map((more) => rounded(value, step, more))),
        ...[-8, -4, -2, -1, 1, 2, 4, 8].map((probes) => rounded(valueAt(feature + probes * PROBE), steps[1])),
        ...[-1, 1].map((side) => next(value, side)),
      ];
      neighbours.set(option, [...new Set(values)].filter((other) => other !== value).map(optionOf));
    }
    return neighbours.get(option)!;
  }

  return {
    path,
    shipped: optionOf(shipped),
    names: isRatio ? ['ratio', 'ratio²'] : ['move', 'move²'],
    ends: [optionOf(min), optionOf(max)],
    optionOf,
    near,
    probe(option, reach, rng) {
      const value = option.value as number;
      const side = value <= min ? 1 : value >= max ? -1 : rng.pick([-1, 1]);
      const size = PROBE * reach * (0.3 + rng.float());
      const moved = snapped(valueAt(option.features[0] + side * size));
      return optionOf(moved === value ? next(value, side) : moved);
    },
  };
}
