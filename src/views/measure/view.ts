// The output of `measure`: a table of the genomes, and for a single one its verdicts.
import type { CheckReport } from '../../calls/check/report.ts';
import type { MeasureReport } from '../../calls/measure/report.ts';
import { candidateFacts, settingsNote, verdictPrefix, type Body, type CallView } from '../call-view.ts';
import { brief, measuresTable, type Named } from '../candidates.ts';
import { counted } from '../figures.ts';
import { verdictSentences } from '../goals.ts';

/** `intervals` says what sort they are, unless plain 95% ones. */
export function measureBody(report: MeasureReport | CheckReport, intervals?: string): Body {
  if (!report.result) return { status: 'measuring', tone: 'none', blocks: [] };
  const { candidates, trials } = report.result;
  const [only] = candidates.length === 1 ? candidates : [];
  const isSimple = candidates.every(({ genome }) => typeof genome !== 'object');
  const named = candidates.map((candidate, i): Named => [
    isSimple ? brief(candidate.genome) : only ? 'Genome' : `Genome ${i + 1}`,
    candidate,
  ]);
  return {
    status: `${only ? verdictPrefix(only) : `${counted(candidates.length, 'genome')}, `}${counted(trials, 'trial')}`,
    tone: only?.verdict ?? 'none',
    blocks: [
      ...(only ? verdictSentences(report, only) : []),
      measuresTable(report, named, intervals),
      settingsNote(report),
    ],
  };
}

export const measuredFacts = (report: MeasureReport | CheckReport): object => ({
  measured: report.result!.candidates.map((one) => candidateFacts(report, one)),
});

export const measureView: CallView<MeasureReport> = { body: measureBody, facts: measuredFacts };
