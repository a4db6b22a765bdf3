// What a chart shows, as a CSV file.
import Papa from 'papaparse';
import { isPlainObject } from '../input/messages.ts';
import type { Chart, Row } from './view.ts';

type Grid = unknown[][];

export const csvOf = (grid: Grid): string => `${Papa.unparse(grid, { escapeFormulae: true, newline: '\n' })}\n`;

/** One of our charts: its headings, and then its lines. Columns that nothing fills are left out. */
export function chartData({ rows, columns }: Pick<Chart, 'rows' | 'columns'>): Grid {
  const keys = columns.filter(([, , part]) => part === undefined).map(([, field]) => field);
  const parts = new Set(columns.map(([, , part]) => part));
  const lines = new Map<string, Row[]>();
  const shared: Row[] = [];
  for (const row of rows.filter(({ part }) => parts.has(String(part)))) {
    const key = JSON.stringify(keys.map((field) => row[field]));
    if (keys.every((field) => row[field] === undefined)) shared.push(row);
    else lines.set(key, [...(lines.get(key) ?? []), row]);
  }
  const grid = [...lines.values()].map((own) =>
    columns.map(
      ([, field, part]) => [...own, ...shared].find((row) => (part ?? row.part) === row.part)?.[field] ?? null,
    ),
  );
  const filled = [...columns.keys()].filter((c) => grid.length === 0 || grid.some((line) => line[c] !== null));
  return [columns.map(([name]) => name), ...grid].map((line) => filled.map((c) => line[c]));
}

/** A spec, and every layer, panel and facet within it. */
function viewsIn(spec: unknown): Record<string, unknown>[] {
  if (!isPlainObject(spec)) return [];
  return [spec, ...[spec.layer, spec.concat, spec.hconcat, spec.vconcat, spec.spec].flat().flatMap(viewsIn)];
}

function valuesOf(data: unknown, format: unknown): unknown[] {
  const { type, property } = isPlainObject(format) ? format : ({} as Record<string, unknown>);
  if (typeof data === 'string')
    return type === 'json'
      ? valuesOf(JSON.parse(data), format)
      : Papa.parse(data, { header: true, skipEmptyLines: true, dynamicTyping: true }).data;
  const steps = typeof property === 'string' ? property.split('.') : [];
  return [steps.reduce((part, key) => (isPlainObject(part) ? part[key] : undefined), data) ?? []].flat();
}

/** An object's fields by their paths, as Vega-Lite names them. */
const fieldsOf = (value: unknown, path = ''): [string, unknown][] =>
  isPlainObject(value)
    ? Object.entries(value).flatMap(([key, part]) => fieldsOf(part, path ? `${path}.${key}` : key))
    : [[path || 'data', Array.isArray(value) ? JSON.stringify(value) : value]];

/** Each field with a title that the spec gives it, where it is drawn as it is. */
function titlesIn(views: readonly Record<string, unknown>[]): [unknown, string][] {
  const channels = views.flatMap(({ encoding }) => (isPlainObject(encoding) ? Object.values(encoding).flat() : []));
  return channels
    .filter(isPlainObject)
    .flatMap(({ field, title, axis, legend, aggregate, bin }): [unknown, string][] => {
      const name = [title, ...[axis, legend].filter(isPlainObject).map((guide) => guide.title)].find(Boolean);
      return typeof name === 'string' && !aggregate && !bin ? [[field, name]] : [];
    });
}

/** A user's own spec: all the data that it holds. A field goes by its title, with its name where that is not enough. */
export function specData(spec: object): Grid {
  const views = viewsIn(spec);
  const { datasets } = views[0];
  const named = new Map(isPlainObject(datasets) ? Object.entries(datasets) : []);
  const sources = views.flatMap(({ data }) =>
    isPlainObject(data) ? [valuesOf(data.values ?? named.get(String(data.name)), data.format)] : [],
  );
  const distinct = new Map(sources.map((values) => [JSON.stringify(values), values]));
  const rows = [...distinct.values()].flat().map((row) => new Map(fieldsOf(row)));
  const fields = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const titled = titlesIn(views);
  const titles = fields.map((field) => titled.findLast(([one]) => one === field)?.[1] ?? field);
  const names = titles.map((title, c) =>
    title === fields[c] || titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title} (${fields[c]})`,
  );
  return [names, ...rows.map((row) => fields.map((field) => row.get(field) ?? null))];
}
