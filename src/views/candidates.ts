// Genomes side by side: their traits, and what was measured of them.
import { fieldOf, gapOf, groupsOf } from '../calls/goal-groups.ts';
import { goalTitle, metricTitle, traitTitle, type About, type GoalInfo } from '../calls/report.ts';
import type { AnyCandidate } from '../estimates/candidate.ts';
import { curveAt, type Curve } from '../genome/curve-at.ts';
import { sameJson } from '../input/json.ts';
import { count, listed } from '../input/messages.ts';
import { plain, withInterval } from './figures.ts';
import { bandText, cellNote, metCell, resultCell, resultOf, resultsOf } from './goals.ts';
import { thinned } from './spec.ts';
import { sentence, type Sentence, type Table, type TableCell } from './view.ts';

export type Named = [name: string, candidate: AnyCandidate];

interface Measure {
  name: string;
  wanted: string;
  cells: TableCell[];
}

const CHANGED = '●';

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

const isCurve = (value: unknown): value is Curve =>
  Array.isArray(value) &&
  value.length > 1 &&
  value.every(
    (key) =>
      isNested(key) && Object.keys(key).sort().join() === 'slope,x,y' && Object.values(key).every(Number.isFinite),
  );

/** A value on one line. */
export function brief(value: unknown, isInner = false): string {
  if (!isNested(value)) return typeof value === 'number' ? plain(value, 6) : String(value);
  const parts = Array.isArray(value)
    ? value.map((item) => brief(item, true))
    : Object.entries(value).map(([key, field]) => `${key} ${brief(field, true)}`);
  return isInner ? `(${parts.join(', ')})` : parts.join(', ');
}

const CURVE_STEPS = 32;

/** A curve is drawn, and in plain text it is the height at each of its keys. */
export function valueCell(value: unknown): TableCell {
  if (!isCurve(value)) return brief(value);
  const [from, to] = [value[0].x, value.at(-1)!.x];
  const heights = Array.from({ length: CURVE_STEPS + 1 }, (_, i) =>
    curveAt(value, from + ((to - from) * i) / CURVE_STEPS),
  );
  return {
    text: value.map(({ x, y }) => `${plain(y, 3)} at ${plain(x, 3)}`).join(', '),
    value: 0,
    heights: heights.map((height) => Number(height.toPrecision(4))),
  };
}

/** Objects are opened out; a curve takes one line, and so does each item of a list of objects. */
function linesOf(value: unknown, path: string): [string, unknown][] {
  if (isCurve(value)) return [[path || 'genome', value]];
  if (Array.isArray(value) && value.some(isNested)) return value.map((item, i) => [`${path}[${i}]`, item]);
  if (!isNested(value) || Array.isArray(value)) return [[path || 'genome', value]];
  return Object.entries(value).flatMap(([key, field]) => linesOf(field, path ? `${path}.${key}` : key));
}

const LONGEST_DESIGN = 70;

/** Such as "hp 3450 and style caster", for a genome that fits into a sentence. */
export function designWords(genome: unknown): string | undefined {
  const lines = linesOf(genome, '');
  const words = listed(
    lines.map(([path, value]) => (genome === value ? brief(value) : `${path} ${brief(value)}`)),
    Infinity,
  );
  return lines.length > 0 && words.length <= LONGEST_DESIGN && !lines.some(([, value]) => isNested(value))
    ? words
    : undefined;
}

/** With a `baseline`, the traits in which the first genome differs from it are marked, and come first. */
export function traitsTable(
  genomes: readonly [name: string, Pick<AnyCandidate, 'genome'>][],
  baseline?: Pick<AnyCandidate, 'genome'>,
): Table {
  const named = baseline ? [...genomes, ['Baseline', baseline] as const] : genomes;
  const columns = named.map(([, { genome }]) => new Map(linesOf(genome, '')));
  const paths = new Set(columns.flatMap((column) => [...column.keys()]));
  const isChanged = (path: string): boolean =>
    Boolean(baseline) && !sameJson(columns[0].get(path), columns.at(-1)!.get(path));
  const changed = [...paths].filter(isChanged);
  return {
    type: 'table',
    title: baseline
      ? `Traits, with ${CHANGED} for the ${count(changed.length)} of ${count(paths.size)} that changed`
      : 'Traits',
    columns: ['Trait', ...named.map(([name]) => name)],
    rows: [...new Set([...changed, ...paths])].map((path) => [
      `${isChanged(path) ? `${CHANGED} ` : ''}${traitTitle(path)}`,
      ...columns.map((column) => (column.has(path) ? valueCell(column.get(path)) : '')),
    ]),
    winner: named[0][1].genome,
  };
}

/** Of a list or a record. Its chart has them all. */
const MOST_PARTS = 8;

/** Of a record the first few, and of a list some from all over it. */
const someOf = <T>(items: readonly T[], isList: boolean): T[] =>
  isList ? thinned(items, MOST_PARTS - 1) : items.slice(0, MOST_PARTS);

/** A line for each goal, and then for each metric that no goal is about. */
function measuresOf(about: About, named: readonly Named[]): Measure[] {
  const goalLine = (goal: GoalInfo): Measure => ({
    name: goalTitle(goal),
    wanted: goal.band ? bandText(about, goal) : goal.kind === 'maximize' ? 'high' : 'low',
    cells: named.map(([, candidate]) => {
      const result = resultOf(about, candidate, goal);
      const note = goal.isHunted || about.units ? undefined : cellNote(about, candidate, goal);
      return result ? resultCell(about, goal, result, note) : '';
    }),
  });
  const goals = groupsOf(about, about.goals).flatMap((group): Measure[] => {
    if (group.goals.length <= MOST_PARTS) return group.goals.map(goalLine);
    const results = named.map(([, candidate]) => resultsOf(about, candidate, group));
    const worstFirst = results[0].toSorted((a, b) => gapOf(b) - gapOf(a)).map(({ goal }) => goal);
    const name = `${group.title}: ${group.isList ? 'steps' : 'keys'} met`;
    return [
      { name, wanted: 'all', cells: results.map((own) => (group.goals[0].band ? metCell(own) : '')) },
      ...someOf(group.isList ? group.goals : worstFirst, group.isList).map(goalLine),
    ];
  });
  const aimed = new Set(about.goals.map(goalTitle));
  const byField = new Map<string | undefined, string[]>();
  // A roster's mean over all pairs depends only on the order of its sheet.
  for (const metric of new Set(about.units ? [] : named.flatMap(([, { metrics }]) => Object.keys(metrics)))) {
    const field = fieldOf(about, metric);
    if (!aimed.has(metricTitle(about, metric)))
      byField
        .set(field, byField.get(field) ?? [])
        .get(field)!
        .push(metric);
  }
  const metrics = [...byField]
    .flatMap(([field, names]) => (field === undefined ? names : someOf(names, about.lists?.includes(field) ?? false)))
    .map((name) => ({
      name: metricTitle(about, name),
      wanted: '',
      cells: named.map(([, candidate]) => {
        const estimate = Object.hasOwn(candidate.metrics, name) && candidate.metrics[name];
        const note = cellNote(about, candidate, { metric: name });
        return estimate
          ? { text: withInterval(estimate, about.shares.includes(name), [], note), value: estimate.mean }
          : '';
      }),
    }));
  return [...goals, ...metrics].filter(({ cells }) => cells.some((cell) => cell !== ''));
}

export const BRACKETS = 'In brackets is where the true value very likely lies: 95% sure, for each figure on its own.';

/** The same under sentences, if they have any intervals. */
export const bracketsNote = (sentences: readonly Sentence[], note = BRACKETS): Sentence[] =>
  sentences.some(({ text }) => /\([-\d∞][^()]* to [-\d∞]/.test(text)) ? [sentence(note, 'note')] : [];

/** A table's note on its brackets, if it has any. */
export const noteOn = (rows: readonly TableCell[][], note = BRACKETS): Pick<Table, 'note'> =>
  rows.flat().some((cell) => typeof cell !== 'string' && cell.text.includes('(')) ? { note } : {};

/** A column for each of a few candidates, or a row for each of many. `note` says what its intervals are. */
export function measuresTable(about: About, named: readonly Named[], note = BRACKETS): Table {
  const measures = measuresOf(about, named);
  const head = {
    title: about.players ? 'Estimated for players' : about.deterministic ? 'Measured' : 'Measured on fresh trials',
    ...noteOn(
      measures.map(({ cells }) => cells),
      note,
    ),
  };
  if (named.length <= 3 || named.length < measures.length) {
    const ifWanted = (text: string): string[] => (about.goals.length > 0 ? [text] : []);
    const rows = measures.map(({ name, wanted, cells }) => [name, ...ifWanted(wanted), ...cells]);
    return { type: 'table', ...head, columns: ['Metric', ...ifWanted('Wanted'), ...named.map(([name]) => name)], rows };
  }
  return {
    type: 'table',
    ...head,
    columns: ['Genome', ...measures.map(({ name, wanted }) => (wanted ? `${name}, wanted ${wanted}` : name))],
    rows: named.map(([name], i) => [{ text: name, value: i }, ...measures.map(({ cells }) => cells[i])]),
    sortable: true,
  };
}
