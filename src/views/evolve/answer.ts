// The sentences that a search's output opens with: what it found, how sure that is, and how the baseline compares.
import type { RunReport } from '../../calls/evolve/report.ts';
import { groupsOf, worstOf } from '../../calls/goal-groups.ts';
import { goalTitle } from '../../calls/report.ts';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { sameJson } from '../../input/json.ts';
import { count, listed } from '../../input/messages.ts';
import { designWords } from '../candidates.ts';
import { amount, withInterval } from '../figures.ts';
import { isShare, metSentences, resultOf, resultsOf, resultText } from '../goals.ts';
import { estimateSentences, standingWords, verdictSentences } from '../verdicts/sentences.ts';
import { answer, sentence, type Sentence } from '../view.ts';
import { isTradeOff, objectivesOf, reachOf } from './finalists.ts';

function tradeOffSentences(report: RunReport): Sentence[] {
  const { finalists } = report.result!;
  const reaches = objectivesOf(report).flatMap((goal) => {
    const [worst, best] = reachOf(report, goal).map((end) => amount(end, isShare(report, goal), 3));
    return resultOf(report, finalists[0], goal) ? `${goalTitle(goal)} from ${worst} to ${best}` : [];
  });
  return [
    answer(
      `This is a trade-off, with no single winner. Choose among ${count(finalists.length)} points, which range in ${listed(reaches)}.`,
    ),
    ...metSentences(finalists, 'point'),
  ];
}

/** Ratings mean something only within one generation, so a duel is told in wins. */
function duelSentences({ history, result }: RunReport): Sentence[] {
  const [winner, baseline] = [result!.finalists[0], result!.baseline].map((one) => one?.metrics.won);
  const [first, last] = [history[0]?.gauge, history.findLast(({ gauge }) => gauge)?.gauge];
  const course =
    first &&
    last &&
    first !== last &&
    `Against fixed opponents, the champion's wins went from ${withInterval(first, true)} to ${withInterval(last, true)}. ${
      last.low > first.high ? 'It got stronger' : last.high < first.low ? 'It got weaker' : 'Any change may be luck'
    }.`;
  const among = `Among its last rivals, the winner wins ${withInterval(winner!, true)}${baseline ? `, and the baseline ${withInterval(baseline, true)}` : ''}.`;
  return course ? [answer(course), sentence(among)] : [answer(among)];
}

/** The goals that the baseline does not meet, and its figure for each objective. */
function baselineSentences(report: RunReport, baseline: AnyCandidate): Sentence[] {
  const figures = groupsOf(report, report.goals).flatMap((group) => {
    const results = resultsOf(report, baseline, group).filter(({ value }) => !Number.isNaN(value));
    const result = results.length > 0 && worstOf(results);
    return result && result.verdict !== 'met'
      ? `${goalTitle(result.goal)} is ${resultText(report, result.goal, result)}`
      : [];
  });
  const standing = standingWords(report, baseline);
  if (!standing && figures.length === 0) return [];
  const start = standing ? `The baseline ${standing}` : 'For the baseline';
  return [sentence(`${start}${figures.length > 0 ? `${standing ? ':' : ','} ${listed(figures, 3)}` : ''}.`)];
}

export function openingSentences(report: RunReport): Sentence[] {
  const { finalists, baseline, trials } = report.result!;
  const [winner] = finalists;
  if (isTradeOff(report)) return tradeOffSentences(report);
  if (report.mode === 'duel' && winner.metrics.won) return duelSentences(report);
  const [design, standing] = [designWords(winner.genome), standingWords(report, winner)];
  const ends = objectivesOf(report).map(
    (goal) => `${goal.kind === 'maximize' ? 'highest' : 'lowest'} ${goalTitle(goal).replace(/^the /, '')}`,
  );
  const subject = `The ${winner.verdict === 'missed' ? 'nearest design found' : 'winner'}${design ? `, with ${design},` : ''}`;
  const found = ends.length > 1 ? `best mix of the ${listed(ends)}` : ends[0];
  return [
    answer(`${subject} ${standing || `is the search's pick for the ${found}`}.`, winner.verdict),
    ...verdictSentences(report, winner),
    ...(baseline && !sameJson(baseline.genome, winner.genome) ? baselineSentences(report, baseline) : []),
    ...(finalists.length > 1 ? metSentences(finalists, 'finalist') : []),
    ...(winner.verdict === 'met' ? [] : estimateSentences(report, trials)),
  ];
}
