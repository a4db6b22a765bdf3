// What players' data cannot tell, and what to do about it: of `calibrate`, and of calls on its problem.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { ALPHA } from '../../estimates/estimate.ts';
import { listed, quote } from '../../input/messages.ts';
import { isBand } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { playedRangeOf } from '../../search/calibrate/played-range.ts';
import { meanOf, playedMomentsOf, type Tally } from '../../trials/tally.ts';
import type { Calibrated } from '../calibrate/report.ts';
import { rounded, traitTitle } from '../report.ts';
import type { Advice } from './advice.ts';

const titlesOf = (paths: readonly string[]): string => listed(paths.map(traitTitle));
const are = (paths: readonly string[]): string => (paths.length > 1 ? 'are' : 'is');

export const outsideText = (paths: readonly string[], whose = 'This design'): string =>
  `${whose} lies outside what people played, in ${titlesOf(paths)}. Its figures are a guess, so it is never 'met'. Playtest it, and add its row to the data.`;

/** Rounded up, so that it can be used as it is. */
const marginText = (margin: number): number =>
  rounded(margin, 2) >= margin ? rounded(margin, 2) : rounded(1.05 * margin, 2);

export function calibrationAdvice<G>(
  { aims, kind, spec }: ResolvedProblem<G>,
  { metrics, fitted, next }: Pick<Calibrated<G>, 'metrics' | 'fitted' | 'next'>,
): Advice[] {
  const narrow = aims.filter(
    (aim) => Object.hasOwn(metrics, aim.metric) && isBand(aim) && aim.high - aim.low < 2 * metrics[aim.metric].margin,
  );
  const others = [
    ...new Set(
      aims.flatMap(({ metric }) => (spec.goal === undefined || Object.hasOwn(metrics, metric) ? [] : `"${metric}"`)),
    ),
  ];
  const played = fitted.flatMap(({ rows }) => rows.map(({ genome }) => genome));
  const outside = spec.baseline === undefined ? [] : playedRangeOf(kind, played).outside(spec.baseline);
  const texts = [
    ...narrow
      .slice(0, 3)
      .map(
        ({ metric }) =>
          `The band for "${metric}" is narrower than these data can confirm. A search still comes as near as it can. For a verdict, widen it past within: ${marginText(metrics[metric].margin)}, or playtest the winner and add its row.`,
      ),
    others.length > 0 &&
      `The data do not have ${listed(others)}, so ${others.length > 1 ? 'those goals are' : 'that goal is'} judged by the bot alone.`,
    next !== undefined &&
      `The most useful design to playtest next is ${quote(next, 300)}. Of those that were tried${aims.some(isBand) ? ' and lie near the goals' : ''}, the data say least about it.`,
  ];
  return [
    ...texts.flatMap((text): Advice | Advice[] => (text ? { kind: 'calibration', text } : [])),
    ...(outside.length > 0
      ? [{ kind: 'outside' as const, text: outsideText(outside, 'The baseline'), traits: outside }]
      : []),
  ];
}

/** The `advice` of a search, mended for a calibrated problem: the data may be in the way, where more trials cannot help. */
export function withPlayersAdvice<G>(
  { players, aims }: ResolvedProblem<G>,
  { genome, goals, verdict }: AnyCandidate<G>,
  tally: Tally,
  advice: Advice[],
): Advice[] {
  if (!players || verdict === 'met') return advice;
  const [outside, ends] = [players.outside(genome), players.atEnds(genome)];
  const kept = advice.filter(({ kind }) => kind === 'tail' || kind === 'baseline');
  if (outside.length > 0) return [{ kind: 'outside', text: outsideText(outside), traits: outside }, ...kept];
  // A warning says why.
  const isBeyond = aims.some((aim) => {
    const own = playedMomentsOf(tally, aim);
    return own && tally.players!.isBeyond(meanOf(own), aim.column);
  });
  if (isBeyond) return kept;
  const bands = aims.filter(isBand);
  const isOff = bands.some(({ low, high }, row) => goals[row].value < low || goals[row].value > high);
  if ((isOff || bands.length === 0) && ends.length > 0) {
    const text = `${titlesOf(ends)} ${are(ends)} at the end of what people played, and the search goes no further. To go on, playtest a design beyond that, and add its row to the data.`;
    return [{ kind: 'outside', text, traits: ends }, ...kept];
  }
  // With no doubt left about the bot, would its interval fit?
  const open = bands.flatMap((aim, row) => {
    const own = playedMomentsOf(tally, aim);
    if (!own || !players.metrics.includes(aim.metric) || goals[row].verdict !== 'unsure') return [];
    const exact = { mean: meanOf(own), low: meanOf(own), high: meanOf(own), trials: 1e12 };
    const { low, high } = tally.players!.estimateOf(exact, aim.column, ALPHA);
    return low < aim.low || high > aim.high ? { metric: aim.metric, margin: (high - low) / 2 } : [];
  });
  if (open.length === 0 || verdict === 'missed') return advice;
  const figures = listed(open.map(({ metric, margin }) => `"${metric}" only to within ${marginText(margin)}`));
  const text = `For this design, the players' data tell ${figures}, and more trials of the bot cannot narrow that. Widen the band, or playtest this design and add its row to the data.`;
  return [{ kind: 'calibration', text }, ...kept];
}
