// The output of `evolve`: its verdicts, charts and tables.
import type { RunReport } from '../../calls/evolve/report.ts';
import { candidateFacts, settingsNote, verdictPrefix, type Body, type CallView } from '../call-view.ts';
import { measuresTable, traitsTable, type Named } from '../candidates.ts';
import { count, counted } from '../figures.ts';
import { verdictSentences } from '../goals.ts';
import type { Block } from '../view.ts';
import { progressCharts } from './progress-charts.ts';

const MOST_COLUMNS = 6;

const STOPS = {
  generations: 'ran its generations',
  budget: 'spent its budget',
  patience: 'ran out of patience',
  goal: 'met its goal',
};

function runBody(report: RunReport): Body {
  const { result, history, traits, methods } = report;
  const last = history.at(-1);
  const charts: Block[] = [
    { type: 'charts', charts: progressCharts(report) },
    { type: 'traits', traits },
  ];
  if (!result)
    return {
      status: `generation ${count(last?.generation ?? 0)}, ${counted(last?.trials ?? 0, 'trial')}`,
      tone: 'none',
      blocks: charts,
    };
  const { finalists, baseline, trials, stopped, digest } = result;
  const named = finalists.map((candidate, i): Named => [i === 0 ? 'Winner' : `Finalist ${i + 1}`, candidate]);
  const beside: Named[] = baseline ? [['Baseline', baseline]] : [];
  return {
    status: `${verdictPrefix(finalists[0])}${counted(history.length, 'generation')}, ${counted(trials, 'trial')}`,
    tone: finalists[0].verdict,
    blocks: [
      ...verdictSentences(report, finalists[0]),
      ...charts,
      traitsTable([...named.slice(0, MOST_COLUMNS), ...beside]),
      measuresTable(report, [...named, ...beside]),
      settingsNote(report, `Methods: ${methods.join(', ')}.`, `It ${STOPS[stopped]}.`, `Digest: ${digest}.`),
    ],
  };
}

export const evolveView: CallView<RunReport> = {
  body: runBody,
  facts(report) {
    const { finalists, baseline } = report.result!;
    const [winner, ...others] = finalists.map((one) => candidateFacts(report, one));
    return { winner, others, baseline: baseline && candidateFacts(report, baseline) };
  },
};
