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

/** The key of one phase of a seeded run. `after` are the digests of the results that it builds on. */
export const phaseKey = (seed: number, phase: string, after: readonly string[] = []): number =>
  textKey([seed, phase, ...after].join(' '));

const number = new Float64Array(1);
const halves = new Int32Array(number.buffer);

const mixed = (hash: number, part: number): number => Math.imul(hash ^ part ^ (hash >>> 15), 0x9e3779b1);

/** Apart from `hashOf`, so that V8 can inline it in the loop over an array. */
function hashOfLeaf(value: unknown): number {
  if (typeof value === 'number') return ((number[0] = value), mixed(mixed(0, halves[1]), halves[0]));
  return typeof value === 'string' ? textKey(value) : value === null ? 3 : value ? 1 : 2;
}

/** Equal JSON has an equal hash, whatever the order of its keys. The journal takes an equal hash for equal JSON. */
export function hashOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return hashOfLeaf(value);
  let hash = 0;
  if (Array.isArray(value)) {
    const items: unknown[] = [...value];
    hash = items.length;
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      hash = mixed(hash, typeof item === 'object' ? hashOf(item) : hashOfLeaf(item));
    }
  } else for (const [key, field] of Object.entries(value)) hash = (hash + subkey(textKey(key), hashOf(field))) | 0;
  return hash;
}
