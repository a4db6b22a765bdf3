// Reads the metrics out of what one trial returned.
import { quote } from '../input/messages.ts';
import { BARE_METRIC, type Parts } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { columnFor, notePart, type Outcomes } from './outcomes.ts';

function put(outcomes: Outcomes, row: number, name: string, value: unknown, likely: number): void {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new Error(`it gave ${value} for "${name}". To leave a metric out of a trial, give undefined`);
  if (typeof value !== 'number' && typeof value !== 'boolean' && value !== undefined && value !== null)
    throw new Error(`it gave ${quote(value, 80)} for "${name}", not a number or a boolean`);
  const column = columnFor(outcomes, name, likely);
  column.values[row] = Number(value ?? NaN);
  if (typeof value === 'number') column.numeric = true;
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** The steps or keys of one field of an outcome. Gives the place of the next column. */
function putParts(outcomes: Outcomes, row: number, outcome: object, field: string, parts: Parts, from: number): number {
  const { named, isWhole, wantedBy } = parts;
  const value: unknown = outcome[field as keyof object];
  if (value === undefined || value === null) return from;
  if (typeof value !== 'object' || (wantedBy === 'follows' && !isList(value))) {
    const wanted = wantedBy === 'follows' ? 'a list' : 'a record or a list';
    throw new Error(`it gave ${quote(value, 80)} for "${field}", where ${wantedBy} needs ${wanted} of numbers`);
  }
  const record = (value instanceof Map ? Object.fromEntries(value) : value) as Record<string, unknown>;
  const sort = isList(value) ? 'list' : 'record';
  let likely = from;
  // A step that a game did not reach is named all the same, and so is no misspelling.
  const steps = sort === 'list' ? named.filter((key) => /^\d+$/.test(key)) : [];
  const given = (isWhole ? Object.keys(record) : sort === 'list' ? [] : named).filter((key) =>
    Object.hasOwn(record, key),
  );
  for (const key of isWhole ? given.concat(steps.filter((step) => !(step in record))) : given.concat(steps)) {
    const name = `${field}.${key}`;
    if (!wantedBy && name in outcome) continue;
    if (sort === 'record' && (record[key] ?? null) === null) columnFor(outcomes, name, likely).isLeftOut = true;
    put(outcomes, row, name, record[key], likely++);
  }
  if (wantedBy || likely > from) notePart(outcomes, { field, sort });
  return likely;
}

/** Throws, with the end of a sentence, at what is no outcome. */
export function addOutcome(
  outcomes: Outcomes,
  row: number,
  outcome: unknown,
  { aims, parts }: Pick<ResolvedProblem<unknown>, 'aims' | 'parts'>,
): void {
  if (typeof outcome === 'boolean' || Number.isFinite(outcome)) return put(outcomes, row, BARE_METRIC, outcome, 0);
  if (typeof outcome !== 'object' || outcome === null || Array.isArray(outcome)) {
    const gave = outcome === undefined ? 'nothing' : quote(outcome, 80);
    throw new Error(`it gave ${gave}, not a finite number, a boolean or an object of metrics`);
  }
  let likely = 0;
  for (const name of Object.keys(outcome)) {
    const value: unknown = outcome[name as keyof object];
    const isPlain = value === undefined || typeof value === 'boolean' || typeof value === 'number';
    const own = parts.size > 0 ? parts.get(name) : undefined;
    const isAimedAt = (own !== undefined || !isPlain) && aims.some((aim) => aim.metric === name);
    if (isAimedAt && typeof value === 'object' && value !== null) {
      const [sort, goal] = isList(value)
        ? ['list', 'follows([…], { within }) for a target at each step, or each(goal) for one goal at all']
        : ['record', 'each(goal) for one goal on every key, or each({ key: goal })'];
      throw new Error(`it gave a ${sort} for "${name}", whose goal is for one number. Use ${goal}`);
    }
    if (own && (own.wantedBy || (typeof value === 'object' && value !== null)))
      likely = putParts(outcomes, row, outcome, name, own, likely);
    else if (isPlain || isAimedAt) put(outcomes, row, name, value, likely++);
    else if (row === 0 && parts.size > 0 && typeof value === 'object') (outcomes.unread ??= []).push(name);
  }
}
