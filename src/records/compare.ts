// Where two records differ.
import { callRowOf } from '../calls/table.ts';
import { toJson } from './print.ts';
import type { RunRecord } from './record.ts';

export interface Change {
  path: string;
  /** Undefined where that side has nothing. */
  before: unknown;
  after: unknown;
}

const isNested = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The leaves that differ. */
export function changesOf(before: unknown, after: unknown, path = ''): Change[] {
  if (toJson(before) === toJson(after)) return [];
  if (!isNested(before) || !isNested(after) || Array.isArray(before) !== Array.isArray(after))
    return [{ path, before, after }];
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) =>
    changesOf(was.get(key), is.get(key), Array.isArray(before) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  );
}

const short = (value: unknown): string => (value === undefined ? 'nothing' : toJson(value).slice(0, 120));

/** The first thing in a stored record that a new run does not bear out. Undefined if there is none. */
export function firstDifference(stored: RunRecord, fresh: RunRecord): string | undefined {
  const tell = ({ path, before, after }: Change): string =>
    `${path} is ${short(before)} in the record and ${short(after)} now`;
  const steps = stored.kind === fresh.kind ? callRowOf(stored.kind)?.steps : undefined;
  const [before, after] = [stored, fresh].map((record) => steps?.of(record) ?? []);
  for (let i = 0; i < Math.max(before.length, after.length); i++) {
    const [change] = changesOf({ ...before[i] }, { ...after[i] });
    if (change) return `${steps!.noun} ${i} is the first that differs: ${tell(change)}`;
  }
  const [change] = changesOf(stored, fresh);
  return change && tell(change);
}
