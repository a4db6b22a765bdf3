// What every call's view consists of, and the parts that several share.
import type { AnyCandidate } from '../calls/candidate.ts';
import type { About } from '../calls/report.ts';
import { brief } from './candidates.ts';
import { withInterval } from './figures.ts';
import { goalName, resultOf, resultText } from './goals.ts';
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
  /** What `ga-run diff` compares of a finished one, beyond its settings, with figures as they are printed. */
  facts(report: R): object;
}

export const verdictPrefix = ({ verdict }: AnyCandidate): string => (verdict === 'none' ? '' : `${verdict}, `);

export function settingsNote({ settings, params }: { settings: object; params: object }, ...more: string[]): Sentence {
  const parts = [
    `Settings: ${brief(settings)}.`,
    Object.keys(params).length > 0 && `Params: ${brief(params)}.`,
    ...more,
  ];
  return sentence(parts.filter(Boolean).join(' '), 'note');
}

export function candidateFacts(about: About, candidate: AnyCandidate): object {
  const results = about.goals.flatMap((goal) => {
    const result = goal.band && resultOf(about, candidate, goal);
    return result ? [[goalName(goal), `${resultText(about, goal, result)} ${result.verdict}`]] : [];
  });
  const metrics = Object.entries(candidate.metrics).map(([name, estimate]) => [
    name,
    withInterval(estimate, about.shares.includes(name)),
  ]);
  return {
    verdict: candidate.verdict,
    genome: candidate.genome,
    metrics: Object.fromEntries([...metrics, ...results]),
  };
}
