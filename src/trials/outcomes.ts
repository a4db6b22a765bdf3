// What trials gave, as one column of numbers for each metric: small to send between threads, and in trial order
// however the work was shared out.
import { count, quote } from '../input/messages.ts';
import { BARE_METRIC, type Parts } from '../problem/aims.ts';
import { MOST_METRICS } from '../problem/goal.ts';
import type { Part, ResolvedProblem } from '../problem/resolved-problem.ts';

export interface Column {
  name: string;
  /** NaN where a trial left the metric out. */
  values: Float64Array;
  /** Whether any value was a number, and not a boolean. */
  numeric: boolean;
}

/** One row for each trial; for a wave, for each genome of each play. */
export interface Outcomes {
  rows: number;
  columns: Column[];
  failures: { row: number; message: string }[];
  /** The lists and records that were read. */
  parts?: Part[];
  /** Beside those, the first outcome's others, by which to tell a misspelt name. */
  unread?: string[];
  /** The outcomes as they were returned, where those are asked for. */
  samples?: unknown[];
  /** How often a simulator crashed in them, and was started again. */
  restarts?: number;
}

export const noOutcomes = (rows: number): Outcomes => ({ rows, columns: [], failures: [] });

/** The end of a sentence. `name` is that of the metric that is one too many. */
export const tooManyMetrics = (name: string): string =>
  `gave more than the limit of ${count(MOST_METRICS)} metrics, at ${quote(name, 80)}. Each step of a list and each key of a record counts as one`;

/** Keys come in any order, so past the first miss columns are looked up by name. */
const columnsByName = new WeakMap<Outcomes, Map<string, Column>>();

function columnFor(outcomes: Outcomes, name: string, likely: number): Column {
  const { columns } = outcomes;
  if (likely < columns.length && columns[likely].name === name) return columns[likely];
  const byName = columnsByName.get(outcomes) ?? columnsByName.set(outcomes, new Map()).get(outcomes)!;
  if (byName.has(name)) return byName.get(name)!;
  if (columns.length === MOST_METRICS) throw new Error(`it ${tooManyMetrics(name)}`);
  columns.push({ name, values: new Float64Array(outcomes.rows).fill(NaN), numeric: false });
  return byName.set(name, columns.at(-1)!).get(name)!;
}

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

/** A list stays one, and a record is 'optional' from the first undefined on. */
export function notePart(into: { parts?: Part[] }, { field, sort }: Part): void {
  const known = (into.parts ??= []).find((part) => part.field === field);
  if (!known) into.parts.push({ field, sort });
  else if (known.sort !== 'list' && sort !== 'record') known.sort = sort;
}

/** The steps or keys of one field of an outcome. Gives the place of the next column. */
function putParts(outcomes: Outcomes, row: number, outcome: object, field: string, parts: Parts, from: number): number {
  const { named, isWhole, wantedBy } = parts;
  const value: unknown = outcome[field as keyof object];
  if (value === undefined || value === null) return (notePart(outcomes, { field, sort: 'optional' }), from);
  if (typeof value !== 'object' || (wantedBy === 'follows' && !isList(value))) {
    const wanted = wantedBy === 'follows' ? 'a list' : 'a record or a list';
    throw new Error(`it gave ${quote(value, 80)} for "${field}", where ${wantedBy} needs ${wanted} of numbers`);
  }
  const record = (value instanceof Map ? Object.fromEntries(value) : value) as Record<string, unknown>;
  let [likely, sort]: [number, Part['sort']] = [from, isList(value) ? 'list' : 'record'];
  // A step that a game did not reach is named all the same, and so is no misspelling.
  const steps = sort === 'list' ? named.filter((key) => /^\d+$/.test(key)) : [];
  const given = (isWhole ? Object.keys(record) : sort === 'list' ? [] : named).filter((key) =>
    Object.hasOwn(record, key),
  );
  for (const key of isWhole ? given.concat(steps.filter((step) => !(step in record))) : given.concat(steps)) {
    const name = `${field}.${key}`;
    if (!wantedBy && name in outcome) continue;
    if (sort === 'record' && (record[key] ?? null) === null) sort = 'optional';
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

export function addFailure(outcomes: Outcomes, row: number, message: string): void {
  for (const column of outcomes.columns) column.values[row] = NaN;
  outcomes.failures.push({ row, message });
}

export function joinOutcomes(parts: readonly Outcomes[]): Outcomes {
  if (parts.length === 1) return parts[0];
  const whole = noOutcomes(parts.reduce((rows, part) => rows + part.rows, 0));
  let offset = 0;
  for (const part of parts) {
    part.columns.forEach(({ name, values, numeric }, i) => {
      const column = columnFor(whole, name, i);
      column.values.set(values, offset);
      column.numeric ||= numeric;
    });
    if (part.unread) whole.unread ??= part.unread;
    for (const one of part.parts ?? []) notePart(whole, one);
    for (const { row, message } of part.failures) whole.failures.push({ row: row + offset, message });
    part.samples?.forEach((sample, row) => ((whole.samples ??= [])[row + offset] = sample));
    if (part.restarts) whole.restarts = (whole.restarts ?? 0) + part.restarts;
    offset += part.rows;
  }
  return whole;
}
