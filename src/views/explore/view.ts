// The output of `explore`: how full the bank is, its map, and the members of the niche that the reader chooses.
import type { ExploreReport, NicheReport } from '../../calls/explore/report.ts';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { count } from '../../input/messages.ts';
import { adviceSentences, candidateFacts, detailsOf, settingsNote, type Body, type CallView } from '../call-view.ts';
import { measuresTable, traitsTable, type Named } from '../candidates.ts';
import { counted } from '../figures.ts';
import { goOnBlocks } from '../go-on.ts';
import { groupBlocks } from '../groups/blocks.ts';
import { answer, sentence, type Block, type Chooser } from '../view.ts';
import { binsByNiche, mapCharts, nicheName, stateOf } from './map.ts';

/** More members than this are chosen one by one, and not shown side by side. */
const MOST_COLUMNS = 2;

const WHY_EMPTY = {
  Confirming: 'A design for it has been found, and is yet to be confirmed.',
  'Looks out of reach': 'No design that was tried was shown to fit it.',
  Empty: 'No design has been confirmed for it.',
};

const membersOf = ({ niches }: ExploreReport): AnyCandidate[] => niches.flatMap(({ members }) => members);

function nicheBlocks(report: ExploreReport, niche: NicheReport): Block[] {
  const { members } = niche;
  if (members.length === 0) return [sentence(WHY_EMPTY[stateOf(report, niche) as keyof typeof WHY_EMPTY], 'note')];
  const named = members.map((member, i): Named => [`Design ${i + 1}`, member]);
  const all =
    members.length > 1
      ? { winner: members.map(({ genome }) => genome), called: `list of ${count(members.length)} designs` }
      : { called: 'design' };
  const measured = measuresTable(report, named);
  if (members.length <= MOST_COLUMNS)
    return [{ ...traitsTable(named), ...all }, ...groupBlocks(report, named), measured];
  const groups = named.map((one) => ({
    key: one[0],
    name: one[0],
    blocks: [{ ...traitsTable([one]), called: one[0].toLowerCase() }, ...groupBlocks(report, [one])],
  }));
  return [
    { type: 'chooser', title: 'Choose a design', charts: [], groups },
    { ...measured, ...all },
  ];
}

function chooserOf(report: ExploreReport): Chooser {
  const { niches, settings } = report;
  const groups = binsByNiche(report).map((bins, at) => ({
    key: String(at),
    name: `${nicheName(report, bins)}: ${count(niches[at].members.length)} of ${count(settings.each)}`,
    blocks: nicheBlocks(report, niches[at]),
  }));
  const first = String(niches.findIndex(({ members }) => members.length > 0));
  return { type: 'chooser', title: 'Choose a niche', charts: mapCharts(report), groups, first };
}

function bankBody(report: ExploreReport): Body {
  const { niches, settings, result, designs } = report;
  const [held, places] = [membersOf(report).length, niches.length * settings.each];
  const filled = `${count(held)} of ${counted(places, 'design')}`;
  if (!result) return { status: `${filled}, ${count(designs)} tried`, tone: 'none', blocks: [chooserOf(report)] };
  const full = niches.filter(({ members }) => members.length >= settings.each).length;
  const tone = held === places ? 'met' : held === 0 ? 'missed' : 'unsure';
  const spread = niches.length > 1 ? `, which fill ${count(full)} of its ${count(niches.length)} niches` : '';
  const across = Object.fromEntries(report.across.map(({ metric, edges }) => [metric, edges]));
  const sure = report.deterministic || held === 0 ? '' : '. Each was confirmed on fresh trials';
  return {
    status: `${filled}, ${counted(result.trials, 'trial')}`,
    tone,
    blocks: [
      answer(`The bank has ${counted(held, 'design')}${held > 0 ? spread : ''}${sure}.`, tone),
      ...adviceSentences(report, result.advice),
      chooserOf(report),
      ...(sure ? [sentence('A design near the edge of its niche may truly lie just across it.', 'note')] : []),
      ...goOnBlocks(report, { across, each: settings.each }),
      detailsOf('Settings', [
        settingsNote(report, `It tried ${counted(designs, 'design')}.`, `Digest: ${result.digest}.`),
      ]),
    ],
  };
}

export const exploreView: CallView<ExploreReport> = {
  body: bankBody,
  soFar: (report) => [
    sentence(`${counted(membersOf(report).length, 'design')} had been confirmed.`),
    chooserOf(report),
  ],
  facts: (report) => ({
    niches: Object.fromEntries(
      binsByNiche(report).map((bins, at) => [
        nicheName(report, bins),
        report.niches[at].members.map((one) => candidateFacts(report, one)),
      ]),
    ),
  }),
};
