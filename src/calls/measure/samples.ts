// The trials of a `measure`, one by one, as it returns them.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { caseOfTrial, nameOfCase } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { placeOf, seedOf, sidesOf, type Batch } from '../../trials/batch.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { Sample } from './report.ts';

export const MOST_SAMPLES = 5_000_000;

/** By genome. */
export function samplesOf<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  outcomes: Outcomes,
  measured: readonly AnyCandidate[],
): Sample<unknown, unknown>[][] {
  const samples = batch.genomes.map((): Sample<unknown, unknown>[] => []);
  const rowsEach = resolved.mode === 'wave' ? samples.length : 1;
  outcomes.samples?.forEach((outcome, row) => {
    const place = placeOf(resolved, batch, Math.floor(row / rowsEach));
    const seed = seedOf(batch, place);
    if (resolved.mode === 'duel') {
      sidesOf(batch, place).forEach((player, side, players) => {
        const won = side === 0 ? outcome : 1 - (outcome as number);
        samples[player].push({
          seed,
          against: batch.genomes[players[1 - side]],
          isSecond: side === 1,
          outcome: { rating: measured[player].metrics.rating.mean, won },
        });
      });
    } else {
      const { caseKind, caseNames } = resolved;
      const name = caseKind ? nameOfCase(caseOfTrial(caseKind, null, seed)) : caseNames[place.case];
      samples[resolved.mode === 'wave' ? row % rowsEach : place.unit].push(
        name === undefined ? { seed, outcome } : { seed, case: name, outcome },
      );
    }
  });
  return samples;
}
