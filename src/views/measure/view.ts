// The output of `measure`: which genomes meet their goals, a chart of that, and for a roster or a duel its grid.
import type { CheckReport } from '../../calls/check/report.ts';
import type { MeasureReport } from '../../calls/measure/report.ts';
import {
  candidateFacts,
  detailsOf,
  MOST_UNFOLDED,
  settingsNote,
  verdictPrefix,
  type Body,
  type CallView,
} from '../call-view.ts';
import { bracketsNote, brief, measuresTable, traitsTable, type Named } from '../candidates.ts';
import { counted } from '../figures.ts';
import { groupBlocks } from '../groups/blocks.ts';
import { worstCases } from '../hunt/worst-cases.ts';
import { diagnosisOf } from '../roster/diagnosis.ts';
import { gridChart } from '../roster/grid.ts';
import type { Block } from '../view.ts';
import { measuredSentences } from './answer.ts';
import { measuredCharts } from './charts.ts';

const MOST_DIAGNOSES = 4;
const MOST_COLUMNS = 6;

function duelBlocks(named: readonly Named[], grid: NonNullable<MeasureReport['result']>['grid']): Block[] {
  if (!grid) return [];
  // Genomes that are named by their values may be the same.
  const isDistinct = new Set(named.map(([name]) => name)).size === named.length;
  const names = named.map(([name], i) => (isDistinct ? name : `${i + 1}: ${name}`));
  function scoreOf(unit: string, against: string): { mean: number; low: number; high: number } {
    const [a, b] = [names.indexOf(unit), names.indexOf(against)];
    const [mean, low, high] = grid![Math.max(a, b)]?.[Math.min(a, b)] ?? [NaN, NaN, NaN];
    return a > b ? { mean, low, high } : { mean: 1 - mean, low: 1 - high, high: 1 - low };
  }
  return [{ type: 'charts', charts: [gridChart({ title: 'Matchups, in %', names, scoreOf })] }];
}

/** `note` says what its intervals are, unless plain 95% ones. */
export function measureBody(report: MeasureReport | CheckReport, note?: string): Body {
  if (!report.result) return { status: 'measuring', tone: 'none', blocks: [] };
  const { candidates, trials } = report.result;
  const labels = report.kind === 'measure' ? report.labels : undefined;
  const [only] = candidates.length === 1 ? candidates : [];
  const isSimple = candidates.every(({ genome }) => typeof genome !== 'object');
  const named = candidates.map((candidate, i): Named => [
    labels?.[i] ??
      (isSimple ? brief(candidate.genome) : only ? (report.units ? 'Roster' : 'Genome') : `Genome ${i + 1}`),
    candidate,
  ]);
  const opening = measuredSentences(report, named);
  const few = named.slice(0, MOST_DIAGNOSES);
  const diagnoses = few.map(([name, candidate]) => diagnosisOf(report, candidate, only ? undefined : name));
  const charts = report.units || report.result.grid ? [] : measuredCharts(report, named);
  const shown: Block[] = [
    ...diagnoses.flatMap(({ charts }) => charts),
    ...duelBlocks(named, report.result.grid),
    ...groupBlocks(report, named),
    ...(charts.length > 0 ? [{ type: 'charts' as const, charts: charts.slice(0, MOST_UNFOLDED) }] : []),
    ...few.flatMap(([name, candidate]) => worstCases(report, candidate, only ? undefined : `for ${name}`)),
  ];
  const figures = report.units && report.goals.length === 0 ? [] : [measuresTable(report, named, note)];
  // Where no chart says it all, the table is the answer.
  const isFolded = shown.length > 0 && (only || charts.length <= MOST_UNFOLDED);
  const genomes =
    isSimple || report.units || named.length > MOST_COLUMNS ? [] : [{ ...traitsTable(named), winner: undefined }];
  return {
    status: `${only ? verdictPrefix(only) : `${counted(candidates.length, 'genome')}, `}${counted(trials, 'trial')}`,
    tone: only?.verdict ?? 'none',
    blocks: [
      ...opening.filter(({ tone }) => tone !== 'advice'),
      ...diagnoses.flatMap(({ sentences }) => sentences),
      ...opening.filter(({ tone }) => tone === 'advice'),
      ...bracketsNote(opening, note),
      ...shown,
      ...(isFolded ? [] : figures),
      detailsOf('Every figure, and the settings', [
        ...diagnoses.flatMap(({ tables }) => tables),
        ...(isFolded ? figures : []),
        ...genomes,
        settingsNote(report),
      ]),
    ],
  };
}

export const measuredFacts = (report: MeasureReport | CheckReport): object => ({
  measured: report.result!.candidates.map((one) => candidateFacts(report, one)),
});

export const measureView: CallView<MeasureReport> = { body: measureBody, facts: measuredFacts };
