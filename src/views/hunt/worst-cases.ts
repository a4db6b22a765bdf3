// The cases that a hunt found to come nearest to breaking a goal.
import type { About, GoalInfo } from '../../calls/report.ts';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { count } from '../../input/messages.ts';
import { BRACKETS, brief } from '../candidates.ts';
import { withInterval } from '../figures.ts';
import { isShare, metricName } from '../goals.ts';
import type { Block, Figure } from '../view.ts';

type Worst = NonNullable<AnyCandidate['worst']>[number];

function figureOf(about: About, { metric, of, value, low, high }: Worst): Figure {
  const isIts = (goal: GoalInfo): boolean => Boolean(goal.isHunted) && goal.metric === metric && goal.of === of;
  const bands = about.goals.filter(isIts).map(({ band }) => band!);
  const isMet = bands.every(([least, most]) => low >= least && high <= most);
  const tone = isMet ? 'met' : bands.some(([least, most]) => high < least || low > most) ? 'missed' : 'unsure';
  return { text: withInterval({ mean: value, low, high }, isShare(about, { metric, of }), bands.flat()), value, tone };
}

/** None for a candidate that was not hunted. `when` tells it from others, such as "before the patch". */
export function worstCases(about: About, { worst }: AnyCandidate, when?: string): Block[] {
  if (!worst) return [];
  const metrics = [...new Set(worst.map(metricName))];
  const isExact = worst.every(({ low, high }) => low === high);
  return [
    {
      type: 'table',
      title: `The worst cases found${when ? `, ${when}` : ''}`,
      columns: ['Case', ...metrics],
      rows: worst.map((one) => [
        brief(one.input),
        ...metrics.map((name) => (name === metricName(one) ? figureOf(about, one) : '')),
      ]),
      note: `A hunt may miss a rare case.${isExact ? '' : ` Each of these was measured on trials that took no part in finding it. ${BRACKETS}`}`,
      winner: worst.map(({ input }) => input),
      called: `list of ${count(worst.length)} cases`,
    },
  ];
}
