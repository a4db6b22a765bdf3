// What `show` was given, as a view.
import { count } from '../input/messages.ts';
import { brief } from './candidates.ts';
import { sentence, type Block, type TableCell, type View } from './view.ts';

const MOST_ROWS = 2000;
const MOST_COLUMNS = 200;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function isSpec(value: Record<string, unknown>): boolean {
  const has = (...keys: string[]): boolean => keys.some((key) => key in value);
  const isComposed = ['layer', 'concat', 'hconcat', 'vconcat'].some((key) => Array.isArray(value[key]));
  return isComposed || (has('mark', 'spec') && has('data', 'encoding', 'facet', 'repeat'));
}

const cellOf = (value: unknown): TableCell =>
  typeof value === 'number' ? { text: brief(value), value } : brief(value ?? '');

function tableOf(items: readonly unknown[]): Block[] {
  const rows = items
    .slice(0, MOST_ROWS)
    .map((item) => new Map(typeof item === 'object' && item !== null ? Object.entries(item) : [['value', item]]));
  const all = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const columns = all.slice(0, MOST_COLUMNS);
  const isCut = items.length > rows.length || all.length > columns.length;
  const shown = `${count(rows.length)} of ${count(items.length)} rows and ${columns.length} of ${count(all.length)} columns`;
  return [
    {
      type: 'table',
      title: '',
      columns,
      rows: rows.map((row) => columns.map((name) => cellOf(row.get(name)))),
      sortable: true,
    },
    ...(isCut ? [sentence(`This shows ${shown}. Use save for all of it.`, 'note')] : []),
  ];
}

export function shownView(value: unknown): View {
  if (Array.isArray(value) && value.length > 0) return { blocks: tableOf(value) };
  if (isRecord(value) && isSpec(value)) return { blocks: [{ type: 'spec', spec: value }] };
  return { blocks: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value, null, 2) }] };
}
