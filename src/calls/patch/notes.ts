// Patch notes for players: what changed, and what that does to their games.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { listed, quote } from '../../input/messages.ts';
import { groupsOf, worstOf } from '../goal-groups.ts';
import { goalTitle, traitTitle, type About, type GoalInfo } from '../report.ts';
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

/** Values with the fewest digits that tell them apart. A share is never rounded to 0% or 100%. */
function pairText(values: readonly number[], isShare: boolean): string[] {
  const spell = (value: number, more: number): string =>
    isShare
      ? `${Number((100 * value).toFixed(more))}%`
      : value.toLocaleString('en-US', { maximumSignificantDigits: 3 + more });
  const isTold = (more: number): boolean =>
    new Set(values.map((value) => spell(value, more))).size === new Set(values).size &&
    values.every((value) => !isShare || value % 1 === 0 || !/^(10)?0%/.test(spell(value, more)));
  let more = 0;
  while (more < 12 && !isTold(more)) more++;
  return values.map((value) => spell(value, more));
}

/** A share that may be more than four points off. */
const roughly = (text: string, { low, high }: Interval, isShare: boolean): string =>
  isShare && high - low > 0.08 ? `about ${text}` : text;

function winsText(before: Estimate, after: Estimate, subject = 'It'): string {
  if (!differ(before, after)) return `${subject} wins about ${pairText([after.mean], true)[0]} of its fights.`;
  const [was, now] = pairText([before.mean, after.mean], true).map((text, i) =>
    roughly(text, [before, after][i], true),
  );
  return `${subject} was winning ${was} of its fights, and now wins ${now}.`;
}

/** A line for each unit that was edited, and then for those whose fights changed all the same. */
function rosterLines(units: readonly string[], { edits, best, baseline }: Found): string[] {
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
      rival === undefined ? [] : winsText(before.won[unit][rival], after.won[unit][rival], `Against ${rival}, it`);
    return [`${unit}: ${changes}.`, winsText(before.overall[unit], after.overall[unit]), pair].flat().join(' ');
  });
  const moveOf = (unit: string): number => Math.abs(after.overall[unit].mean - before.overall[unit].mean);
  const others = units
    .filter((unit) => !owners.includes(unit) && differ(before.overall[unit], after.overall[unit]))
    .sort((a, b) => moveOf(b) - moveOf(a))
    .slice(0, MOST_RESULTS)
    .map((unit) => `${unit} is unchanged. ${winsText(before.overall[unit], after.overall[unit])}`);
  return [...edited, ...others];
}

function resultLine(about: About, goal: GoalInfo, ...results: AnyCandidate['goals']): string {
  const isShare = about.shares.includes(goal.metric) && goal.of === 'mean';
  const [was, now] = pairText(
    results.map(({ value }) => value),
    isShare,
  ).map((text, i) => roughly(text, results[i], isShare));
  const name =
    isShare && /^(won|wins?)$/i.test(goal.metric) ? 'the win rate' : goalTitle({ metric: goal.metric, of: goal.of });
  const where = goal.isHunted
    ? 'In the worst case that was found, '
    : goal.case === undefined
      ? ''
      : `For ${goal.case}, `;
  const whose = goal.whose ? { players: ', by estimate for players', bot: ', for a bot' }[goal.whose] : '';
  return `${where}${name} was ${was}, and is now ${now}${whose}.`.replace(/^the /, 'The ');
}

/** In plain text. Figures that luck could explain are not told as changes. */
export function noteLines(about: About, found: Found): string[] {
  const { edits, best, baseline } = found;
  if (edits.length === 0) return ['Nothing has changed.'];
  if (about.units && best.metagame && baseline.metagame) return rosterLines(about.units, found);
  const bands = about.goals.filter(({ band }) => band);
  const rows = new Map(bands.map((goal, at) => [goal, [baseline.goals[at], best.goals[at]]]));
  // Of a list or a record, the step or key that was furthest off speaks for all.
  const results = groupsOf(about, bands).flatMap(({ goals }) => {
    const changed = goals.flatMap((goal) => {
      const [was, now] = rows.get(goal)!;
      return was && now && differ(was, now) && Number.isFinite(was.value + now.value) ? { ...was, goal, now } : [];
    });
    const told = changed.length > 0 && worstOf(changed);
    return told ? resultLine(about, told.goal, told, told.now) : [];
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
