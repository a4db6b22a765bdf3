// Drops the finalists of a noisy Pareto search that their confirmation shows to be dominated.
import { candidateOf, type Verdict } from '../../estimates/candidate.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { isUnsound, type Tally } from '../../trials/tally.ts';
import { beats, objectiveValues } from '../methods/nsga2/pareto.ts';
import type { Setup } from '../setup.ts';
import type { RunState } from './state.ts';

/** Lower is better. */
const RANKS: Record<Verdict | 'unsound', number> = { none: 0, met: 0, unsure: 1, missed: 2, unsound: 3 };

/**
 * By finalist: whether another beats it in the objectives, and has no worse a verdict. A verdict alone drops none,
 * since choosing by it would say 'met' too often.
 */
export function areDominated<G>(
  resolved: ResolvedProblem<G>,
  finalists: readonly { tally: Tally; verdict: Verdict }[],
): boolean[] {
  const points = finalists.map(({ tally, verdict }) => ({
    values: objectiveValues(resolved, tally),
    rank: RANKS[isUnsound(resolved, tally) ? 'unsound' : verdict],
  }));
  return points.map(({ values, rank }) => points.some((other) => other.rank <= rank && beats(other.values, values)));
}

/** A finished run, with the finalists that stay in their order. */
export function withoutDominated<G>(setup: Setup<G>, state: RunState<G>): RunState<G> {
  if (setup.algorithm.finalists !== 'front' || setup.deterministic) return state;
  const final = state.final!;
  const points = final.tallies.slice(0, final.finalists).map((tally, i) => ({
    tally,
    verdict: candidateOf(setup, state.engine.ledger.metrics, final.genomes[i], tally).verdict,
  }));
  const isDropped = areDominated(setup, points);
  // The baseline comes after the finalists, and always stays.
  const kept = <T>(all: readonly T[]): T[] => all.filter((_, i) => !isDropped[i]);
  return {
    ...state,
    final: { ...final, genomes: kept(final.genomes), tallies: kept(final.tallies), finalists: kept(points).length },
  };
}
