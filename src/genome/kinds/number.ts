// `gene.real` and `gene.int`: a number in a range, with an optional step and log scale.
import { InvalidValue } from '../../input/json.ts';
import { quote, requireKnown, requireNumber } from '../../input/messages.ts';
import { clamp, exp, fraction, ln } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { defineGene } from '../define.ts';
import { oneTrait, swapOrBlend, type Blend, type Gene } from '../kind.ts';

/** A number from `min` to `max`. With `log`, it is searched by ratios: 1 to 10 gets as much care as 10 to 100. */
export function real(min: number, max: number, options: { step?: number; log?: boolean } = {}): Gene<number> {
  requireKnown('gene.real', 'option', options, ['step', 'log']);
  requireRange('gene.real', min, max, options.step);
  return numberGene(min, max, options.step, isLog('gene.real', min, options));
}

/** A whole number; both ends are included. With `log`, it is searched by ratios. */
export function int(min: number, max: number, options: { step?: number; log?: boolean } = {}): Gene<number> {
  requireKnown('gene.int', 'option', options, ['step', 'log']);
  const { step = 1 } = options;
  requireRange('gene.int', min, max, step);
  for (const [name, value] of Object.entries({ min, max, step })) {
    if (!Number.isSafeInteger(value)) throw new Error(`gene.int: ${name} must be a whole number, but is ${value}.`);
  }
  return numberGene(min, max, step, isLog('gene.int', min, options));
}

function isLog(where: string, min: number, { log = false }: { log?: boolean }): boolean {
  if (log && min <= 0) throw new Error(`${where}: with log, min must be above 0, but is ${min}.`);
  return log;
}

export function requireRange(where: string, min: number, max: number, step?: number): void {
  requireNumber(`${where}: min`, min);
  requireNumber(`${where}: max`, max);
  if (min > max) throw new Error(`${where}: min (${min}) is above max (${max}).`);
  requireNumber(`${where}: the distance from min to max`, max - min);
  if (step === undefined) return;
  requireNumber(`${where}: step`, step);
  if (step <= 0) throw new Error(`${where}: step must be above 0, but is ${step}.`);
  requireNumber(`${where}: the number of steps from min to max`, (max - min) / step);
}

// Mostly bold and sometimes fine, as shares of the range: one operator both explores and polishes.
const NUDGES = [0.4, 0.2, 0.2, 0.1, 0.1, 0.05, 0.025, 0.01, 0.003, 0.001];

/** A random move for a number that is scaled to [0, 1]. */
export function nudge(rng: Rng): number {
  // One draw is cut into a size and three even shares, whose sum is bell enough.
  const size = rng.float() * NUDGES.length;
  const first = fraction(size);
  const second = fraction(first * 0x1000);
  const third = fraction(second * 0x1000);
  return NUDGES[Math.floor(size)] * (2 * (first + second + third) - 3);
}

/** How many decimal places a number is written with. */
function decimals(value: number): number {
  const [digits, exponent] = value.toExponential().split('e');
  return clamp((digits.split('.')[1]?.length ?? 0) - Number(exponent), 0, 100);
}

function numberGene(min: number, limit: number, step: number | undefined, log: boolean): Gene<number> {
  const places = step ? Math.max(decimals(min), decimals(step)) : 0;
  const steps = step ? Math.floor((limit - min) / step + 1e-9) : 0;
  // Rounding to the places of min and step gives 0.3 where the sum gives 0.30000000000000004.
  const nth = (n: number): number =>
    Math.min(limit, places ? Number((min + n * step!).toFixed(places)) : min + n * step!);
  const max = step ? nth(steps) : limit;
  // Not `clamp` for reals: V8 would box its result. Adding 0 turns -0 into 0.
  const snap = step
    ? (value: number): number => nth(clamp(Math.round((value - min) / step), 0, steps)) + 0
    : (value: number): number => (value < min ? min + 0 : value > max ? max + 0 : value + 0);

  const origin = log ? ln(min) : min;
  const span = (log ? ln(max) : max) - origin;
  const toUnit = (value: number): number => (span > 0 ? ((log ? ln(value) : value) - origin) / span : 0);
  const fromUnit = (unit: number): number =>
    snap(unit <= 0 ? min : unit >= 1 ? max : log ? exp(origin + unit * span) : origin + unit * span);

  function mutate(value: number, rng: Rng): number {
    if (steps === 1) return value === max ? snap(min) : max;
    let move = nudge(rng);
    if ((value <= min && move < 0) || (value >= max && move > 0)) move = -move;
    const moved = fromUnit(toUnit(value) + move);
    return step && moved === value ? snap(value + (move < 0 ? -step : step)) : moved;
  }

  const blend: Blend<number> = log
    ? (from, to, share) => snap(from * exp(share * ln(to / from)))
    : (from, to, share) => snap(from + share * (to - from));

  return defineGene({
    space: { type: 'number', range: { min: snap(min), max: snap(max), step: step ?? 0, isLog: log } },
    shape: `number ${min} ${max} ${step ?? 0}`,
    sample: (rng) => (step && !log ? nth(rng.int(0, steps)) + 0 : fromUnit(rng.float())),
    ...swapOrBlend(steps === 1 ? undefined : blend),
    ...oneTrait(mutate, span > 0),
    adopt(value, path) {
      if (typeof value !== 'number' || Number.isNaN(value))
        throw new InvalidValue(path, `is ${quote(value)}, not a number`);
      const slack = (step ?? 0) * 1e-6;
      if (value < min - slack || value > limit + slack)
        throw new InvalidValue(path, `is ${value}, outside ${min} to ${limit}`);
      const snapped = snap(value);
      if (Math.abs(snapped - value) > slack)
        throw new InvalidValue(path, `is ${value}, off the steps of ${step} from ${min}`);
      return snapped;
    },
    distance: (a, b) => (log || span === 0 ? Math.abs(toUnit(a) - toUnit(b)) : Math.abs(a - b) / span),
    coordinates:
      span > 0
        ? {
            read: (value) => [{ at: toUnit(value), spacing: step ? toUnit(value + step) - toUnit(value) : 0 }],
            write: (value, [to]) => (to === toUnit(value) ? value : fromUnit(to)),
          }
        : undefined,
  });
}
