// Freezes the genomes in a search's state again, after it was read from a snapshot.
import { deepFreeze } from '../input/json.ts';

/**
 * Makes a decoded state usable again. It keeps every genome under one of these keys, and those are frozen.
 */
export function refreeze<T>(state: T): T {
  if (typeof state !== 'object' || state === null) return state;
  for (const [key, part] of Object.entries(state)) {
    if (key === 'genome' || key === 'champion') deepFreeze(part);
    else if ((key === 'genomes' || key === 'population') && Array.isArray(part)) part.forEach(deepFreeze);
    else if (typeof part === 'object') refreeze(part);
  }
  return state;
}
