// Patch notes in Markdown.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { count, quote } from '../../input/messages.ts';
import type { Advice } from '../advice/advice.ts';
import { bandWords, goalTitle, ratioText, rounded, type About } from '../report.ts';
import type { ExplainedEdit } from './report.ts';

const MOST_GOALS = 40;

/** Keeps a name from a sheet from becoming a link, a tag, a heading or another cell. */
const escaped = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~$#!@]|:(?=\/)|(?<=www)\./gi, '\\$&');

const tableOf = (rows: readonly (readonly string[])[]): string =>
  rows
    .toSpliced(
      1,
      0,
      rows[0].map(() => '---'),
    )
    .map((cells) => `| ${cells.map(escaped).join(' | ')} |`)
    .join('\n');

const valueText = (value: unknown): string => (typeof value === 'string' ? value : quote(value, Infinity));

/** With as many digits as it takes to stay on its side of each edge. */
function figure(value: number, isShare: boolean, edges: readonly number[]): string {
  if (Number.isNaN(value)) return 'no value';
  let digits = isShare ? 3 : 4;
  const keepsSides = (): boolean =>
    edges.every((edge) => Math.sign(rounded(value, digits) - edge) === Math.sign(value - edge));
  while (digits < 15 && !keepsSides()) digits++;
  return isShare ? `${rounded(100 * rounded(value, digits), 15)}%` : String(rounded(value, digits));
}

function goalRows(about: About, before: AnyCandidate, after: AnyCandidate): string[][] {
  return about.goals
    .filter(({ band }) => band)
    .flatMap((goal, at) => {
      const [was, now, band] = [before.goals[at], after.goals[at], goal.band!];
      const isInside = was.value >= band[0] && was.value <= band[1];
      if (isInside && now.verdict === 'met') return [];
      const text = (value: number): string =>
        figure(value, about.shares.includes(goal.metric) && goal.of === 'mean', band);
      const measured = ({ value, low, high }: typeof was): string =>
        low < high && Number.isFinite(high - low) ? `${text(value)} (${text(low)} to ${text(high)})` : text(value);
      return [[goalTitle(goal), bandWords(band, text), measured(was), measured(now), now.verdict]];
    });
}

function summaryOf(edits: number, { goals, verdict }: AnyCandidate): string {
  const made = edits === 0 ? 'No edits.' : edits === 1 ? '1 edit.' : `${count(edits)} edits.`;
  if (verdict === 'met')
    return `${made} ${['The goal is', 'Both goals are'][goals.length - 1] ?? `All ${count(goals.length)} goals are`} met.`;
  const counts = (['met', 'unsure', 'missed'] as const).flatMap((wanted) => {
    const rows = goals.filter((row) => row.verdict === wanted).length;
    return rows > 0 ? `${count(rows)} ${wanted}` : [];
  });
  return `${made} The patch ${verdict === 'missed' ? 'misses' : 'is not shown to meet'} its goals: ${counts.join(', ')}.`;
}

export function notesOf(
  about: About,
  {
    edits,
    best,
    baseline,
    advice,
  }: { edits: ExplainedEdit[]; best: AnyCandidate; baseline: AnyCandidate; advice: Advice[] },
): string {
  const rows = goalRows(about, baseline, best).sort((a, b) => Number(a[4] === 'met') - Number(b[4] === 'met'));
  const changes = edits.map((edit) => [
    edit.trait,
    valueText(edit.was),
    valueText(edit.now),
    ratioText(edit),
    edit.purpose,
  ]);
  const parts = [
    '# Patch notes',
    summaryOf(edits.length, best),
    about.hunt &&
      `The worst case is the worst that a hunt of ${count(about.hunt.trials)} trials found. It may have missed a rare one.`,
    changes.length > 0 && tableOf([['Trait', 'Was', 'Now', 'Change', 'Why'], ...changes]),
    rows.length > 0 && '## Goals that were out of band, or are not met',
    rows.length > 0 && tableOf([['Goal', 'Wanted', 'Before', 'After', 'Verdict'], ...rows.slice(0, MOST_GOALS)]),
    rows.length > MOST_GOALS && `There are ${count(rows.length - MOST_GOALS)} more.`,
    rows.length > 0 &&
      !about.deterministic &&
      'The brackets hold 95% intervals, each on its own. The figures after the patch come from trials that took no part in choosing it.',
    ...advice.map(({ text }) => `Advice: ${escaped(text.replaceAll('`after`', '"after"'))}`),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
