// What is drawn of one list or record: for each step or key, a genome's figure and what is wanted.
import { fieldOf, groupsOf, keyIn } from '../../calls/goal-groups.ts';
import { goalTitle, whoseOf, type About, type GoalInfo } from '../../calls/report.ts';
import type { AnyCandidate, Verdict } from '../../estimates/candidate.ts';
import { counted, withInterval } from '../figures.ts';
import { bandText, isShare, meanFor, resultOf } from '../goals.ts';

/** A list or a record, on one statistic and in one case. One that is only tracked has no goals. */
export interface Drawn extends Pick<GoalInfo, 'of' | 'case' | 'isHunted'> {
  title: string;
  field: string;
  isList: boolean;
  goals: GoalInfo[];
}

export interface Point {
  key: string;
  value: number;
  low: number;
  high: number;
  /** That gave it. */
  games: number | null;
  /** With its interval. */
  text: string;
  verdict: Verdict;
  isShare: boolean;
  band?: { ends: number[]; text: string };
}

export function drawnOf(about: About): Drawn[] {
  const { lists = [], records = [] } = about;
  const aimed = groupsOf(about, about.goals).flatMap(({ title, field, isList, goals }): Drawn[] => {
    const { of, case: at, isHunted } = goals[0];
    return field === undefined ? [] : [{ title, field, isList, of, case: at, isHunted, goals }];
  });
  const tracked = [...lists, ...records].filter((field) => !aimed.some((one) => one.field === field));
  return [
    ...aimed,
    ...tracked.map((field): Drawn => ({ title: field, field, isList: lists.includes(field), of: 'mean', goals: [] })),
  ];
}

export function pointsOf(about: About, candidate: AnyCandidate, drawn: Drawn): Point[] {
  const { field, of, case: at, isHunted } = drawn;
  const means = (at === undefined ? candidate.metrics : candidate.cases[at]) ?? {};
  const aimed = new Set(drawn.goals.map(({ metric }) => metric));
  // Of those that no goal names, only the mean is known.
  const others = Object.keys(of === 'mean' && !isHunted ? means : {})
    .filter((metric) => fieldOf(about, metric) === field && !aimed.has(metric))
    .map((metric): GoalInfo => ({ metric, case: at, of, kind: 'maximize', weight: 1, ...whoseOf(about, metric) }));
  return [...drawn.goals, ...others].flatMap((goal) => {
    const { value = NaN, low = NaN, high = NaN, verdict = 'none' } = resultOf(about, candidate, goal) ?? {};
    const share = isShare(about, goal);
    const games = isHunted ? null : (meanFor(candidate, goal)?.trials ?? null);
    const figure = withInterval(
      { mean: value, low, high },
      share,
      goal.band,
      games ? counted(games, 'game') : undefined,
    );
    const band = goal.band && { ends: goal.band, text: bandText(about, goal) };
    const text = `${goalTitle(goal)}: ${figure}${band ? `\nWanted: ${band.text}` : ''}`;
    return { key: keyIn(field, goal.metric), value, low, high, games, text, verdict, isShare: share, band };
  });
}
