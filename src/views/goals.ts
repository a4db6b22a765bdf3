// A candidate's figure for each goal, as a value and as text.
import { fieldOf, type GoalGroup } from '../calls/goal-groups.ts';
import { bandWords, goalTitle, type About, type GoalInfo } from '../calls/report.ts';
import type { AnyCandidate, Verdict } from '../estimates/candidate.ts';
import type { Estimate } from '../estimates/estimate.ts';
import { count } from '../input/messages.ts';
import { counted, edgeText, withInterval } from './figures.ts';
import { sentence, type Figure, type Sentence } from './view.ts';

export type Result = AnyCandidate['goals'][number];

export const isShare = ({ shares }: About, { metric, of }: Pick<GoalInfo, 'metric' | 'of'>): boolean =>
  shares.includes(metric) && of === 'mean';

export const metricName = ({ metric, of, whose }: Pick<GoalInfo, 'metric' | 'of' | 'whose'>): string =>
  goalTitle({ metric, of, whose });

/** The mean of a goal's metric, over the trials that the goal is about. */
export function meanFor({ metrics, cases, metagame }: AnyCandidate, goal: GoalInfo): Estimate | undefined {
  const { unit, against } = goal;
  if (unit !== undefined) return against === undefined ? metagame?.overall[unit] : metagame?.won[unit]?.[against];
  return (goal.case === undefined ? metrics : cases[goal.case])?.[goal.metric];
}

/** Each band's row among a candidate's goals. A roster has thousands, so they are counted once. */
const bandRows = new WeakMap<readonly GoalInfo[], Map<GoalInfo, number>>();

function rowOf({ goals }: About, goal: GoalInfo): number {
  if (!bandRows.has(goals)) bandRows.set(goals, new Map(goals.filter(({ band }) => band).map((one, i) => [one, i])));
  return bandRows.get(goals)!.get(goal) ?? -1;
}

export const bandText = (about: About, goal: Pick<GoalInfo, 'metric' | 'of' | 'band'>): string =>
  bandWords(goal.band!, (edge) => edgeText(edge, isShare(about, goal), goal.band![1] - goal.band![0]));

/** A candidate's value for any goal. Records of format 1 have none for an objective on `sd` or a percentile. */
export function resultOf(about: About, candidate: AnyCandidate, goal: GoalInfo): Result | undefined {
  if (goal.band) return candidate.goals[rowOf(about, goal)];
  const estimate =
    goal.of === 'mean'
      ? meanFor(candidate, goal)
      : candidate.statistics?.find(
          ({ metric, of, case: at }) => metric === goal.metric && of === goal.of && at === goal.case,
        );
  return estimate && { ...goal, value: estimate.mean, low: estimate.low, high: estimate.high, verdict: 'none' };
}

export type GroupResult = Result & { goal: GoalInfo };

export const resultsOf = (about: About, candidate: AnyCandidate, { goals }: GoalGroup): GroupResult[] =>
  goals.flatMap((goal) => {
    const result = resultOf(about, candidate, goal);
    return result ? { ...result, goal } : [];
  });

export const resultText = (about: About, goal: GoalInfo, { value, low, high }: Result, note?: string): string =>
  withInterval({ mean: value, low, high }, isShare(about, goal), goal.band, note);

export const REPORT_IT = 'trials that report it';

/** Such as "from only the 214 of 1,500 trials that report it", unless all do. */
export function partNote(candidate: AnyCandidate, goal: Pick<GoalInfo, 'metric' | 'case'>): string | undefined {
  const { played, metrics, cases } = candidate;
  const own = goal.case === undefined ? metrics : (cases[goal.case] ?? {});
  // Records before format 3 do not say how many were played, but another metric may show it.
  const all = Object.values(own).reduce(
    (most, { trials }) => Math.max(most, trials),
    (goal.case === undefined ? played?.all : played?.cases[goal.case]) ?? 0,
  );
  const trials = Object.hasOwn(own, goal.metric) ? own[goal.metric].trials : all;
  return trials > 0 && trials < all ? `from only the ${count(trials)} of ${count(all)} ${REPORT_IT}` : undefined;
}

/** The same for a table, where a list would repeat it in every row. */
export function cellNote(
  about: About,
  candidate: AnyCandidate,
  goal: Pick<GoalInfo, 'metric' | 'case'>,
): string | undefined {
  const note = partNote(candidate, goal);
  const own = goal.case === undefined ? candidate.metrics : candidate.cases[goal.case];
  return note && fieldOf(about, goal.metric) !== undefined ? counted(own[goal.metric].trials, 'game') : note;
}

export const resultCell = (about: About, goal: GoalInfo, result: Result, note?: string): Figure => ({
  text: resultText(about, goal, result, note) + (goal.band ? ` ${result.verdict}` : ''),
  value: result.value,
  ...(goal.band && { tone: result.verdict }),
});

/** How many of several things met every goal, with the worst verdict among them. */
export function metCell(all: readonly { verdict: Verdict }[]): Figure {
  const met = all.filter(({ verdict }) => verdict === 'met').length;
  const tone = (['missed', 'unsure', 'met'] as const).find((one) => all.some(({ verdict }) => verdict === one));
  return { text: `${count(met)} of ${count(all.length)}`, value: met, tone };
}

/** The same as a sentence, where there are goals to meet. */
export function metSentences(all: readonly { verdict: Verdict }[], noun: string): Sentence[] {
  const { value, tone } = metCell(all);
  return tone ? [sentence(`${count(value)} of ${counted(all.length, noun)} met every goal`, tone)] : [];
}
