// The output of `measure`: a table of the genomes, for a single one its verdicts, and for a roster or a duel its grid.
import type { CheckReport } from '../../calls/check/report.ts';
import type { MeasureReport } from '../../calls/measure/report.ts';
import { candidateFacts, detailsOf, settingsNote, verdictPrefix, type Body, type CallView } from '../call-view.ts';
import { brief, measuresTable, type Named } from '../candidates.ts';
import { counted } from '../figures.ts';
import { metSentences, verdictSentences } from '../goals.ts';
import { worstCases } from '../hunt/worst-cases.ts';
import { diagnosisBlocks } from '../roster/diagnosis.ts';
import { gridChart } from '../roster/grid.ts';
import type { Block } from '../view.ts';

const MOST_DIAGNOSES = 4;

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
  return {
    status: `${only ? verdictPrefix(only) : `${counted(candidates.length, 'genome')}, `}${counted(trials, 'trial')}`,
    tone: only?.verdict ?? 'none',
    blocks: [
      ...(only ? verdictSentences(report, only) : metSentences(candidates, 'genome')),
      ...named
        .slice(0, MOST_DIAGNOSES)
        .flatMap(([name, candidate]) => diagnosisBlocks(report, candidate, only ? undefined : name)),
      ...named
        .slice(0, MOST_DIAGNOSES)
        .flatMap(([name, candidate]) => worstCases(report, candidate, only ? undefined : `for ${name}`)),
      ...duelBlocks(named, report.result.grid),
      ...(report.units && report.goals.length === 0 ? [] : [measuresTable(report, named, note)]),
      detailsOf('Settings', [settingsNote(report)]),
    ],
  };
}

export const measuredFacts = (report: MeasureReport | CheckReport): object => ({
  measured: report.result!.candidates.map((one) => candidateFacts(report, one)),
});

export const measureView: CallView<MeasureReport> = { body: measureBody, facts: measuredFacts };
