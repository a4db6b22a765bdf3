// Patch notes for players: what changed, and what that does to their games.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { listed, quote } from '../../input/messages.ts';
import { goalTitle, rounded, traitTitle, type About, type GoalInfo } from '../report.ts';
import type { AnyEdit } from './report.ts';

interface Found {
  edits: readonly AnyEdit[];
  best: AnyCandidate;
  baseline: AnyCandidate;
}

type Interval = Pick<Estimate, 'low' | 'high'>;

/** Of results that changed besides, the notes tell so many. */
const MOST_RESULTS = 8;

const valueText = (value: unknown): string => (typeof value === 'string' ? value : quote(value, Infinity));

const changeText = (name: string, { was, now }: AnyEdit): string => `${name} ${valueText(was)} → ${valueText(now)}`;

/** Luck could not have parted the two. */
const differ = (a: Interval, b: Interval): boolean => a.high < b.low || b.high < a.low;

/** Two values, with the fewest digits that tell them apart. A share is never rounded to 0% or 100%. */
function pairText(values: readonly number[], isShare: boolean, isExact: boolean): string[] {
  const spell = (value: number, more: number): number =>
    isShare ? Number((100 * value).toFixed(more)) : rounded(value, 3 + more);
  const isTold = (more: number): boolean =>
    (!isExact || values[0] === values[1] || spell(values[0], more) !== spell(values[1], more)) &&
    values.every((value) => !isShare || value % 1 === 0 || spell(value, more) % 100 !== 0);
  const more = [0, 1, 2, 3].find(isTold) ?? 3;
  return values.map((value) => `${spell(value, more)}${isShare ? '%' : ''}`);
}

function winsText(about: About, before: Estimate, after: Estimate, subject = 'It'): string {
  const [was, now] = pairText([before.mean, after.mean], true, about.deterministic);
  return differ(before, after)
    ? `${subject} was winning ${was} of its fights, and now wins ${now}.`
    : `${subject} wins about ${now} of its fights.`;
}

/** A line for each unit that was edited, and then for those whose fights changed all the same. */
function rosterLines(about: About, units: readonly string[], { edits, best, baseline }: Found): string[] {
  const [before, after] = [baseline.metagame!, best.metagame!];
  // One unit's name may begin another's.
  const longestFirst = units.toSorted((a, b) => b.length - a.length);
  const unitOf = ({ trait }: AnyEdit): string | undefined => longestFirst.find((unit) => trait.startsWith(`${unit}.`));
  const owners = edits.map(unitOf);
  const edited = [...new Set(owners)].flatMap((unit) => {
    const own = edits.filter((_, i) => owners[i] === unit);
    if (unit === undefined) return own.map((edit) => `${changeText(edit.trait, edit)}.`);
    const changes = listed(
      own.map((edit) => changeText(edit.trait.slice(unit.length + 1), edit)),
      Infinity,
    );
    const rival = own
      .flatMap(({ needed }) => needed)
      .map((goal) => (goal.unit === unit ? goal.against : goal.against === unit ? goal.unit : undefined))
      .find((other) => other !== undefined && differ(before.won[unit][other], after.won[unit][other]));
    const pair =
      rival === undefined
        ? []
        : winsText(about, before.won[unit][rival], after.won[unit][rival], `Against ${rival}, it`);
    return [`${unit}: ${changes}.`, winsText(about, before.overall[unit], after.overall[unit]), pair].flat().join(' ');
  });
  const moveOf = (unit: string): number => Math.abs(after.overall[unit].mean - before.overall[unit].mean);
  const others = units
    .filter((unit) => !owners.includes(unit) && differ(before.overall[unit], after.overall[unit]))
    .sort((a, b) => moveOf(b) - moveOf(a))
    .slice(0, MOST_RESULTS)
    .map((unit) => `${unit} is unchanged. ${winsText(about, before.overall[unit], after.overall[unit])}`);
  return [...edited, ...others];
}

function resultLine(about: About, goal: GoalInfo, values: readonly number[]): string {
  const isShare = about.shares.includes(goal.metric) && goal.of === 'mean';
  const [was, now] = pairText(values, isShare, about.deterministic);
  const name =
    isShare && /^(won|wins?)$/i.test(goal.metric) ? 'the win rate' : goalTitle({ metric: goal.metric, of: goal.of });
  const where = goal.isHunted
    ? 'In the worst case that was found, '
    : goal.case === undefined
      ? ''
      : `For ${goal.case}, `;
  return `${where}${name} was ${was}, and is now ${now}.`.replace(/^the /, 'The ');
}

/** In plain text. Figures that luck could explain are not told as changes. */
export function noteLines(about: About, found: Found): string[] {
  const { edits, best, baseline } = found;
  if (edits.length === 0) return ['Nothing has changed.'];
  if (about.units && best.metagame && baseline.metagame) return rosterLines(about, about.units, found);
  const results = about.goals
    .filter(({ band }) => band)
    .flatMap((goal, at) => {
      const [was, now] = [baseline.goals[at], best.goals[at]];
      return differ(was, now) && Number.isFinite(was.value + now.value)
        ? resultLine(about, goal, [was.value, now.value])
        : [];
    });
  return [
    ...edits.map((edit) => `${changeText(`${traitTitle(edit.trait)}:`, edit)}.`),
    ...[...new Set(results)].slice(0, MOST_RESULTS),
  ];
}

/** Keeps a name from a sheet from becoming a link, a tag, a heading or a list. */
const escaped = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|&~$#!@]|:(?=\/)|(?<=www)\.|(?<=^ ?)[-+]|(?<=^ ?\d+)[.)](?= )/gi, '\\$&');

const DRAFT = 'A draft: the trials do not show that these changes meet their goals.';

/** In Markdown. */
export function notesOf(about: About, found: Found): string {
  const list = noteLines(about, found).map((line) => `- ${escaped(line)}`);
  return `${['# Patch notes', ...(found.best.verdict === 'met' ? [] : [DRAFT]), list.join('\n')].join('\n\n')}\n`;
}
