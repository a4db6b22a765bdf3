// The output of `patch`: its verdict, its notes for players, its edits with what each is for, and the figures before and after.
import { noteLines, notesOf } from '../../calls/patch/notes.ts';
import type { PatchReport } from '../../calls/patch/report.ts';
import { ratioText, traitTitle } from '../../calls/report.ts';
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
import { bracketsNote, brief, measuresTable, valueCell, type Named } from '../candidates.ts';
import { explainOptions } from '../explain/button.ts';
import { counted } from '../figures.ts';
import { goOnBlocks } from '../go-on.ts';
import { estimateSentences, standingWords, verdictSentences } from '../verdicts/sentences.ts';
import { groupBlocks } from '../groups/blocks.ts';
import { worstCases } from '../hunt/worst-cases.ts';
import { measuredCharts } from '../measure/charts.ts';
import { rosterGrid, tierChart } from '../roster/diagnosis.ts';
import { answer, sentence, type Block, type Chart, type Table, type TableCell } from '../view.ts';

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
      traitTitle(edit.trait),
      valueCell(edit.was),
      valueCell(edit.now),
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
  const named: Named[] = hasEdits
    ? [
        ['Before', baseline],
        ['After', best],
      ]
    : [['Baseline', best]];
  const charts = best.metagame
    ? [tierChart(report, best.metagame, hasEdits ? baseline.metagame : undefined)]
    : measuredCharts(report, named);
  const grids = [
    ...(hasEdits ? rosterGrid(report, `Before, in %, from ${counted(shipped, 'trial')} a pair`, baseline) : []),
    ...rosterGrid(report, hasEdits ? 'After, in %' : 'Matchups, in %', best, baseline),
  ];
  const drawn = (some: Chart[]): Block[] => (some.length > 0 ? [{ type: 'charts', charts: some }] : []);
  const subject = report.units ? 'roster' : 'design';
  const opening = [
    answer(
      `With ${hasEdits ? counted(edits.length, 'edit') : 'no edits'}, the ${subject} ${standingWords(report, best)}.`,
      best.verdict,
    ),
    ...verdictSentences(report, best),
  ];
  const estimates = estimateSentences(report, trials);
  const shapes = [
    ...groupBlocks(report, named.slice(-1), hasEdits ? named[0] : undefined),
    ...drawn(charts.slice(0, MOST_UNFOLDED)),
  ];
  const changes: Block[] = [
    {
      type: 'notes',
      title: 'Patch notes, for players',
      lines: noteLines(report, result),
      markdown: notesOf(report, result),
    },
    ...shapes,
    { ...editsTable('Edits', edits, best.genome), explain: explainOptions(report, trials) },
  ];
  return {
    status: `${verdictPrefix(best)}${counted(edits.length, 'edit')}, ${counted(trials, 'trial')}`,
    tone: best.verdict,
    blocks: [
      ...opening,
      ...(best.verdict === 'met' ? [] : estimates),
      ...adviceSentences(report, advice),
      ...bracketsNote(opening),
      ...(hasEdits ? changes : shapes),
      ...goOnBlocks(report),
      detailsOf('Every figure, and the settings', [
        ...drawn(grids),
        measuresTable(report, named),
        ...(best.verdict === 'met' ? estimates : []),
        ...worstCases(report, best, hasEdits ? 'after the patch' : undefined),
        ...(hasEdits ? worstCases(report, baseline, 'before the patch') : []),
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
