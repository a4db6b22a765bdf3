// What every call's view consists of, and the parts that several share.
import type { Advice } from '../calls/advice/advice.ts';
import { goalTitle, metricTitle, type About } from '../calls/report.ts';
import type { AnyCandidate } from '../estimates/candidate.ts';
import { brief } from './candidates.ts';
import { counted, withInterval } from './figures.ts';
import { resultCell, resultOf } from './goals.ts';
import { sentence, type Block, type Sentence, type Tone } from './view.ts';

export interface Body {
  status: string;
  tone: Tone;
  blocks: Block[];
}

/** A call's row in the table of views. */
export interface CallView<R> {
  /** Its output, live or finished. */
  body(report: R): Body;
  /** What a call that was stopped has found, if anything. */
  soFar?(report: R): Block[];
  /** What `ga-run diff` compares of a finished one, beyond its settings, with figures as they are printed. */
  facts(report: R): object;
}

export const verdictPrefix = ({ verdict }: AnyCandidate): string => (verdict === 'none' ? '' : `${verdict}, `);

export function settingsNote(
  { settings, params, after, budgets = {}, repeatable }: About & { settings: object; after?: readonly string[] },
  ...more: string[]
): Sentence {
  const parts = [
    `Settings: ${brief(settings)}.`,
    ...Object.entries(budgets).map(([time, trials]) => `A budget of ${time} came to ${counted(trials, 'trial')}.`),
    repeatable === false && 'The game does not repeat, so another run would find something else.',
    Object.keys(params).length > 0 && `Params: ${brief(params)}.`,
    after && `It built on ${counted(after.length, 'earlier result')}.`,
    ...more,
  ];
  return sentence(parts.filter(Boolean).join(' '), 'note');
}

/** What is a warning too is shown as that. */
export const adviceSentences = ({ warnings }: About, advice: readonly Advice[]): Sentence[] =>
  advice.flatMap(({ text }) => (warnings.includes(text) ? [] : sentence(text, 'advice')));

/** Charts of one sort past so many go among an output's details. */
export const MOST_UNFOLDED = 2;

/** The last block of an output. It is open only while its call runs. */
export const detailsOf = (title: string, blocks: Block[], isOpen = false): Block => ({
  type: 'details',
  title,
  blocks,
  isOpen,
});

export function candidateFacts(about: About, candidate: AnyCandidate): object {
  const results = about.goals.flatMap((goal) => {
    const result = (goal.band || goal.of !== 'mean') && resultOf(about, candidate, goal);
    return result ? [[goalTitle(goal), resultCell(about, goal, result).text]] : [];
  });
  const metrics = Object.entries(candidate.metagame?.overall ?? candidate.metrics).map(([name, estimate]) => [
    candidate.metagame ? `${name} overall` : metricTitle(about, name),
    withInterval(estimate, Boolean(candidate.metagame) || about.shares.includes(name)),
  ]);
  return {
    verdict: candidate.verdict,
    genome: candidate.genome,
    metrics: Object.fromEntries([...metrics, ...results]),
  };
}
