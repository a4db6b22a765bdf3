// While a search runs, a list or a record as its champion seems to have it.
import { keyIn, type GoalGroup } from '../../calls/goal-groups.ts';
import type { RunReport } from '../../calls/evolve/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { amount } from '../figures.ts';
import { bandText, isShare } from '../goals.ts';
import { barChart } from '../groups/bars.ts';
import { fanChart } from '../groups/fan.ts';
import type { Point } from '../groups/points.ts';
import type { Chart } from '../view.ts';

export function championChart(report: RunReport, { title, field, isList, goals }: GoalGroup, name: string): Chart {
  const estimates = new Map(report.unconfirmed?.estimates.map((value, at) => [report.goals[at], value]));
  const points = goals.map((goal): Point => {
    const [value, share] = [estimates.get(goal) ?? NaN, isShare(report, goal)];
    const band = goal.band && { ends: goal.band, text: bandText(report, goal) };
    const text = `${goalTitle(goal)}: ${amount(value, share, 3)}`;
    return {
      key: keyIn(field!, goal.metric),
      value,
      low: NaN,
      high: NaN,
      games: null,
      text,
      verdict: 'none',
      isShare: share,
      band,
    };
  });
  return (isList ? fanChart : barChart)(title, { name, points });
}
