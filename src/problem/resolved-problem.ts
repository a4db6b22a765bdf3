// A problem with its params filled in and its fields checked: all that a trial needs.
import { besideBaseline } from '../genome/beside-baseline.ts';
import { kindIfAny, kindOf } from '../genome/define.ts';
import type { Kind } from '../genome/kind.ts';
import { frozenCopy } from '../input/json.ts';
import { count, isPlainObject, quote, requireKnown, requireNumber } from '../input/messages.ts';
import { aimsOf, type Aim, type Parts, type Wish } from './aims.ts';
import { maximize } from './goal.ts';
import { CALIBRATED, MODE, type Mode, type Spec } from './problem.ts';
import { rosterAims } from './roster/roster-aims.ts';
import { ROSTER, type Roster } from './roster/roster.ts';
import { oneOf } from './settings.ts';

/** What a metric is a part of. */
export interface Part {
  field: string;
  sort: 'list' | 'record';
}

export interface ResolvedProblem<G> {
  mode: Mode;
  spec: Spec<G>;
  kind: Kind<G>;
  params: object;
  /** Empty for a problem without cases. */
  caseNames: readonly string[];
  /** Never empty: a problem without cases has the one case `undefined`. Where a gene stands for them, each is a `Slot`. */
  cases: readonly unknown[];
  caseKind?: Kind<unknown>;
  aims: readonly Aim[];
  /** The goals for every key of a record, and the metrics of the keys whose `aims` have been made of them. */
  forEveryKey: readonly Wish[];
  keys?: readonly string[];
  /** The lists and records of the outcome whose steps and keys are metrics. */
  parts: ReadonlyMap<string, Parts>;
  /** The steps and keys that a call's first trials showed, as their ledger had them. */
  found?: readonly { name: string; numeric: boolean; part?: Part; isLeftOut?: true }[];
  /** Two trials of one of these `cases` cannot differ, which is never so where a case is drawn at random. */
  deterministic: boolean;
  isRepeatable: boolean;
  /** Set where `matchups` made it. */
  roster?: Roster;
  /** Set where `calibrate` made it. */
  players?: {
    /** Those that are estimates for players, and how many designs people played. */
    metrics: readonly string[];
    designs: number;
    /** A `ForPlayers` for the genome's tallies, whose columns have these names. */
    of(genome: G, columns: readonly { name: string }[]): unknown;
    /** The paths of its traits that lie outside the range that people played, and of those that are at an end of it. */
    outside(genome: G): string[];
    atEnds(genome: G): string[];
  };
}

const MOST_CASES = 10_000;

export function requireUncalibrated(where: string, spec: Spec<unknown> | undefined): void {
  if (spec?.[CALIBRATED] && !['evolve', 'patch', 'measure', 'check', 'replay'].includes(where))
    throw new Error(
      `${where} cannot give estimates for players. Give it the problem as it was before calibrate, or use evolve, patch, measure or check.`,
    );
}

export function specOf<G>(where: string, problem: unknown): Spec<G> {
  requireUncalibrated(where, problem as Spec<unknown>);
  if ((problem as Spec<G> | undefined)?.[MODE]) return problem as Spec<G>;
  throw new Error(
    `${where} needs what problem(), matchups(), duel() or wave() returns, but got ${quote(problem, 80)}.`,
  );
}

export function resolveProblem<G>(spec: Spec<G>, overrides: object = {}): ResolvedProblem<G> {
  const mode = spec[MODE] ?? 'wave';
  checkFields(spec, mode);
  requireKnown(`The ${mode}`, 'param', overrides, Object.keys(spec.params ?? {}));
  const params = Object.freeze({ ...frozenCopy(spec.params ?? {}, 'params'), ...frozenCopy(overrides, 'params') });
  const caseKind = kindIfAny(spec.cases);
  const caseNames = caseKind ? [] : Object.keys(spec.cases ?? {});
  const goal: unknown = typeof spec.goal === 'function' ? spec.goal(params) : spec.goal;
  const gene = typeof spec.genome === 'function' ? spec.genome(params) : spec.genome;
  const roster = spec[ROSTER];
  const resolved = {
    mode,
    spec,
    kind: besideBaseline(kindOf(gene, `${mode}: genome`), spec.baseline),
    params,
    caseNames,
    cases: caseKind ? [null] : spec.cases ? Object.values(spec.cases) : [undefined],
    caseKind,
    ...(roster
      ? { aims: rosterAims(roster, goal), forEveryKey: [], parts: new Map() }
      : aimsOf(mode === 'duel' ? { rating: maximize() } : goal, caseKind ? 'gene' : caseNames, spec.track)),
    deterministic: !caseKind && (spec.deterministic ?? false),
    isRepeatable: spec.repeatable ?? true,
    roster,
  };
  return spec[CALIBRATED]?.(resolved) ?? resolved;
}

function checkFields<G>(spec: Spec<G>, mode: Mode): void {
  const expect = (name: string, value: unknown, wanted: string, holds: boolean): void => {
    if (value !== undefined && !holds)
      throw new Error(`${mode}: ${name} must be ${wanted}, but is ${quote(value, 80)}.`);
  };
  const { params, constraints, repair, breed, start, cases, deterministic, elo, track } = spec;
  expect('params', params, 'an object', isPlainObject(params));
  expect('constraints', constraints, 'an object of named functions', isPlainObject(constraints));
  for (const [name, rule] of Object.entries(constraints ?? {})) {
    expect(`the constraint "${name}"`, rule ?? null, 'a function', typeof rule === 'function');
  }
  const areNames = Array.isArray(track) && track.every((name) => typeof name === 'string');
  expect('track', track, "a list of fields, such as ['gold']", areNames);
  expect('repair', repair, 'a function', typeof repair === 'function');
  expect('breed', breed, 'a function', typeof breed === 'function');
  expect('start', start, 'a list of genomes or a function', Array.isArray(start) || typeof start === 'function');
  const size = kindIfAny(cases) ? 1 : Array.isArray(cases) || isPlainObject(cases) ? Object.keys(cases).length : 0;
  expect(
    'cases',
    cases,
    `a list or an object of 1 to ${count(MOST_CASES)} cases, or a gene`,
    size > 0 && size <= MOST_CASES,
  );
  oneOf(true, false)(`${mode}: deterministic`, deterministic ?? false);
  oneOf(true, false)(`${mode}: repeatable`, spec.repeatable ?? true);
  if (deterministic && spec.repeatable === false)
    throw new Error(`${mode}: a game that does not repeat cannot be deterministic. Leave one of the two out.`);
  if (elo === undefined) return;
  requireKnown('duel: elo', 'option', elo, ['k', 'initial']);
  expect('elo.k', elo.k ?? null, 'a number above 0', Number.isFinite(elo.k) && elo.k > 0);
  requireNumber('duel: elo.initial', elo.initial ?? 0);
}
