// The stream that stands behind `Math.random` in a notebook. The engine itself always takes its stream as an argument.
import type { Rng } from './rng.ts';

/** Set while a trial or a step of a search runs. */
export const ambient: { rng: Rng | undefined } = { rng: undefined };

export function withAmbient<T>(rng: Rng, work: () => T): T {
  const outer = ambient.rng;
  ambient.rng = rng;
  try {
    return work();
  } finally {
    ambient.rng = outer;
  }
}
