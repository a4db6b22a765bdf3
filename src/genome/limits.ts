// The most traits that a genome may have.
import { count } from '../input/messages.ts';

export const MOST_TRAITS = 100_000;

export function requireTraits(where: string, traits: number): void {
  if (traits > MOST_TRAITS) {
    throw new Error(`${where} would have ${count(traits)} traits, and the limit is ${count(MOST_TRAITS)}.`);
  }
}
