// How each genome of a measured duel did against each other one.
import { estimateOf } from '../../estimates/estimate.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { placeOf, sidesOf, type Batch } from '../../trials/batch.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { addValue, type Moments } from '../../trials/tally.ts';
import { rounded } from '../report.ts';
import type { MeasureReport } from './report.ts';

/** A larger grid could not be read. */
const MOST_GENOMES = 150;

/** Empty for any other sort of problem. */
export function duelGrid<G>(
  resolved: ResolvedProblem<G>,
  batch: Batch<G>,
  { columns }: Outcomes,
): Pick<NonNullable<MeasureReport['result']>, 'grid'> {
  if (resolved.mode !== 'duel' || batch.genomes.length > MOST_GENOMES) return {};
  const cells = batch.genomes.map((_, later) => new Array<Moments | null>(later).fill(null));
  columns[0].values.forEach((score, row) => {
    const [a, b] = sidesOf(batch, placeOf(resolved, batch, row));
    const [later, earlier] = a > b ? [a, b] : [b, a];
    cells[later][earlier] = addValue(cells[later][earlier], a > b ? score : 1 - score);
  });
  return {
    grid: cells.map((row) =>
      row.map((moments) => {
        const { mean, low, high } = estimateOf(moments, { isShare: true });
        return [rounded(mean), rounded(low), rounded(high)];
      }),
    ),
  };
}
