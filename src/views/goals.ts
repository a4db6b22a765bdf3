// Goals and verdicts in words.
import type { AnyCandidate } from '../calls/candidate.ts';
import type { About, GoalInfo } from '../calls/report.ts';
import { amount, count, counted, plain, withInterval } from './figures.ts';
import { sentence, type Sentence } from './view.ts';

export type Result = AnyCandidate['goals'][number];

const MOST_SENTENCES = 6;

export const isShare = ({ shares }: About, { metric, of }: Pick<GoalInfo, 'metric' | 'of'>): boolean =>
  shares.includes(metric) && of === 'mean';

export const metricName = ({ metric, of }: Pick<GoalInfo, 'metric' | 'of'>): string =>
  of === 'mean' ? metric : `${of} of ${metric}`;

export const goalName = (goal: Pick<GoalInfo, 'metric' | 'of' | 'case'>): string =>
  metricName(goal) + (goal.case === undefined ? '' : ` (${goal.case})`);

export function bandText(about: About, goal: GoalInfo): string {
  const [low, high] = goal.band!;
  const text = (edge: number): string => amount(edge, isShare(about, goal), 10);
  if (high === Infinity) return `at least ${text(low)}`;
  return low === -Infinity ? `at most ${text(high)}` : `${text(low)} to ${text(high)}`;
}

/** A candidate's value for any goal. An objective on `sd` or a percentile has none. */
export function resultOf(about: About, candidate: AnyCandidate, goal: GoalInfo): Result | undefined {
  if (goal.band) return candidate.goals[about.goals.filter(({ band }) => band).indexOf(goal)];
  const estimate = (goal.case === undefined ? candidate.metrics : candidate.cases[goal.case])?.[goal.metric];
  if (goal.of !== 'mean' || !estimate) return undefined;
  return { ...goal, value: estimate.mean, low: estimate.low, high: estimate.high, verdict: 'none' };
}

export const resultText = (about: About, goal: GoalInfo, { value, low, high }: Result, note?: string): string =>
  withInterval({ mean: value, low, high }, isShare(about, goal), goal.band, note);

function verdictText(about: About, goal: GoalInfo, { value, verdict }: Result): string {
  const [low, high] = goal.band!;
  if (verdict !== 'missed') return verdict;
  const gap = Math.max(low - value, value - high);
  const size = isShare(about, goal) ? `${plain(100 * gap, 3)} points` : plain(gap, 3);
  return `missed, ${size} too ${value < low ? 'low' : 'high'}`;
}

/** One sentence for each goal. Of many, those that were not met come first, and the rest are counted. */
export function verdictSentences(about: About, candidate: AnyCandidate): Sentence[] {
  const all = about.goals.flatMap((goal) => {
    const result = resultOf(about, candidate, goal);
    if (!result) return [];
    const { trials } = (goal.case === undefined ? candidate.metrics : candidate.cases[goal.case])[goal.metric];
    const figure = resultText(about, goal, result, about.deterministic ? undefined : counted(trials, 'fresh trial'));
    const wanted = goal.band ? `, wanted ${bandText(about, goal)}: ${verdictText(about, goal, result)}` : '';
    return [sentence(`${goalName(goal)} is ${figure}${wanted}`, result.verdict)];
  });
  const mayBeLuck = candidate.verdict === 'unsure' && all.some(({ tone }) => tone === 'missed');
  const luck = mayBeLuck
    ? [
        sentence(
          `Of ${counted(candidate.goals.length, 'goal')}, one can look missed by luck. More trials would tell.`,
          'note',
        ),
      ]
    : [];
  if (all.length <= MOST_SENTENCES) return [...all, ...luck];
  const met = all.filter(({ tone }) => tone === 'met').length;
  const rest = (['missed', 'unsure', 'none'] as const).flatMap((wanted) => all.filter(({ tone }) => tone === wanted));
  const left = rest.length - MOST_SENTENCES;
  return [
    ...(candidate.goals.length > 0
      ? [sentence(`${count(met)} of ${count(candidate.goals.length)} goals are met`, candidate.verdict)]
      : []),
    ...rest.slice(0, MOST_SENTENCES),
    ...(left > 0 ? [sentence(`The table has ${count(left)} more.`, 'note')] : []),
    ...luck,
  ];
}
