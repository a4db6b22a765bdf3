// Genomes side by side: their traits, and what was measured of them.
import { goalTitle, type About } from '../calls/report.ts';
import type { AnyCandidate } from '../estimates/candidate.ts';
import { count } from '../input/messages.ts';
import { plain, withInterval } from './figures.ts';
import { bandText, resultCell, resultOf } from './goals.ts';
import type { Table, TableCell } from './view.ts';

export type Named = [name: string, candidate: AnyCandidate];

const CHANGED = '●';

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** A value on one line. */
export function brief(value: unknown, isInner = false): string {
  if (!isNested(value)) return typeof value === 'number' ? plain(value, 6) : String(value);
  const parts = Array.isArray(value)
    ? value.map((item) => brief(item, true))
    : Object.entries(value).map(([key, field]) => `${key} ${brief(field, true)}`);
  return isInner ? `(${parts.join(', ')})` : parts.join(', ');
}

/** Objects are opened out; each item of a list of objects takes one line. */
function linesOf(value: unknown, path: string): [string, { text: string; exact: string }][] {
  const line = (part: unknown): { text: string; exact: string } => ({ text: brief(part), exact: JSON.stringify(part) });
  if (Array.isArray(value) && value.some(isNested)) return value.map((item, i) => [`${path}[${i}]`, line(item)]);
  if (!isNested(value) || Array.isArray(value)) return [[path || 'genome', line(value)]];
  return Object.entries(value).flatMap(([key, field]) => linesOf(field, path ? `${path}.${key}` : key));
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
    Boolean(baseline) && columns[0].get(path)?.exact !== columns.at(-1)!.get(path)?.exact;
  const changed = [...paths].filter(isChanged);
  return {
    type: 'table',
    title: baseline
      ? `Traits, with ${CHANGED} for the ${count(changed.length)} of ${count(paths.size)} that changed`
      : 'Traits',
    columns: ['Trait', ...named.map(([name]) => name)],
    rows: [...new Set([...changed, ...paths])].map((path) => [
      isChanged(path) ? `${CHANGED} ${path}` : path,
      ...columns.map((column) => column.get(path)?.text ?? ''),
    ]),
    winner: named[0][1].genome,
  };
}

/** A line for each goal, and then for each metric that no goal is about. */
function measuresOf(about: About, named: readonly Named[]): { name: string; wanted: string; cells: TableCell[] }[] {
  const goals = about.goals.map((goal) => ({
    name: goalTitle(goal),
    wanted: goal.band ? bandText(about, goal) : goal.kind === 'maximize' ? 'high' : 'low',
    cells: named.map(([, candidate]) => {
      const result = resultOf(about, candidate, goal);
      return result ? resultCell(about, goal, result) : '';
    }),
  }));
  const metrics = [...new Set(named.flatMap(([, candidate]) => Object.keys(candidate.metrics)))]
    // A roster's mean over all pairs depends only on the order of its sheet.
    .filter((metric) => !about.units && !goals.some(({ name }) => name === metric))
    .map((name) => ({
      name,
      wanted: '',
      cells: named.map(([, candidate]) => {
        const estimate = Object.hasOwn(candidate.metrics, name) && candidate.metrics[name];
        return estimate ? { text: withInterval(estimate, about.shares.includes(name)), value: estimate.mean } : '';
      }),
    }));
  return [...goals, ...metrics].filter(({ cells }) => cells.some((cell) => cell !== ''));
}

export const BRACKETS = 'In brackets is where the true value very likely lies: 95% sure, for each figure on its own.';

/** A table's note on its brackets, if it has any. */
export const noteOn = (rows: readonly TableCell[][], note = BRACKETS): Pick<Table, 'note'> =>
  rows.flat().some((cell) => typeof cell !== 'string' && cell.text.includes('(')) ? { note } : {};

/** A column for each of a few candidates, or a row for each of many. `note` says what its intervals are. */
export function measuresTable(about: About, named: readonly Named[], note = BRACKETS): Table {
  const measures = measuresOf(about, named);
  const head = {
    title: about.deterministic ? 'Measured' : 'Measured on fresh trials',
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
