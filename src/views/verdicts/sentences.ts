// A candidate's verdicts in sentences.
import { gapOf, groupsOf, keyIn, missesText, partsText, worstOf, type GoalGroup } from '../../calls/goal-groups.ts';
import { goalTitle, type About, type GoalInfo } from '../../calls/report.ts';
import type { AnyCandidate, Verdict } from '../../estimates/candidate.ts';
import { count, listed } from '../../input/messages.ts';
import { amount, counted, edgeText, plain } from '../figures.ts';
import {
  bandText,
  isShare,
  meanFor,
  metricName,
  partNote,
  REPORT_IT,
  resultsOf,
  resultText,
  type GroupResult,
  type Result,
} from '../goals.ts';
import { sentence, type Sentence } from '../view.ts';

const [MOST_SENTENCES, MOST_OF_MANY] = [6, 4];

function verdictText(about: About, goal: GoalInfo, { value, verdict }: Result): string {
  const [low, high] = goal.band!;
  if (verdict !== 'missed') return verdict === 'unsure' ? 'unsure, these trials cannot tell' : verdict;
  const gap = Math.max(low - value, value - high);
  const size = isShare(about, goal)
    ? `${plain(100 * gap, 2)} points`.replace(/^1 points/, '1 point')
    : plain(gap, about.deterministic ? 3 : 2);
  return `missed, ${size} too ${value < low ? 'low' : 'high'}`;
}

/** Such as "meets both goals", or "misses 2 of its 5 goals". Empty where there is no band or target. */
export function standingWords(about: About, candidate: AnyCandidate): string {
  const { verdict } = candidate;
  const goals = groupsOf(about, about.goals).flatMap((group) => {
    const results = group.goals[0].band ? resultsOf(about, candidate, group) : [];
    return results.length > 0 ? worstOf(results) : [];
  });
  const all = ['its goal', 'both goals'][goals.length - 1] ?? `all ${count(goals.length)} goals`;
  const having = (wanted: Verdict): number => goals.filter((goal) => goal.verdict === wanted).length;
  const some = (many: number): string =>
    many === goals.length ? all : `${count(many)} of its ${count(goals.length)} goals`;
  if (verdict === 'unsure') {
    const met = having('met') > 0 ? `meets ${some(having('met'))}, and ` : '';
    return `${met}may or may not meet ${met ? `the other${goals.length - having('met') > 1 ? 's' : ''}` : all}`;
  }
  return verdict === 'none'
    ? ''
    : verdict === 'met'
      ? `meets ${all}`
      : `misses ${some(having('missed'))}${having('unsure') > 0 ? `, and may miss ${count(having('unsure'))} more` : ''}`;
}

/** What the search made of all its trials, to stand beside the verdict. */
export function estimateSentences(
  about: About & { estimates?: number[]; after?: string[] },
  trials: number,
): Sentence[] {
  const figures = about.goals.flatMap((goal, i) => {
    const value = about.estimates?.[i] ?? NaN;
    return Number.isFinite(value)
      ? `${goalTitle(goal)} is about ${amount(value, isShare(about, goal), isShare(about, goal) ? 2 : 3)}`
      : [];
  });
  const all = `all ${counted(trials, 'trial')}${about.after ? ' and those that it built on' : ''}`;
  const text = `The search's estimate, from ${all}: ${listed(figures)}. It may flatter the winner, which those trials chose, so it gives no verdict.`;
  return figures.length > 0 ? [sentence(text, 'note')] : [];
}

/** A hunt can say only what it did not find. */
function huntText(about: About, goal: GoalInfo, result: Result): string {
  const { trials, each } = about.hunt!;
  const figure = resultText(about, goal, result, each > 1 ? counted(each, 'fresh trial') : undefined);
  if (result.verdict !== 'met')
    return `${metricName(goal)} is ${figure} in the worst case found, wanted ${bandText(about, goal)}: ${verdictText(about, goal, result)}`;
  const [low, high] = goal.band!.map((edge) => Number.isFinite(edge) && edgeText(edge, isShare(about, goal), Infinity));
  const past = [low && `below ${low}`, high && `above ${high}`].filter(Boolean).join(' or ');
  return `No case with ${metricName(goal)} ${past} was found in ${counted(trials, 'trial')}. The nearest has ${figure}`;
}

function goalText(about: About, candidate: AnyCandidate, result: GroupResult): string {
  const { goal } = result;
  if (goal.isHunted) return huntText(about, goal, result);
  const trials = meanFor(candidate, goal)!.trials;
  if (trials === 0 && Number.isNaN(result.value))
    return `No trial reported ${goalTitle(goal)}, so it has no value${goal.band ? ' and no verdict' : ''}.`;
  if (goal.whose && Number.isNaN(result.value)) return `${goalTitle(goal)} has no value, and so no verdict.`;
  const note =
    trials === 0
      ? 'no trial gave it'
      : (!about.units && partNote(candidate, goal)) ||
        (about.deterministic ? undefined : counted(trials, 'fresh trial'));
  const wanted = goal.band ? `, wanted ${bandText(about, goal)}: ${verdictText(about, goal, result)}` : '';
  return `${goalTitle(goal)} is ${resultText(about, goal, result, note)}${wanted}`;
}

/** A list or a record in one sentence: the steps or keys that miss, and the figure of the worst. */
function groupText(about: About, candidate: AnyCandidate, group: GoalGroup, results: GroupResult[]): string {
  const all = `${group.isList ? 'at' : 'for'} all ${count(results.length)} ${group.isList ? 'steps' : 'keys'}`;
  if (!group.goals[0].band) {
    const sorted = results.filter(({ value }) => !Number.isNaN(value)).sort((a, b) => a.value - b.value);
    const [least, most] = [sorted[0], sorted.at(-1)].map(
      (one) => one && `${resultText(about, one.goal, one)} ${partsText(group, [one])}`,
    );
    return least ? `${group.title} runs from ${least} to ${most}` : `No trial reported ${group.title}.`;
  }
  const worst = worstOf(results);
  const figure = goalText(about, candidate, worst);
  if (worst.verdict === 'met') return `${group.title} is as wanted ${all}. Nearest to a limit: ${figure}`;
  return `${missesText(group, results)}. ${Number.isNaN(worst.value) ? '' : `At its worst, ${figure}`}`.trim();
}

/** For the lists that some games did not play to their end. Those that ended alike share a sentence. */
function endedEarlySentences({ lists = [] }: About, { metrics, played }: AnyCandidate): Sentence[] {
  const endings = new Map<string, string[]>();
  for (const field of played ? lists : []) {
    const steps = Object.entries(metrics)
      .flatMap(([name, { trials }]) =>
        name.startsWith(`${field}.`) ? { step: Number(keyIn(field, name)), trials } : [],
      )
      .filter(({ step, trials }) => step >= 0 && trials > 0)
      .sort((a, b) => a.step - b.step);
    const [first, last] = [steps.find(({ trials }) => trials < played!.all), steps.at(-1)];
    if (!first || !last || last.trials === played!.all) continue;
    const from = first === last ? '' : `, the earliest before step ${first.step}`;
    const text = `${count(played!.all - last.trials)} of ${counted(played!.all, 'game')} ended before step ${last.step}${from}`;
    endings.set(text, [...(endings.get(text) ?? []), field]);
  }
  return [...endings].map(([text, fields]) =>
    sentence(`${text}. They are left out of the later steps of ${listed(fields)}.`),
  );
}

/** One sentence for each goal, list or record. Of many, only those that are missed by most. */
export const verdictSentences = (about: About, candidate: AnyCandidate): Sentence[] => [
  ...goalSentences(about, candidate),
  ...endedEarlySentences(about, candidate),
];

function goalSentences(about: About, candidate: AnyCandidate): Sentence[] {
  /** In widths of their bands. */
  const gaps = new Map<Sentence, number>();
  const all = groupsOf(about, about.goals).flatMap((group) => {
    const results = resultsOf(about, candidate, group);
    if (results.length === 0) return [];
    const worst = worstOf(results);
    const text =
      group.field === undefined ? goalText(about, candidate, worst) : groupText(about, candidate, group, results);
    const line = sentence(text, worst.verdict);
    if (!worst.goal.isHunted && !Number.isNaN(worst.value)) gaps.set(line, gapOf(worst));
    return line;
  });
  const mayBeLuck = candidate.verdict === 'unsure' && all.some(({ tone }) => tone === 'missed');
  const luck = mayBeLuck
    ? [
        sentence(
          `Of ${counted(candidate.goals.length, about.lists || about.records ? 'figure' : 'goal')}, one can look missed by luck. More trials would tell.`,
          'note',
        ),
      ]
    : [];
  if (all.length <= MOST_SENTENCES) return [...all, ...luck];
  const rest = (['missed', 'unsure', 'none'] as const).flatMap((wanted) =>
    all
      .filter(({ tone }) => tone === wanted)
      .sort((a, b) => (gaps.get(b) ?? Infinity) - (gaps.get(a) ?? Infinity) || 0),
  );
  const left = rest.length - MOST_OF_MANY;
  const isSure = candidate.verdict === 'met' && !about.deterministic;
  return [
    ...(isSure
      ? [sentence('Each goal was confirmed on fresh trials: its whole 95% range lies within what is wanted.')]
      : []),
    ...rest.slice(0, MOST_OF_MANY),
    ...all.filter(({ tone, text }) => tone === 'met' && text.includes(REPORT_IT)).slice(0, MOST_OF_MANY),
    ...(left > 0 ? [sentence(`The table of every figure, below, has ${count(left)} more.`, 'note')] : []),
    ...luck,
  ];
}
