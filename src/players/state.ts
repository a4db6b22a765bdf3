// A game's state as plain data: copying it, comparing it, and dealing its hidden lists anew.
import { pathTo } from '../input/json.ts';
import { isPlainObject, quote } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';

const DEEPEST = 64;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Bots make one for every playout, and `structuredClone` takes longer than the playout. */
export function copyOf<T>(value: T): T {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) {
    const items: unknown[] = value.slice();
    for (let i = 0; i < items.length; i++) if (typeof items[i] === 'object') items[i] = copyOf(items[i]);
    return items as T;
  }
  if (ArrayBuffer.isView(value)) return (value as unknown as Uint8Array).slice() as T;
  const fields: Record<string, unknown> = { ...value };
  for (const name in fields) if (typeof fields[name] === 'object') fields[name] = copyOf(fields[name]);
  return fields as T;
}

/** JSON with its fields sorted. A library for this would be in every game's download, even where no bot is. */
const stringify = (data: unknown): string | undefined =>
  isObject(data)
    ? JSON.stringify(data, (_, value: unknown) =>
        isPlainObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
      )
    : JSON.stringify(data);

/** The same for equal data, whatever the order of its fields. */
export const keyOf = (value: unknown): unknown => (isObject(value) ? stringify(value) : value);

const step = (path: string, parent: object, name: string): string =>
  pathTo(path, isPlainObject(parent) ? name : Number(name));

/** Says what `copyOf` could not copy, such as "state.seen is a Set". `found` is given each object on the way. */
export function flawIn(value: unknown, path: string, found?: Set<unknown>, depth = 0): string | undefined {
  if (typeof value === 'function' || Number.isNaN(value)) return `${path} is ${quote(value)}`;
  if (!isObject(value)) return undefined;
  found?.add(value);
  if (ArrayBuffer.isView(value)) return undefined;
  if (!Array.isArray(value) && !isPlainObject(value)) return `${path} is ${quote(value)}`;
  if (depth > DEEPEST) return `${path.slice(0, 60)}… holds itself, or is nested more than ${DEEPEST} deep`;
  for (const name of Object.keys(value)) {
    const part = value[name];
    if (typeof part === 'string' || Number.isFinite(part)) continue;
    const flaw = flawIn(part, step(path, value, name), found, depth + 1);
    if (flaw) return flaw;
  }
  return undefined;
}

export interface Difference {
  path: string;
  one: unknown;
  other: unknown;
}

/** The first place in which two states differ. */
export function differenceOf(one: unknown, other: unknown, path: string): Difference | undefined {
  if (!isObject(one) || !isObject(other)) return one === other ? undefined : { path, one, other };
  if (Array.isArray(one) && one.length !== other.length) return { path, one, other };
  const names = Object.keys(one);
  for (const name of Array.isArray(one) ? names : new Set([...names, ...Object.keys(other)])) {
    const difference = one[name] !== other[name] && differenceOf(one[name], other[name], step(path, one, name));
    if (difference) return difference;
  }
  return undefined;
}

function fill(lists: unknown[][], items: readonly unknown[]): void {
  let next = 0;
  for (const list of lists) for (let i = 0; i < list.length; i++) list[i] = items[next++];
}

const itemsOf = (lists: unknown[][]): unknown[] => ([] as unknown[]).concat(...lists);

/** Sorts the items across the lists, so that no trace is left of where each lay. */
export function sortAcross(lists: unknown[][]): void {
  const keyed = itemsOf(lists).map((item) => ({ item, key: stringify(item) ?? '' }));
  keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
  fill(
    lists,
    keyed.map(({ item }) => item),
  );
}

export const shuffleAcross = (lists: unknown[][], rng: Rng): void => fill(lists, rng.shuffle(itemsOf(lists)));
