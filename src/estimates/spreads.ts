// How widely single games scatter at each step of a list.
import { quantileOfRuns } from '../numeric/sorted-runs.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Metric } from '../trials/ledger.ts';
import { momentsOf, runsOf, type Tally } from '../trials/tally.ts';
import { subjectOf } from './subject.ts';

export interface Spread {
  field: string;
  case?: string;
  /** Each step, and the values that a tenth, a quarter, three quarters and nine tenths of the games lie below. */
  steps: [step: number, ...values: number[]][];
}

const SHARES = [0.1, 0.25, 0.75, 0.9];

/** One for each list over all cases, or where goals are about single cases, for each of those. */
export function spreadsOf<G>(resolved: ResolvedProblem<G>, metrics: readonly Metric[], tally: Tally): Spread[] {
  const lists = new Set(metrics.flatMap(({ part }) => (part?.sort === 'list' ? part.field : [])));
  return [...lists].flatMap((field) => {
    const cases = new Set(
      resolved.aims.flatMap((aim) => (metrics[aim.column].part?.field === field ? [aim.case] : [])),
    );
    return (cases.size > 0 ? [...cases] : [undefined]).flatMap((at) => {
      const steps = metrics.flatMap(({ name, part }, column): Spread['steps'] => {
        const moments = part?.field === field ? momentsOf(tally, { column, case: at }) : null;
        const runs = moments && moments.n > 1 && runsOf(moments);
        const step = Number(name.slice(field.length + 1));
        return runs ? [[step, ...SHARES.map((share) => Number(quantileOfRuns(runs, share).toPrecision(6)))]] : [];
      });
      return steps.length > 0 ? { field, ...subjectOf(resolved, { case: at }), steps } : [];
    });
  });
}
