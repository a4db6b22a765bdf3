// The output of `explain`: its sentences, charts, sliders and tables.
import type { ExplainReport, Limit, Slider } from '../../calls/explain/report.ts';
import { fieldOf } from '../../calls/goal-groups.ts';
import { goalTitle } from '../../calls/report.ts';
import {
  candidateFacts,
  detailsOf,
  MOST_UNFOLDED,
  settingsNote,
  verdictPrefix,
  type Body,
  type CallView,
} from '../call-view.ts';
import { BRACKETS, bracketsNote, brief } from '../candidates.ts';
import { counted } from '../figures.ts';
import { standingWords, verdictSentences } from '../verdicts/sentences.ts';
import { groupBlocks } from '../groups/blocks.ts';
import { sentence, type Block, type Table } from '../view.ts';
import { gridCharts, tornadoCharts } from './charts.ts';
import { panelOf } from './panel.ts';
import {
  changeText,
  effectSentences,
  figure,
  findingsOf,
  hasBands,
  limitSentences,
  moveText,
  rangeText,
  sizeOf,
  type Finding,
} from './words.ts';

const MOST_EFFECTS = 200;

const LIMITS = { range: 'its range', rules: 'a constraint', trials: 'not tried further' };

function breakpointsText({ breakpoints }: Slider): string {
  const places = breakpoints
    .toSorted((a, b) => a.from - b.from)
    .map(({ from, to }) => `${figure(from, 5)} to ${figure(to, 5)}`);
  return [...new Set(places)].join('; ');
}

function rangesTable(report: ExplainReport, sliders: readonly Slider[]): Table[] {
  const limitText = (limit: Limit): string =>
    typeof limit === 'string' ? LIMITS[limit] : goalTitle(report.readings[limit]);
  const hasBreakpoints = sliders.some(({ breakpoints }) => breakpoints.length > 0);
  const rows = sliders.flatMap((slider) => {
    const range = report.result!.ranges.find(({ trait }) => trait === slider.trait);
    const breakpoints = hasBreakpoints ? [breakpointsText(slider)] : [];
    return range
      ? [[slider.trait, figure(slider.value), rangeText(range, slider), ...range.limits.map(limitText), ...breakpoints]]
      : [];
  });
  const title = `${report.design === 'whole' ? 'Safe ranges' : 'Rough safe ranges'}, estimated for each number moved alone`;
  const columns = [
    'Trait',
    'Value',
    'May lie from',
    'Limit below',
    'Limit above',
    ...(hasBreakpoints ? ['Breakpoints'] : []),
  ];
  return rows.length > 0 && hasBands(report) ? [{ type: 'table', title, columns, rows }] : [];
}

/** Those on goals, and any other that is clear over all cases. */
const notable = (report: ExplainReport): Finding[] =>
  findingsOf(report).filter(({ reading, isClear }) => reading.hasGoal || (isClear && reading.case === undefined));

function effectsTable(report: ExplainReport): Table {
  const sorted = notable(report).sort(
    (a, b) =>
      Number(b.reading.hasGoal) - Number(a.reading.hasGoal) || sizeOf(report, b, b.mean) - sizeOf(report, a, a.mean),
  );
  // Of a move's effects on one list or record, the largest speaks for all.
  const keyOf = ({ trait, move, reading }: Finding, i: number): string =>
    JSON.stringify([trait, move.to, fieldOf(report, reading.metric) ?? i, reading.of, reading.case]);
  const firsts = new Map(sorted.map((one, i) => [keyOf(one, i), one] as const).reverse());
  const all = sorted.filter((one, i) => firsts.get(keyOf(one, i)) === one);
  const which = all.length > MOST_EFFECTS ? `The ${MOST_EFFECTS} largest effects` : 'Effects';
  return {
    type: 'table',
    title: which,
    ...(!report.deterministic && { note: `${BRACKETS} An effect that is not clear may be luck.` }),
    columns: ['Trait', 'Move', 'Metric', 'Change', 'Clear'],
    rows: all
      .slice(0, MOST_EFFECTS)
      .map((one) => [
        one.trait,
        moveText(report, one.move),
        goalTitle(one.reading),
        { text: changeText(report, one), value: one.mean },
        one.isClear ? 'yes' : 'no',
      ]),
    sortable: true,
  };
}

function explainBody(report: ExplainReport): Body {
  if (!report.result) return { status: 'moving traits', tone: 'none', blocks: [] };
  const { at, trials, digest } = report.result;
  const panel = panelOf(report);
  const [tornadoes, grids] = [tornadoCharts(report), gridCharts(report)];
  const shown = [...tornadoes.slice(0, MOST_UNFOLDED - Math.min(1, grids.length)), ...grids.slice(0, 1)];
  const more = [...tornadoes, ...grids].filter((chart) => !shown.includes(chart));
  const [effects, verdicts] = [effectSentences(report), verdictSentences(report, at)];
  const standing: Block[] =
    at.verdict === 'met' ? [sentence(`As it is, the genome ${standingWords(report, at)}.`, 'met')] : verdicts;
  return {
    status: `${verdictPrefix(at)}${counted(new Set(report.moves.map(({ trait }) => trait)).size, 'trait')}, ${counted(trials, 'trial')}`,
    tone: at.verdict,
    blocks: [
      ...effects,
      ...standing,
      ...bracketsNote(effects),
      ...limitSentences(report),
      { type: 'charts', charts: shown },
      ...groupBlocks(report, [['The genome', at]]),
      ...(panel.sliders.length > 0 && panel.gauges.length > 0 ? [panel] : []),
      detailsOf('Every effect and safe range, and the settings', [
        ...(at.verdict === 'met' ? verdicts : []),
        ...rangesTable(report, panel.sliders),
        ...(more.length > 0 ? [{ type: 'charts' as const, charts: more }] : []),
        effectsTable(report),
        settingsNote(report, `Digest: ${digest}.`),
      ]),
    ],
  };
}

export const explainView: CallView<ExplainReport> = {
  body: explainBody,
  facts(report) {
    const { at, ranges } = report.result!;
    const effects = notable(report).map((one) => [
      `${one.trait} to ${brief(one.move.to)}, on ${goalTitle(one.reading)}`,
      changeText(report, one) + (one.isClear ? ' clear' : ''),
    ]);
    const safe = report.sliders.flatMap((slider) =>
      ranges.filter(({ trait }) => trait === slider.trait).map((range) => [range.trait, rangeText(range, slider)]),
    );
    return { at: candidateFacts(report, at), ranges: Object.fromEntries(safe), effects: Object.fromEntries(effects) };
  },
};
