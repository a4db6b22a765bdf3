// A call's report as a view.
import type { AnyCandidate } from '../calls/candidate.ts';
import type { MeasureReport, Report, RunReport, SweepReport } from '../calls/report.ts';
import { brief, measuresTable, traitsTable, type Named } from './candidates.ts';
import { progressCharts } from './evolve/progress-charts.ts';
import { count, counted } from './figures.ts';
import { verdictSentences } from './goals.ts';
import { achievedCharts, convergenceCharts, heatMaps, MOST_PANELS } from './sweep/charts.ts';
import { sweepSentences, sweepTable } from './sweep/words.ts';
import { sentence, type Block, type Sentence, type Tone, type View } from './view.ts';

export interface Circumstances {
  name: string;
  /** While it runs. */
  progress?: { share: number; text: string };
  /** To stand above all else, such as why a record is stale. */
  notice?: string;
  /** Where the result comes from, if it was not just computed. */
  source?: string;
  /** How many calls its cell has made before it. */
  earlier?: number;
}

interface Body {
  status: string;
  tone: Tone;
  blocks: Block[];
}

const MOST_COLUMNS = 6;
/** Later calls of a cell are folded once they are done. */
const MOST_OPEN = 2;

const STOPS = {
  generations: 'ran its generations',
  budget: 'spent its budget',
  patience: 'ran out of patience',
  goal: 'met its goal',
};

const verdictOf = ({ verdict }: AnyCandidate): string => (verdict === 'none' ? '' : `${verdict}, `);

function settingsNote({ settings, params }: Pick<Report, 'settings' | 'params'>, ...more: string[]): Sentence {
  const parts = [
    `Settings: ${brief(settings)}.`,
    Object.keys(params).length > 0 && `Params: ${brief(params)}.`,
    ...more,
  ];
  return sentence(parts.filter(Boolean).join(' '), 'note');
}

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
    status: `${verdictOf(finalists[0])}${counted(history.length, 'generation')}, ${counted(trials, 'trial')}`,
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

function sweepBody(report: SweepReport): Body {
  const { points, axes, seeds, result } = report;
  const all = axes.reduce((product, { values }) => product * values.length, 1);
  const unswept = <T extends object>(values: T, prefix: string): T =>
    Object.fromEntries(Object.entries(values).filter(([key]) => !axes.some(({ name }) => name === prefix + key))) as T;
  const [maps, curves] = [heatMaps(report), convergenceCharts(report)];
  const charts: Block[] = [
    { type: 'charts', charts: [...achievedCharts(report), ...maps] },
    ...(maps.length > 0
      ? [sentence('Lighter is better. * is the best for its params, and the seeds cannot tell ≈ from it.', 'note')]
      : []),
    { type: 'charts', charts: curves },
    ...(report.goals.some(({ band }) => band)
      ? [sentence('A score below zero is how far the search thought it was from its aims, in band widths.', 'note')]
      : []),
    ...(curves.length === MOST_PANELS ? [sentence(`At most ${MOST_PANELS} panels of a sort are drawn.`, 'note')] : []),
  ];
  if (!result) return { status: `${count(points.length)} of ${counted(all, 'point')}`, tone: 'none', blocks: charts };
  return {
    status: `${counted(all, 'point')} × ${counted(seeds, 'seed')}, ${counted(result.trials, 'trial')}`,
    tone: 'none',
    blocks: [
      ...sweepSentences(report),
      ...charts,
      sweepTable(report),
      settingsNote(
        { settings: unswept(report.settings, ''), params: unswept(report.params, 'params.') },
        `Digest: ${result.digest}.`,
      ),
    ],
  };
}

function measureBody(report: MeasureReport): Body {
  if (!report.result) return { status: 'measuring', tone: 'none', blocks: [] };
  const { candidates, trials } = report.result;
  const [only] = candidates.length === 1 ? candidates : [];
  const isSimple = candidates.every(({ genome }) => typeof genome !== 'object');
  const named = candidates.map((candidate, i): Named => [
    isSimple ? brief(candidate.genome) : only ? 'Genome' : `Genome ${i + 1}`,
    candidate,
  ]);
  const intervals = report.kind === 'check' ? "intervals (the goals' are widened for its looks)" : undefined;
  return {
    status: `${only ? verdictOf(only) : `${counted(candidates.length, 'genome')}, `}${counted(trials, 'trial')}`,
    tone: only?.verdict ?? 'none',
    blocks: [
      ...(only ? verdictSentences(report, only) : []),
      measuresTable(report, named, intervals),
      settingsNote(report),
    ],
  };
}

export function reportView(report: Report, { name, progress, notice, source, earlier = 0 }: Circumstances): View {
  const body =
    report.kind === 'evolve' ? runBody(report) : report.kind === 'sweep' ? sweepBody(report) : measureBody(report);
  const warnings = [...(notice ? [notice] : []), ...report.warnings].map((text) => sentence(text, 'warning'));
  return {
    head: {
      name,
      status: [body.status, progress?.text, source].filter(Boolean).join(', '),
      tone: notice ? 'warning' : body.tone,
      progress,
      folded: earlier >= MOST_OPEN && !progress && warnings.length === 0,
    },
    blocks: [...warnings, ...body.blocks],
  };
}
