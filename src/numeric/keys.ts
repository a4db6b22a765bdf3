// Keys name random streams. They are hashed because nearly equal seeds, fed straight to a generator, give nearly equal
// first draws.

/** Folds one more whole number into a key. For a given key, different numbers give different results. */
export function subkey(key: number, part: number): number {
  // The finaliser of MurmurHash3 (Appleby), on a Weyl step.
  let h = (key + Math.imul(part + 1, 0x9e3779b9)) | 0;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

export function textKey(text: string, key = 0): number {
  for (let i = 0; i < text.length; i++) key = subkey(key, text.charCodeAt(i));
  return key;
}

/** The key of one phase of a seeded run. */
export const phaseKey = (seed: number, phase: string): number => textKey(`${seed} ${phase}`);
