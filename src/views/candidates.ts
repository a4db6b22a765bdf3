// Genomes side by side: their traits, and what was measured of them.
import type { AnyCandidate } from '../calls/candidate.ts';
import type { About } from '../calls/report.ts';
import { plain, withInterval } from './figures.ts';
import { bandText, goalName, resultOf, resultText } from './goals.ts';
import type { Table, TableCell } from './view.ts';

export type Named = [name: string, candidate: AnyCandidate];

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
function linesOf(value: unknown, path: string): [string, string][] {
  if (Array.isArray(value) && value.some(isNested)) return value.map((item, i) => [`${path}[${i}]`, brief(item)]);
  if (!isNested(value) || Array.isArray(value)) return [[path || 'genome', brief(value)]];
  return Object.entries(value).flatMap(([key, field]) => linesOf(field, path ? `${path}.${key}` : key));
}

export function traitsTable(named: readonly Named[]): Table {
  const columns = named.map(([, { genome }]) => new Map(linesOf(genome, '')));
  const paths = new Set(columns.flatMap((column) => [...column.keys()]));
  return {
    type: 'table',
    title: 'Traits',
    columns: ['Trait', ...named.map(([name]) => name)],
    rows: [...paths].map((path) => [path, ...columns.map((column) => column.get(path) ?? '')]),
    winner: named[0][1].genome,
  };
}

/** A line for each goal, and then for each metric that no goal is about. */
function measuresOf(about: About, named: readonly Named[]): { name: string; wanted: string; cells: TableCell[] }[] {
  const goals = about.goals.map((goal) => ({
    name: goalName(goal),
    wanted: goal.band ? bandText(about, goal) : goal.kind === 'maximize' ? 'high' : 'low',
    cells: named.map(([, candidate]) => {
      const result = resultOf(about, candidate, goal);
      if (!result) return '';
      return { text: resultText(about, goal, result) + (goal.band ? ` ${result.verdict}` : ''), value: result.value };
    }),
  }));
  const metrics = [...new Set(named.flatMap(([, candidate]) => Object.keys(candidate.metrics)))]
    .filter((metric) => !goals.some(({ name }) => name === metric))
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

/** A column for each of a few candidates, or a row for each of many. */
export function measuresTable(about: About, named: readonly Named[], intervals = '95% intervals'): Table {
  const measures = measuresOf(about, named);
  const title = about.deterministic ? 'Measured' : `Measured on fresh trials, with ${intervals}, each on its own`;
  if (named.length <= 3 || named.length < measures.length) {
    const rows = measures.map(({ name, wanted, cells }) => [name, wanted, ...cells]);
    return { type: 'table', title, columns: ['Metric', 'Wanted', ...named.map(([name]) => name)], rows };
  }
  return {
    type: 'table',
    title,
    columns: ['Genome', ...measures.map(({ name, wanted }) => (wanted ? `${name}, wanted ${wanted}` : name))],
    rows: named.map(([name], i) => [{ text: name, value: i }, ...measures.map(({ cells }) => cells[i])]),
    sortable: true,
  };
}
