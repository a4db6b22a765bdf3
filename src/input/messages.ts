// Checks of users' arguments, and the wording that error messages about them share.
import { closest, distance } from 'fastest-levenshtein';

/** A value as a user would write it, cut short. */
export function quote(value: unknown, most = 400): string {
  const text = spell(value, 0);
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

function spell(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > 4) return '…';
  if (Array.isArray(value))
    return `[${value
      .slice(0, 100)
      .map((item) => spell(item, depth + 1))
      .join(', ')}]`;
  if (!isPlainObject(value)) return `a ${value.constructor?.name ?? 'class instance'}`;
  const fields = Object.entries(value).slice(0, 100);
  return `{ ${fields.map(([key, field]) => `${key}: ${spell(field, depth + 1)}`).join(', ')} }`;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A sentence that points from an unknown name to the known ones. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'There are none.';
  const nearest = closest(name, [...known]);
  if (distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(1, name.length / 3)) {
    return `Did you mean "${nearest}"?`;
  }
  return `Known: ${known.slice(0, 30).join(', ')}${known.length > 30 ? ', …' : ''}.`;
}

/** Refuses anything but an object whose keys are all `known`. `noun` is what a key is called, such as "setting". */
export function requireKnown(where: string, noun: string, given: unknown, known: readonly string[]): void {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw new Error(`${where} needs an object of ${noun}s, but got ${quote(given)}.`);
  }
  for (const name of Object.keys(given)) {
    if (!known.includes(name)) throw new Error(`${where} has no ${noun} "${name}". ${suggest(name, known)}`);
  }
}

export function requireNumber(what: string, value: unknown): asserts value is number {
  if (!Number.isFinite(value)) throw new Error(`${what} must be a finite number, but is ${quote(value)}.`);
}

export function requireWhole(what: string, value: unknown, least: number, most: number): asserts value is number {
  if (!Number.isInteger(value) || (value as number) < least || (value as number) > most) {
    throw new Error(`${what} must be a whole number from ${count(least)} to ${count(most)}, but is ${quote(value)}.`);
  }
}

export const count = (value: number): string => value.toLocaleString('en-US');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Such as "a, b and c", or past `most` of them "a, b, c and 4 more". */
export function listed(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${count(items.length - most + 1)} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join();
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
