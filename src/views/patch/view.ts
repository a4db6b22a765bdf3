// The output of `patch`: its verdicts, its edits with what each is for, and the figures before and after.
import type { PatchReport } from '../../calls/patch/report.ts';
import { ratioText } from '../../calls/report.ts';
import {
  adviceSentences,
  candidateFacts,
  detailsOf,
  settingsNote,
  verdictPrefix,
  type Body,
  type CallView,
} from '../call-view.ts';
import { brief, measuresTable } from '../candidates.ts';
import { explainOptions } from '../explain/button.ts';
import { counted } from '../figures.ts';
import { goOnBlocks } from '../go-on.ts';
import { estimateSentences, verdictSentences } from '../goals.ts';
import { worstCases } from '../hunt/worst-cases.ts';
import { rosterGrid, tierChart } from '../roster/diagnosis.ts';
import { sentence, type Block, type Table, type TableCell } from '../view.ts';

type Change = { trait: string; was: unknown; now: unknown; purpose?: string };

const changeCell = (edit: Change): TableCell =>
  ratioText(edit) && { text: ratioText(edit), value: Number(edit.now) / Number(edit.was) };

function editsTable(title: string, edits: readonly Change[], winner: unknown): Table {
  const isExplained = edits.some(({ purpose }) => purpose);
  return {
    type: 'table',
    title,
    columns: ['Trait', 'Was', 'Now', 'Change', ...(isExplained ? ['What it is for, by estimate'] : [])],
    rows: edits.map((edit) => [
      edit.trait,
      brief(edit.was),
      brief(edit.now),
      changeCell(edit),
      ...(isExplained ? [edit.purpose ?? ''] : []),
    ]),
    winner,
  };
}

function soFar({ unconfirmed }: PatchReport): Block[] {
  if (!unconfirmed?.edits.length) return [sentence('No edit had been chosen yet.')];
  return [
    sentence('These edits are unconfirmed, so they have no verdict.'),
    { ...editsTable('Edits so far', unconfirmed.edits, unconfirmed.genome), called: 'unconfirmed genome' },
  ];
}

function patchBody(report: PatchReport): Body {
  const { result, unconfirmed } = report;
  if (!result) {
    const status = unconfirmed ? `${unconfirmed.doing}, ${counted(unconfirmed.trials, 'trial')}` : 'starting';
    return { status, tone: 'none', blocks: unconfirmed?.edits.length ? soFar(report) : [] };
  }
  const { edits, best, baseline, advice, trials, digest } = result;
  const hasEdits = edits.length > 0;
  // The baseline gets few trials, so its squares are rough.
  const shipped = Object.values(baseline.cases)[0]?.won?.trials ?? 0;
  const before = hasEdits ? worstCases(report, baseline, 'before the patch') : [];
  const charts = [
    ...(hasEdits ? rosterGrid(report, `Before, in %, from ${counted(shipped, 'trial')} a pair`, baseline) : []),
    ...rosterGrid(report, hasEdits ? 'After, in %' : 'Matchups, in %', best, baseline),
    ...(best.metagame ? [tierChart(report, best.metagame, hasEdits ? baseline.metagame : undefined)] : []),
  ];
  return {
    status: `${verdictPrefix(best)}${counted(edits.length, 'edit')}, ${counted(trials, 'trial')}`,
    tone: best.verdict,
    blocks: [
      ...verdictSentences(report, best),
      ...estimateSentences(report, trials),
      ...adviceSentences(report, advice),
      ...(hasEdits ? [{ ...editsTable('Edits', edits, best.genome), explain: explainOptions(report, trials) }] : []),
      ...(charts.length > 0 ? [{ type: 'charts' as const, charts }] : []),
      measuresTable(
        report,
        hasEdits
          ? [
              ['Before', baseline],
              ['After', best],
            ]
          : [['Baseline', best]],
      ),
      ...worstCases(report, best, hasEdits ? 'after the patch' : undefined),
      ...goOnBlocks(report),
      detailsOf(before.length > 0 ? 'The worst cases before, and the settings' : 'Settings', [
        ...before,
        settingsNote(report, `Digest: ${digest}.`),
      ]),
    ],
  };
}

export const patchView: CallView<PatchReport> = {
  body: patchBody,
  soFar,
  facts(report) {
    const { edits, best, baseline } = report.result!;
    const figures = (candidate: typeof best): object => ({ ...candidateFacts(report, candidate), genome: undefined });
    return {
      edits: Object.fromEntries(edits.map(({ trait, was, now }) => [trait, `${brief(was)} to ${brief(now)}`])),
      after: figures(best),
      before: figures(baseline),
    };
  },
};
