// The message of a check that fails.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { withFirstKeys } from '../../problem/keys.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { outsideText } from '../advice/calibration.ts';
import { groupsOf, missesText, worstOf } from '../goal-groups.ts';
import { bandWords, fieldsOf, goalsOf, goalTitle, rounded } from '../report.ts';

export function complaintOf<G>(
  resolved: ResolvedProblem<G>,
  { goals, verdict, forPlayers }: AnyCandidate,
  name?: string,
): string {
  const metrics = goals.map(({ metric }) => metric);
  const bands = goalsOf(withFirstKeys(resolved, metrics)).filter(({ band }) => band);
  const rows = new Map(bands.map((goal, i) => [goal, { ...goals[i], goal }]));
  const lines = groupsOf(fieldsOf(resolved), bands).flatMap((group) => {
    const results = group.goals.map((goal) => rows.get(goal)!);
    const worst = worstOf(results);
    const { value, low, high, verdict: own, goal } = worst;
    if (own === 'met') return [];
    const figure = `${rounded(value)}${low === high ? '' : ` (${rounded(low)} to ${rounded(high)})`}`;
    const misses = group.field === undefined ? '' : `${missesText(group, results)}. At its worst, `;
    return `  ${own}: ${misses}${goalTitle({ ...worst, whose: goal.whose })} is ${figure}, and should be ${bandWords(goal.band!)}`;
  });
  const remedy = forPlayers ? "Widen the band, add this design's playtest to the data" : 'Raise its budget';
  const advice = forPlayers?.outside.length
    ? [outsideText(forPlayers.outside)]
    : verdict === 'unsure'
      ? [`${remedy}, or allow this with unsure: 'pass'.`]
      : [];
  return [
    `The check${name ? ` "${name}"` : ''} ${verdict === 'missed' ? 'failed' : 'could not decide'}:`,
    ...lines,
    ...advice,
  ].join('\n');
}
