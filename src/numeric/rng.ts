// Seeded random streams: `createRng`, and the stream of each trial.
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { subkey, textKey } from './keys.ts';
import { ln } from './math.ts';

/** A stream of random numbers that its seed repeats. */
export interface Rng {
  /** In [0, 1). */
  float(): number;
  /** Both ends included. */
  int(min: number, max: number): number;
  /** True with the given probability. */
  chance(probability: number): boolean;
  /** A bell-shaped draw, by default around 0 with a standard deviation of 1. */
  normal(mean?: number, sd?: number): number;
  /** One of the items, each as likely as another. */
  pick<T>(items: readonly T[]): T;
  /** A copy of the items in a random order. */
  shuffle<T>(items: readonly T[]): T[];
}

/** A stream of its own for each seed; neighbouring seeds give unrelated streams. */
export function createRng(seed: number | string): Rng {
  if (typeof seed === 'number' && seed === seed >>> 0) return streams(0)(seed);
  if (typeof seed !== 'string' && !Number.isFinite(seed)) {
    throw new Error(`createRng needs a finite number or a string as its seed, but got ${String(seed)}.`);
  }
  const text = `${typeof seed} ${seed}`;
  return streams(textKey(text, 2))(textKey(text, 1));
}

type Bits = ReturnType<typeof xoroshiro128plusFromState>;

function bitsFor(low: number, high: number): Bits {
  const first = subkey(low, 0);
  const second = subkey(first, high);
  return xoroshiro128plusFromState([first | 0, second | 0, subkey(second, 1) | 0, subkey(low, 2) | 0]);
}

/** Gives the stream of a 32-bit seed, which costs next to nothing until it is drawn from. It ends the one before. */
export type Streams = (seed: number) => Rng;

// Closures, not a class, so that `rng.float` can be handed to code that expects a `Math.random`.
export function streams(high = 0): Streams {
  let low = 0;
  let made: Bits | undefined;

  // The generator's lowest bits are its weakest, so 53 are taken from the tops of two draws.
  const float = (): number => {
    const bits = (made ??= bitsFor(low, high));
    return ((bits.next() >>> 6) * 0x8000000 + (bits.next() >>> 5)) / 0x20000000000000;
  };

  const int = (min: number, max: number): number => {
    if (!Number.isInteger(min) || !Number.isInteger(max) || min > max) {
      throw new Error(`rng.int needs two whole numbers, the smaller first, but got ${min} and ${max}.`);
    }
    return min + Math.floor(float() * (max - min + 1));
  };

  const { chance, normal, pick, shuffle }: Omit<Rng, 'float' | 'int'> = {
    chance(probability) {
      if (!(probability <= Infinity)) throw new Error(`rng.chance needs a probability, but got ${probability}.`);
      return float() < probability;
    },
    normal(mean = 0, sd = 1) {
      // Marsaglia's polar method.
      for (;;) {
        const u = 2 * float() - 1;
        const v = 2 * float() - 1;
        const s = u * u + v * v;
        if (s > 0 && s < 1) return mean + sd * u * Math.sqrt((-2 * ln(s)) / s);
      }
    },
    pick(items) {
      if (items.length === 0) throw new Error('rng.pick needs at least one item, but the list is empty.');
      return items[Math.floor(float() * items.length)];
    },
    shuffle(items) {
      const result = [...items];
      for (let i = result.length - 1; i > 0; i--) {
        const j = int(0, i);
        [result[i], result[j]] = [result[j], result[i]];
      }
      return result;
    },
  };
  return (seed) => {
    low = seed | 0;
    made = undefined;
    // An object of its own, so that nothing which a game keeps on it reaches the next trial.
    return { float, int, chance, normal, pick, shuffle };
  };
}
