// A call's report as a view.
import { restartsWarning } from '../calls/report.ts';
import type { Report } from '../calls/table.ts';
import { appliedText, withApplyButtons, type Shipped } from './apply.ts';
import { counted } from './figures.ts';
import { viewRowOf } from './table.ts';
import { sentence, type Sentence, type View } from './view.ts';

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
  /** The numbers of the game's own files, and those that the files now have from this result. */
  places?: readonly Shipped[];
  applied?: Record<string, number>;
}

/** Later calls of a cell are folded once they are done. */
const MOST_OPEN = 2;

export const warningsOf = ({ warnings, restarts, remarks = [] }: Report): string[] => [
  ...warnings,
  ...(restarts ? [restartsWarning(restarts)] : []),
  ...remarks,
];

const playersSentence = ({ designs }: NonNullable<Report['players']>): Sentence =>
  sentence(
    `Figures for players are estimates, from the bot's trials and ${counted(designs, 'design')} that people played. Their ranges allow for how far the bot may be off.`,
  );

export function reportView(
  report: Report,
  { name, progress, notice, source, earlier = 0, places = [], applied }: Circumstances,
): View {
  const body = viewRowOf(report).body(report);
  if (report.result && places.length > 0)
    body.blocks = withApplyButtons(
      body.blocks,
      places.map(({ name, value }) => ({ name, value: applied?.[name] ?? value })),
      report.result.digest,
    );
  const [notices, warnings] = [notice ? [notice] : [], warningsOf(report)].map((texts) =>
    texts.map((text) => sentence(text, 'warning')),
  );
  const caveats = [...(report.players && report.result ? [playersSentence(report.players)] : []), ...warnings];
  // Warnings follow the sentences that give the answer.
  const sentences = body.blocks.slice(
    0,
    Math.max(
      0,
      body.blocks.findIndex(({ type }) => type !== 'sentence'),
    ),
  );
  const opening = sentences.findLastIndex((block) => block.type === 'sentence' && block.tone !== 'note') + 1;
  return {
    head: {
      name,
      status: [body.status, report.players && 'estimated for players', progress?.text, applied && 'applied', source]
        .filter(Boolean)
        .join(', '),
      tone: notice ? 'warning' : body.tone,
      progress,
      folded: earlier >= MOST_OPEN && !progress && !notice && warnings.length === 0,
    },
    blocks: [
      ...notices,
      ...(applied ? [sentence(appliedText(applied))] : []),
      ...body.blocks.toSpliced(opening, 0, ...caveats),
    ],
  };
}
