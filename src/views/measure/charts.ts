// Measured genomes on one scale: each one's figure and interval, against what is wanted.
import { groupsOf } from '../../calls/goal-groups.ts';
import { goalTitle, type About, type GoalInfo } from '../../calls/report.ts';
import type { Named } from '../candidates.ts';
import { bandText, isShare, metricName, resultOf, resultText } from '../goals.ts';
import { intervalChart } from '../spec.ts';
import type { Chart } from '../view.ts';

/** The table has the others. */
const MOST_LINES = 60;

/** One for each statistic that has a goal. Those with a goal that is not met come first. */
export function measuredCharts(about: About, named: readonly Named[]): Chart[] {
  const groups = new Map<string, GoalInfo[]>();
  // Lists and records have charts of their own.
  const plain = groupsOf(about, about.goals).flatMap(({ field, goals }) => (field === undefined ? goals : []));
  for (const goal of plain) groups.set(metricName(goal), [...(groups.get(metricName(goal)) ?? []), goal]);
  const charts = [...groups].flatMap(([title, goals]) => {
    const lines = named.flatMap(([name, candidate], i) =>
      goals.flatMap((goal) => {
        const result = resultOf(about, candidate, goal);
        if (!result) return [];
        const within = goals.length > 1 && (goal.isHunted ? 'worst case' : (goal.case ?? 'all cases'));
        const isTwin = named.findIndex(([other]) => other === name) < i;
        const parts = [(named.length > 1 || !within) && (isTwin ? `${name} (${i + 1})` : name), within];
        const band = goal.band && { ends: goal.band, text: bandText(about, goal) };
        const tip = `${name}\n${goalTitle(goal)}: ${resultText(about, goal, result)}`;
        return { ...result, name: parts.filter(Boolean).join(', '), tip, band };
      }),
    );
    if (lines.length === 0 || lines.length > MOST_LINES) return [];
    const chart = intervalChart({ title, of: 'Genome', isShare: isShare(about, goals[0]), lines });
    return { chart, isMet: lines.every(({ verdict }) => verdict === 'met') };
  });
  return charts.sort((a, b) => Number(a.isMet) - Number(b.isMet)).map(({ chart }) => chart);
}
