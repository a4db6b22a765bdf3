// Turns a batch's outcomes into a tally for each genome. The ledger holds a call's totals: its metrics, and the trials
// spent and failed.
import { suggest } from '../input/messages.ts';
import { BARE_METRIC, edgePastShares } from '../problem/aims.ts';
import { MOST_METRICS } from '../problem/goal.ts';
import type { Part, ResolvedProblem } from '../problem/resolved-problem.ts';
import { costOf, placeOf, type Batch } from './batch.ts';
import { PlayError } from './job.ts';
import { notePart, tooManyMetrics, type Outcomes } from './outcomes.ts';
import { noteOutliers, type Outliers } from './outliers.ts';
import { tallyMatches } from './ratings.ts';
import { addValue, forPlayers, type Moments, type Tally } from './tally.ts';

export interface Metric {
  name: string;
  /** Some trial named it, if only as undefined. */
  named: boolean;
  /** Some trial gave it a number. Otherwise it is a share of trials. */
  numeric: boolean;
  /** It is no error if no trial names it. */
  isOptional?: true;
  outliers?: Outliers;
  /** Set for a step of a list or a key of a record. */
  part?: Part;
  /** As a column has it. */
  isLeftOut?: true;
}

export interface Ledger {
  /** The goals' metrics, then the others as they first came. */
  metrics: Metric[];
  /** The lists and records that the problem names, and those that trials have given. */
  fields?: string[];
  parts?: Part[];
  unread?: string[];
  spent: number;
  failed: number;
  firstFailure?: string;
  /** Two trials of one genome and case have differed. */
  varied?: true;
}

export function openLedger<G>({ aims, mode, parts, found = [] }: ResolvedProblem<G>): Ledger {
  const isDuel = mode === 'duel';
  const names = isDuel ? ['rating', 'won'] : [...new Set(aims.map((aim) => aim.metric))];
  const known = new Map(found.map((metric) => [metric.name, { ...metric, named: true }]));
  const metrics = names.map((name) => known.get(name) ?? { name, named: isDuel, numeric: isDuel && name === 'rating' });
  const fields = [...parts].flatMap(([field, { wantedBy }]) => (wantedBy ? field : []));
  return { metrics, ...(fields.length > 0 && { fields }), spent: 0, failed: 0 };
}

/** Refuses a band that a metric of true and false cannot reach, as where 55 was written for 55%. */
export function requireReachable<G>({ aims }: ResolvedProblem<G>, isShare: (metric: string) => boolean): void {
  for (const aim of aims) {
    const edge = edgePastShares(aim);
    if (edge === undefined || !isShare(aim.metric)) continue;
    throw new PlayError(
      `The goal for "${aim.metric}" has an end at ${edge}, but trials give true or false for it, so it goes from 0 to 1. Write 55% as 0.55.`,
    );
  }
}

export function noteSpent(ledger: Ledger, trials: number, { failures }: Outcomes): void {
  ledger.spent += trials;
  ledger.failed += failures.length;
  ledger.firstFailure ??= failures[0]?.message;
}

/** An interval takes the cubes of the values, and those of larger ones are no numbers. */
const LARGEST_VALUE = 1e100;

function requireModest(metric: string, values: Float64Array): void {
  for (let row = 0; row < values.length; row++) {
    if (!(Math.abs(values[row]) > LARGEST_VALUE)) continue;
    throw new PlayError(
      `A trial gave ${values[row]} for "${metric}", and the limit is ${LARGEST_VALUE}. Give it in a larger unit, or give Math.log10 of it.`,
    );
  }
}

/** Tells each metric what it is a part of. Of fields with dots in their names, the longest that fits counts. */
function noteParts(ledger: Ledger, { parts = [], unread }: Outcomes): void {
  if (unread) ledger.unread = unread;
  for (const part of parts) notePart(ledger, part);
  const shortestFirst = ledger.parts?.toSorted((a, b) => a.field.length - b.field.length) ?? [];
  for (const part of shortestFirst)
    for (const metric of ledger.metrics) if (metric.name.startsWith(`${part.field}.`)) metric.part = part;
}

/** By column, whether its values are kept: for a goal on more than their mean, or to draw a list's spread. */
function keptColumns<G>({ aims, forEveryKey }: ResolvedProblem<G>, { metrics }: Ledger): boolean[] {
  const fields = new Set(forEveryKey.flatMap(({ metric, of }) => (of === 'mean' ? [] : metric)));
  const keeps = metrics.map(
    ({ part, numeric }) => part !== undefined && ((part.sort === 'list' && numeric) || fields.has(part.field)),
  );
  for (const aim of aims) keeps[aim.column] ||= aim.of !== 'mean';
  return keeps;
}

/** One tally for each genome of the batch. */
export function tallyBatch<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  batch: Batch<G>,
  outcomes: Outcomes,
): Tally[] {
  const isWave = resolved.mode === 'wave';
  const members = batch.genomes.length;
  noteSpent(ledger, costOf(resolved, batch), outcomes);
  if (resolved.mode === 'duel') return tallyMatches(batch, outcomes, resolved.spec.elo);

  const columns: (Float64Array | undefined)[] = [];
  const places = new Map(ledger.metrics.map(({ name }, at) => [name, at]));
  for (const { name, values, numeric: isNumber, isLeftOut } of outcomes.columns) {
    // A draw scores 0.5, and a unit's score is a share all the same.
    const numeric = isNumber && !resolved.roster;
    const at = places.get(name) ?? ledger.metrics.push({ name, named: true, numeric }) - 1;
    if (at >= MOST_METRICS) throw new PlayError(`The trials ${tooManyMetrics(name)}.`);
    ledger.metrics[at].named = true;
    ledger.metrics[at].numeric ||= numeric;
    if (isLeftOut) ledger.metrics[at].isLeftOut = true;
    if (numeric && !resolved.deterministic) requireModest(name, values);
    columns[at] = values;
  }
  requireReachable(resolved, (metric) => {
    const at = places.get(metric)!;
    return !ledger.metrics[at].numeric && Boolean(columns[at]?.some((value) => !Number.isNaN(value)));
  });
  noteParts(ledger, outcomes);
  const keeps = keptColumns(resolved, ledger);
  const cases = resolved.cases.length;
  const finished = (all: Tally[]): Tally[] =>
    resolved.players ? all.map((tally, i) => forPlayers(resolved, ledger.metrics, batch.genomes[i], tally)) : all;
  if (batch.shares) return finished(tallyShares(ledger, batch, outcomes, { columns, keeps, cases }));
  const trials = batch.trials * cases;

  const tallies = new Array<Tally>(members);
  for (let member = 0; member < members; member++) {
    const cells: Tally['cells'] = new Array(keeps.length);
    for (let at = 0; at < keeps.length; at++) {
      const values = columns[at];
      const byCase: (Moments | null)[] = cases === 1 ? [null] : new Array<Moments | null>(cases).fill(null);
      for (let trial = 0; values && trial < trials; trial++) {
        const value = values[isWave ? trial * members + member : member * trials + trial];
        if (!Number.isNaN(value)) byCase[trial % cases] = addValue(byCase[trial % cases], value, keeps[at]);
      }
      if (
        trials > cases &&
        byCase.some((moments) => moments && (moments.min < moments.max || moments.n < batch.trials))
      )
        ledger.varied = true;
      if (ledger.metrics[at].numeric && !resolved.deterministic)
        byCase.forEach((moments, own) => noteOutliers(ledger.metrics[at], moments, own));
      cells[at] = byCase;
    }
    tallies[member] = { trials, failed: 0, cells };
  }
  for (const { row } of outcomes.failures) tallies[isWave ? row % members : Math.floor(row / trials)].failed++;
  return finished(tallies);
}

function tallyShares<G>(
  ledger: Ledger,
  batch: Batch<G>,
  { failures }: Outcomes,
  { columns, keeps, cases }: { columns: (Float64Array | undefined)[]; keeps: boolean[]; cases: number },
): Tally[] {
  const tallies = batch.genomes.map(() => ({
    trials: 0,
    failed: 0,
    played: new Array<number>(cases).fill(0),
    cells: keeps.map(() => new Array<Moments | null>(cases).fill(null)),
  }));
  for (const { unit, case: at, trials, start } of batch.shares!) {
    const tally = tallies[unit];
    tally.trials += trials;
    tally.played[at] += trials;
    tally.cells.forEach((byCase, column) => {
      for (const value of columns[column]?.subarray(start, start + trials) ?? [])
        if (!Number.isNaN(value)) byCase[at] = addValue(byCase[at], value, keeps[column]);
      if (byCase[at] && byCase[at].min < byCase[at].max) ledger.varied = true;
      if (ledger.metrics[column].numeric) noteOutliers(ledger.metrics[column], byCase[at], at);
    });
  }
  for (const { row } of failures) tallies[placeOf({ mode: 'problem', cases: [] }, batch, row).unit].failed++;
  return tallies;
}

const LONGEST_WAIT = 2000;

/** Refuses a goal whose metric no trial has. One that may just be rare is given until the `final` look. */
export function requireMetrics(ledger: Ledger, final: boolean): void {
  const { metrics, parts = [], fields = [], unread = [] } = ledger;
  const given = new Set(metrics.flatMap(({ named, part }) => (named && part ? part.field : [])));
  const absent = fields.find((field) => !given.has(field));
  const missing =
    absent === undefined ? metrics.find((metric) => !metric.named && !metric.isOptional) : { name: absent };
  const named = [...new Set(metrics.flatMap(({ name, named: is, part }) => (is ? (part?.field ?? name) : [])))];
  if (!missing || (ledger.failed > 0 && named.length === 0)) return;
  const { name, part } = missing as Metric;
  if (name === BARE_METRIC && named.length > 0) {
    throw new PlayError(
      `Trials give the metrics ${named.join(', ')}, so the goal must name one, as in goal: { ${named[0]}: maximize() }.`,
    );
  }
  const isBare = named.length === 1 && named[0] === BARE_METRIC;
  const keyOf = (metric: string): string => metric.slice(part!.field.length + 1);
  const keys = part && metrics.flatMap((one) => (one.named && one.part?.field === part.field ? keyOf(one.name) : []));
  const hint = isBare
    ? 'Trials give a bare value, so write the goal with no name.'
    : parts.some(({ field }) => field === name)
      ? 'It was always empty.'
      : keys
        ? suggest(keyOf(name), keys)
        : suggest(name, [...named, ...unread]);
  // Keys are often alike, so one that is missing may only be rare.
  if (final || isBare || (hint.startsWith('Did you') && !part) || ledger.spent >= LONGEST_WAIT) {
    const naming = absent === undefined ? 'The goal names the metric' : 'The problem names the list or record';
    throw new PlayError(`${naming} "${name}", which no trial gave. ${hint}`);
  }
}
