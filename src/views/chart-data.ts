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

type Spec = Record<string, unknown>;

const titleOf = ({ title }: Spec): string =>
  [isPlainObject(title) ? title.text : title]
    .flat()
    .filter((line) => typeof line === 'string')
    .join(' ');

/** A spec, and every layer, panel and facet within it, each with the title of the panel that it is in. */
function viewsIn(spec: unknown, panel?: string): { view: Spec; panel: string }[] {
  if (!isPlainObject(spec)) return [];
  const own = panel === undefined ? '' : titleOf(spec) || panel;
  const parts = [spec.layer, spec.concat, spec.hconcat, spec.vconcat, spec.spec].flat();
  return [{ view: spec, panel: own }, ...parts.flatMap((part) => viewsIn(part, own))];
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

interface Use {
  channel: string;
  field: string;
  title?: string;
  /** Its values are colours or pixels as they stand. */
  isDrawing: boolean;
  /** It is summed up or binned, so the title is not that of its values. */
  isDerived: boolean;
}

/** Each use of a field by an encoding, or by an expression in a mark. */
function usesIn({ encoding, mark }: Spec): Use[] {
  const channels = isPlainObject(encoding) ? encoding : {};
  const titleIn = (definition: unknown): string | undefined =>
    isPlainObject(definition)
      ? [definition, definition.axis, definition.legend].filter(isPlainObject).map(titleOf).find(Boolean)
      : undefined;
  const encoded = Object.entries(channels).flatMap(([channel, definitions]) =>
    [definitions].flat().flatMap((one): Use[] => {
      if (!isPlainObject(one) || typeof one.field !== 'string') return [];
      // The far end of a bar or a band shares the axis of its near end.
      const title = titleIn(one) ?? titleIn(channels[channel.replace(/2$/, '')]);
      return [
        {
          channel,
          field: one.field,
          title,
          isDrawing: one.scale === null,
          isDerived: Boolean(one.aggregate || one.bin),
        },
      ];
    }),
  );
  const looks = Object.entries(isPlainObject(mark) ? mark : {}).filter(([key]) =>
    /^(d?[xy](Offset)?|color|fill|stroke)$/.test(key),
  );
  const placed = [...JSON.stringify(looks).matchAll(/\bdatum\.(\w+)/g)];
  return [...encoded, ...placed.map(([, field]) => ({ channel: '', field, isDrawing: true, isDerived: false }))];
}

/** What a file of a user's own chart is called: its title, or else what it draws against what. */
export function specName(spec: object): string {
  const views = viewsIn(spec).map(({ view }) => view);
  const uses = views.flatMap(usesIn);
  const nameOn = (wanted: string): string | undefined => {
    const own = uses.filter(({ channel }) => channel === wanted);
    return own.find(({ title }) => title)?.title ?? own[0]?.field;
  };
  const drawn = ['y', 'x', 'theta', 'color'].flatMap((channel) => nameOn(channel) ?? []).slice(0, 2);
  return titleOf(views[0]) || drawn.join(' by ') || 'chart';
}

/**
 * A user's own spec: the data that it holds, less the fields that only place or colour a mark. A field goes by its
 * title, with its name where that is not enough.
 */
export function specData(spec: object): Grid {
  const views = viewsIn(spec);
  const { datasets } = views[0].view;
  const named = new Map(isPlainObject(datasets) ? Object.entries(datasets) : []);
  const sources = views.flatMap(({ view: { data }, panel }) =>
    isPlainObject(data) ? { panel, values: valuesOf(data.values ?? named.get(String(data.name)), data.format) } : [],
  );
  const distinct = [...new Map(sources.map((source) => [JSON.stringify(source.values), source])).values()];
  const uses = views.flatMap(({ view }) => usesIn(view));
  const drawing = new Set(
    uses.filter(({ field }) => uses.every((use) => use.field !== field || use.isDrawing)).map(({ field }) => field),
  );
  const rows = distinct
    .flatMap(({ panel, values }) =>
      values.map((row) => ({ panel, cells: new Map(fieldsOf(row).filter(([field]) => !drawing.has(field))) })),
    )
    .filter(({ cells }) => cells.size > 0);
  const fields = [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  // The title of a field that a transform makes anew is not that of the values here.
  const remade = views
    .flatMap(({ view }) => [view.transform ?? []].flat())
    .flatMap((step) => (isPlainObject(step) ? step.as : []));
  const titles = fields.map(
    (field) =>
      uses.findLast((use) => use.field === field && use.title && !use.isDerived && !remade.includes(field))?.title ??
      field,
  );
  const names = titles.map((title, c) =>
    title === fields[c] || titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title} (${fields[c]})`,
  );
  const hasPanels = new Set(rows.map(({ panel }) => panel)).size > 1;
  const ifPanels = (text: string): string[] => (hasPanels ? [text] : []);
  return [
    [...ifPanels('Panel'), ...names],
    ...rows.map(({ panel, cells }) => [...ifPanels(panel), ...fields.map((field) => cells.get(field) ?? null)]),
  ];
}
