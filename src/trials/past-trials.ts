// What `after` reads: the outcomes of a call's journal, summed up by genome and held to a limit. A procedure notes them
// as it is given them, so a resumed run has them too. The host stores them beside the call's result.
import { sizeOf } from '../genome/kind.ts';
import { traitPathsOf } from '../genome/space.ts';
import { clamp } from '../numeric/math.ts';
import { quantileOfRuns } from '../numeric/sorted-runs.ts';
import type { Mode } from '../problem/problem.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Metric } from './ledger.ts';
import { momentsOf, runsOf, type Moments, type Tally } from './tally.ts';

export interface Tried<G> {
  genome: G;
  tally: Tally;
}

export interface PastTrials {
  /** Of the call's result. */
  digest: string;
  mode: Mode;
  traits: string[];
  cases: string[];
  /** In the order of the tallies. */
  metrics: string[];
  params: object;
  tried: Tried<unknown>[];
  /** Where `cases` is a gene: the worst that its hunts found. */
  worst?: unknown[];
}

/** By which two problems are known to have the same cases. */
export const casesKnownAs = <G>({ caseKind, caseNames }: ResolvedProblem<G>): string[] =>
  caseKind ? [`a gene of ${traitPathsOf(caseKind.space).join(', ') || 'one trait'}`] : [...caseNames];

const MOST_TRIED = 600;
/** In all that is kept: traits, and metrics times cases. */
const MOST_NUMBERS = 60_000;
/** Of one metric in one case, for percentiles. */
export const MOST_VALUES = 100;

/** Adds them. Past twice the limit, those with most trials stay, and of equals the latest. */
export function noteTried<G>(
  { kind, cases, mode }: ResolvedProblem<G>,
  tried: Tried<G>[],
  more: readonly Tried<G>[],
): void {
  if (mode !== 'problem' || more.length === 0) return;
  const numbers = sizeOf(kind, more[0].genome) + more[0].tally.cells.length * cases.length;
  const most = Math.floor(clamp(MOST_NUMBERS / numbers, 10, MOST_TRIED));
  for (let i = Math.max(0, more.length - most); i < more.length; i++) tried.push(more[i]);
  if (tried.length > 2 * most) tried.sort((a, b) => a.tally.trials - b.tally.trials).splice(0, tried.length - most);
}

function thinned(moments: Moments | null): Moments | null {
  const runs = moments && moments.n > MOST_VALUES && runsOf(moments);
  if (!runs) return moments;
  const values = Array.from({ length: MOST_VALUES }, (_, i) => quantileOfRuns(runs, i / (MOST_VALUES - 1)));
  return { ...moments, values, runs: undefined };
}

export function pastTrialsOf<G>(
  resolved: ResolvedProblem<G>,
  metrics: readonly Metric[],
  tried: readonly Tried<G>[],
  digest: string,
): PastTrials {
  const { kind, mode, cases, params } = resolved;
  const small = (tally: Tally): Tally => ({
    ...tally,
    players: undefined,
    cells: metrics.map((_, column) => cases.map((_, i) => thinned(momentsOf(tally, { column, case: i }) ?? null))),
  });
  return {
    digest,
    mode,
    traits: traitPathsOf(kind.space),
    cases: casesKnownAs(resolved),
    metrics: metrics.map(({ name }) => name),
    params,
    tried: mode === 'problem' ? tried.map(({ genome, tally }) => ({ genome, tally: small(tally) })) : [],
  };
}
