// An explanation in sentences: which traits matter, by how much, and how far they may move.
import type { ExplainReport, MoveReport, ReadingInfo, SafeRange, Slider } from '../../calls/explain/report.ts';
import { goalTitle, traitTitle } from '../../calls/report.ts';
import { listed } from '../../input/messages.ts';
import { brief } from '../candidates.ts';
import { counted, negated, plain, spelled } from '../figures.ts';
import { isShare } from '../goals.ts';
import { answer, sentence, type Sentence } from '../view.ts';

/** One move's effect on one reading. */
export interface Finding {
  trait: string;
  move: MoveReport;
  reading: ReadingInfo;
  mean: number;
  low: number;
  high: number;
  isClear: boolean;
}

export const findingsOf = ({ moves, readings }: ExplainReport): Finding[] =>
  moves.flatMap((move) =>
    move.changes.flatMap((change, r) => {
      if (!change) return [];
      const [mean, low, high, isClear] = change;
      return { trait: move.trait, move, reading: readings[r], mean, low, high, isClear };
    }),
  );

/** Metrics have different units, so effects are compared in widths of their bands, or else in tenths of the metric. */
export function sizeOf(report: ExplainReport, { reading }: Finding, change: number): number {
  const { band: [low, high] = [-Infinity, Infinity], metric } = reading;
  if (high > low && high - low < Infinity) return Math.abs(change) / (high - low);
  const usual = isShare(report, reading)
    ? 1
    : ([low, high].find(Number.isFinite) ?? report.result!.at.metrics[metric]?.mean);
  return Math.abs(change) / (Math.abs(usual) / 10 || 1);
}

/** Each trait's strongest effect on a goal: those that are clear first, and then the largest. */
export function rankedTraits(report: ExplainReport): Finding[] {
  const sorted = findingsOf(report)
    .filter(({ reading }) => reading.hasGoal)
    .sort((a, b) => Number(b.isClear) - Number(a.isClear) || sizeOf(report, b, b.mean) - sizeOf(report, a, a.mean));
  const seen = new Set<string>();
  return sorted.filter(({ trait }) => !seen.has(trait) && seen.add(trait));
}

/** A trait's value, with commas between its thousands. */
export const figure = (value: number, digits = 6): string =>
  plain(value, digits).replace(/^-?\d{4,}(?=$|\.)/, (whole) => Number(whole).toLocaleString('en-US'));

export const isNumber = ({ sliders }: ExplainReport, trait: string): boolean =>
  sliders.some((one) => one.trait === trait);

/** Such as "250 more", or "caster in place of brawler". */
export function moveText(report: ExplainReport, { trait, from, to }: MoveReport): string {
  if (!isNumber(report, trait)) return `${brief(to)} in place of ${brief(from)}`;
  return `${figure(Math.abs(Number(to) - Number(from)), 4)} ${Number(to) > Number(from) ? 'more' : 'less'}`;
}

/** A change and the ends of its interval; a share's in points. */
function changeFigures(report: ExplainReport, { reading, mean, low, high }: Finding): string[] {
  return spelled({ mean, low, high }, isShare(report, reading)).map((text) => text.replace('%', ''));
}

/** Such as "-7.0 points (-8.1 to -5.9)". */
export function changeText(report: ExplainReport, finding: Finding): string {
  const [mean, low, high] = changeFigures(report, finding);
  const unit = isShare(report, finding.reading) ? ' points' : '';
  return `${finding.mean > 0 && /[1-9]/.test(mean) ? '+' : ''}${mean}${unit}${low === high ? '' : ` (${low} to ${high})`}`;
}

/** Such as "250 more means wins 7 points less often (6 to 8)". */
function effectText(report: ExplainReport, finding: Finding): string {
  const { mean, reading, move } = finding;
  const [size, least, most] = changeFigures(report, mean < 0 ? negated(finding) : finding);
  const { metric, unit, against } = reading;
  const often = `${size} point${size === '1' ? '' : 's'} ${mean < 0 ? 'less' : 'more'} often`;
  const event =
    unit !== undefined
      ? `that ${unit} ${against === undefined ? 'wins' : `beats ${against}`}`
      : goalTitle({ ...reading, metric: /^(won|wins?)$/i.test(metric) ? 'wins' : `"${metric}"` });
  const change = isShare(report, reading)
    ? `means ${event} ${often}`
    : `${mean < 0 ? 'lowers' : 'raises'} ${goalTitle(reading)} by ${size}`;
  return `${moveText(report, move)} ${change}${least === most ? '' : ` (${least} to ${most})`}`;
}

/** Its ends are rounded inwards, so that every value printed is in it. */
export function rangeText({ low, high }: Pick<SafeRange, 'low' | 'high'>, { step, value }: Slider): string {
  if (low === high) return `only ${figure(low)}`;
  const unit = 10 ** (Math.floor(Math.log10(high - low)) - 2);
  const ends = [
    Math.min(value, Math.ceil(low / unit - 1e-6) * unit),
    Math.max(value, Math.floor(high / unit + 1e-6) * unit),
  ];
  return (step > 0 ? [low, high] : ends).map((end) => figure(end, 10)).join(' to ');
}

export const hasBands = ({ readings }: ExplainReport): boolean => readings.some(({ band }) => band);

function rangeSentence(report: ExplainReport, trait: string): string {
  const range = report.result!.ranges.find((one) => one.trait === trait);
  const slider = report.sliders.find((one) => one.trait === trait);
  if (!range || !slider || !hasBands(report) || report.design !== 'whole') return '';
  if (range.low === range.high) return ` It must stay at ${figure(range.low)}.`;
  return ` The goals should hold from ${rangeText(range, slider)}.`;
}

const MOST_SENTENCES = 4;

export function effectSentences(report: ExplainReport): Sentence[] {
  const ranked = rankedTraits(report);
  const clear = ranked.filter(({ isClear }) => isClear);
  const [first] = ranked;
  if (!first) return [];
  const { trials } = report.result!;
  if (clear.length === 0) {
    if (report.deterministic || first.mean === 0) return [answer('No move showed an effect on a goal.')];
    const lead = `${traitTitle(first.trait)} seems to matter most: ${effectText(report, first)}.`;
    return [answer(`${lead} No effect is clear from ${counted(trials, 'trial')}, so this may be luck.`)];
  }
  const least = Math.min(sizeOf(report, first, first.low), sizeOf(report, first, first.high));
  const isAhead = ranked.slice(1).every((other) => sizeOf(report, other, other.mean) < least);
  const lead = ranked.length === 1 ? '' : isAhead ? ' matters most' : ' is among those that matter most';
  const rest = clear.slice(MOST_SENTENCES).map(({ trait }) => traitTitle(trait));
  const unclear = ranked.slice(clear.length).map(({ trait }) => traitTitle(trait));
  const none = report.deterministic ? 'No effect on a goal' : 'No clear effect on a goal';
  return [
    ...clear
      .slice(0, MOST_SENTENCES)
      .map((one, i) =>
        (i === 0 ? answer : sentence)(
          `${traitTitle(one.trait)}${i === 0 ? lead : ''}: ${effectText(report, one)}.${rangeSentence(report, one.trait)}`,
        ),
      ),
    ...(rest.length > 0 ? [sentence(`Smaller effects: ${listed(rest, 8)}.`)] : []),
    ...(unclear.length > 0 ? [sentence(`${none}: ${listed(unclear, 8)}.`)] : []),
  ];
}

/** What the explanation lacks, and why. */
export function limitSentences(report: ExplainReport): Sentence[] {
  const { design, sliders, unmoved, after, result } = report;
  const isMissed = result!.at.verdict === 'missed';
  const texts = [
    sliders.length > 0 &&
      result!.ranges.length === 0 &&
      (report.hunt
        ? 'There are no safe ranges, since another value may have other exploits. Hunt for them with `check`.'
        : `There are no safe ranges, since the genome ${isMissed ? 'misses a band' : 'is not estimated to lie in every band'} as it is.`),
    design === 'together' && 'The budget was too short to move one number at a time, so each trial moved several.',
    design !== 'whole' &&
      sliders.length > 0 &&
      'Each number was tried only near its value. Raise the budget for curves along the whole range, and for safe ranges to rely on.',
    after &&
      !report.deterministic &&
      'The earlier trials sharpen these estimates. The ranges in brackets come from new trials alone.',
    unmoved.length > 0 && `Not moved, since no value beside theirs is allowed: ${listed(unmoved, 8)}.`,
  ];
  return texts.flatMap((text) => (text ? sentence(text, 'note') : []));
}
