// Plain JSON from users: checking, copying, freezing and comparing it.
import { isPlainObject, quote } from './messages.ts';

/** A value that its gene cannot hold. */
export class InvalidValue extends Error {
  readonly isFlaw = true;

  // A gene from `ga-run/runtime` throws that bundle's own copy of this class.
  static override [Symbol.hasInstance](value: unknown): value is InvalidValue {
    return (value as InvalidValue | undefined)?.isFlaw === true;
  }

  constructor(path: string, fault: string) {
    super(`${path || 'the value'} ${fault}`);
  }
}

/** Undefined where the value is invalid. */
export function ifValid<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

export const pathTo = (path: string, key: string | number): string =>
  typeof key === 'number' ? `${path}[${key}]` : path === '' ? key : `${path}.${key}`;

const DEEPEST = 64;

/** A deeply frozen copy of plain JSON. Throws an `InvalidValue` at anything that a record could not hold. */
export function frozenCopy<T>(value: T, path = '', depth = 0): T {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number' && Number.isFinite(value)) return (value + 0) as T;
  if (depth > DEEPEST)
    throw new InvalidValue(path.slice(0, 60), `holds itself, or is nested more than ${DEEPEST} deep`);
  const copy = <U>(part: U, key: string | number): U => frozenCopy(part, pathTo(path, key), depth + 1);
  if (Array.isArray(value)) return Object.freeze(Array.from(value, copy)) as T;
  if (!isPlainObject(value)) throw new InvalidValue(path, `is ${quote(value)}, which is not plain JSON`);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.freeze(Object.fromEntries(fields.map(([key, field]) => [key, copy(field, key)]))) as T;
}

/** Freezes, in place, JSON that was decoded from another thread or a file. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const part of Array.isArray(value) ? value : Object.values(value))
    if (typeof part === 'object') deepFreeze(part);
  return Object.freeze(value);
}

/** Equality of JSON values, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    const mine: unknown[] = [...a];
    const theirs: unknown[] = [...b];
    for (let i = 0; i < mine.length; i++) if (mine[i] !== theirs[i] && !sameJson(mine[i], theirs[i])) return false;
    return true;
  }
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length &&
    fields.every(([key, field]) => Object.hasOwn(b, key) && sameJson(field, b[key as keyof typeof b]))
  );
}
