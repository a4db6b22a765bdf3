// The output of `evolve`: its verdicts, charts and tables.
import type { RunReport } from '../../calls/evolve/report.ts';
import { MOST_TRAITS } from '../../calls/report.ts';
import { count } from '../../input/messages.ts';
import {
  adviceSentences,
  candidateFacts,
  detailsOf,
  MOST_UNFOLDED,
  settingsNote,
  verdictPrefix,
  type Body,
  type CallView,
} from '../call-view.ts';
import { bracketsNote } from '../candidates.ts';
import { counted } from '../figures.ts';
import { estimateSentences } from '../verdicts/sentences.ts';
import { goOnBlocks } from '../go-on.ts';
import { sentence, type Block } from '../view.ts';
import { openingSentences } from './answer.ts';
import { comparisonTables, finalistBlocks, isTradeOff } from './finalists.ts';
import { progressCharts } from './progress-charts.ts';
import { soFarBlocks } from './so-far.ts';
import { orderedTraits } from './trait-charts.ts';

const DETAILS = 'Every figure, and how the search went';

const METHODS = new Map([
  ['ga', 'breeding'],
  ['model', 'predicting from all trials so far'],
  // Records before format 3 have these two.
  ['steer', 'steering one genome towards the goals'],
  ['settle', 'settling on it'],
  ['nsga2', 'breeding for trade-offs (nsga2)'],
  ['random', 'random tries'],
  ['hunt', 'hunting for the worst cases'],
  ['patch', 'changing as little as tames them'],
]);

const HANDOVER =
  'A sudden jump is no setback. The search has turned from breeding many genomes, whose best was partly lucky, to homing in on one.';

const HUNTING = 'Each generation is one hunt. Between two, the search tunes against the worst cases found so far.';

const STOPS = {
  generations: 'ran its generations',
  budget: 'spent its budget',
  patience: 'ran out of patience',
  goal: 'met its goal',
};

function runBody(report: RunReport): Body {
  const { result, history, traits, methods } = report;
  const [last, isHunted] = [history.at(-1), methods.includes('hunt')];
  const hasHandover = methods.length > 1 && (methods.includes('model') || methods.includes('steer'));
  const charts = progressCharts(report);
  const [first, others] = [charts.slice(0, MOST_UNFOLDED), charts.slice(MOST_UNFOLDED)];
  const more: Block[] = others.length > 0 ? [{ type: 'charts', charts: others }] : [];
  const progress: Block[] = [
    ...(first.length > 0 ? [{ type: 'charts' as const, charts: first }] : []),
    ...(isHunted ? [sentence(HUNTING, 'note')] : hasHandover && !result ? [sentence(HANDOVER, 'note')] : []),
  ];
  const population: Block[] = [
    { type: 'traits', traits: orderedTraits(traits) },
    ...(traits.length >= MOST_TRAITS
      ? [sentence(`No more than the first ${count(MOST_TRAITS)} traits are drawn.`, 'note')]
      : []),
  ];
  if (!result && !last) return { status: report.doing ?? 'first generation', tone: 'none', blocks: [] };
  if (!result)
    return {
      status: `${report.doing ?? `generation ${count(last!.generation)}`}, ${counted(last!.trials, 'trial')}`,
      tone: 'none',
      blocks: [...progress, ...population, ...(more.length > 0 ? [detailsOf(DETAILS, more, true)] : [])],
    };
  const { finalists, trials, stopped, digest, advice = [] } = result;
  const isFront = isTradeOff(report);
  const opening = openingSentences(report);
  const answer = isFront ? `a trade-off of ${counted(finalists.length, 'point')}, ` : verdictPrefix(finalists[0]);
  return {
    status: `${answer}${counted(history.length, isHunted ? 'hunt' : 'generation')}, ${counted(trials, 'trial')}`,
    tone: isFront ? 'none' : finalists[0].verdict,
    blocks: [
      ...opening,
      ...adviceSentences(report, advice),
      ...bracketsNote(opening),
      ...finalistBlocks(report),
      ...goOnBlocks(report),
      ...progress,
      ...population,
      detailsOf(DETAILS, [
        ...comparisonTables(report),
        ...(finalists[0].verdict === 'met' && !isFront ? estimateSentences(report, trials) : []),
        ...more,
        ...(hasHandover && !isHunted ? [sentence(HANDOVER, 'note')] : []),
        settingsNote(
          report,
          `Methods: ${methods.map((name) => METHODS.get(name) ?? name).join(', ')}.`,
          `It ${STOPS[stopped]}.`,
          `Digest: ${digest}.`,
        ),
      ]),
    ],
  };
}

export const evolveView: CallView<RunReport> = {
  body: runBody,
  soFar: soFarBlocks,
  facts(report) {
    const { finalists, baseline } = report.result!;
    const [winner, ...others] = finalists.map((one) => candidateFacts(report, one));
    const found = isTradeOff(report) ? { points: [winner, ...others] } : { winner, others };
    return { ...found, baseline: baseline && candidateFacts(report, baseline) };
  },
};
