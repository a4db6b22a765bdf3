// What trials gave, as one column of numbers for each metric: small to send between threads, and in trial order
// however the work was shared out.
import { count, quote } from '../input/messages.ts';
import { MOST_METRICS } from '../problem/goal.ts';
import type { Part } from '../problem/resolved-problem.ts';

export interface Column {
  name: string;
  /** NaN where a trial left the metric out. */
  values: Float64Array;
  /** Whether any value was a number, and not a boolean. */
  numeric: boolean;
  /** For a key of a record: a trial gave undefined for it, and so said that it does not apply. */
  isLeftOut?: true;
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

export function columnFor(outcomes: Outcomes, name: string, likely: number): Column {
  const { columns } = outcomes;
  if (likely < columns.length && columns[likely].name === name) return columns[likely];
  const byName = columnsByName.get(outcomes) ?? columnsByName.set(outcomes, new Map()).get(outcomes)!;
  if (byName.has(name)) return byName.get(name)!;
  if (columns.length === MOST_METRICS) throw new Error(`it ${tooManyMetrics(name)}`);
  columns.push({ name, values: new Float64Array(outcomes.rows).fill(NaN), numeric: false });
  return byName.set(name, columns.at(-1)!).get(name)!;
}

/** A field that was ever a list counts as one. */
export function notePart(into: { parts?: Part[] }, { field, sort }: Part): void {
  const known = (into.parts ??= []).find((part) => part.field === field);
  if (!known) into.parts.push({ field, sort });
  else if (sort === 'list') known.sort = sort;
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
    part.columns.forEach(({ name, values, numeric, isLeftOut }, i) => {
      const column = columnFor(whole, name, i);
      column.values.set(values, offset);
      column.numeric ||= numeric;
      if (isLeftOut) column.isLeftOut = true;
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
