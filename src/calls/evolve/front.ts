// Drops the finalists of a noisy Pareto search that their confirmation shows to be dominated.
import { beats, objectiveValues } from '../../search/methods/nsga2/pareto.ts';
import type { RunState } from '../../search/phases.ts';
import { isUnsound } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import { candidateOf, type Verdict } from '../candidate.ts';

/** Lower is better. */
const STANDINGS: Record<Verdict | 'unsound', number> = { none: 0, met: 0, unsure: 1, missed: 2, unsound: 3 };

/**
 * A finished run, with the finalists that stay in their order. One is dropped if another beats it in the objectives
 * and has no worse a verdict. A verdict alone drops none, since choosing by it would say 'met' too often.
 */
export function withoutDominated<G>(setup: Setup<G>, state: RunState<G>): RunState<G> {
  if (setup.algorithm.finalists !== 'front' || setup.deterministic) return state;
  const final = state.final!;
  const points = final.tallies.slice(0, final.finalists).map((tally, i) => {
    const { verdict } = candidateOf(setup, state.engine.ledger.metrics, final.genomes[i], tally);
    return {
      values: objectiveValues(setup, tally),
      standing: STANDINGS[isUnsound(setup, tally) ? 'unsound' : verdict],
    };
  });
  const isDropped = points.map(({ values, standing }) =>
    points.some((other) => other.standing <= standing && beats(other.values, values)),
  );
  // The baseline comes after the finalists, and always stays.
  const kept = <T>(all: readonly T[]): T[] => all.filter((_, i) => !isDropped[i]);
  return {
    ...state,
    final: { ...final, genomes: kept(final.genomes), tallies: kept(final.tallies), finalists: kept(points).length },
  };
}
