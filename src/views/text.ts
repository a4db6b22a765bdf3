// A view as plain text, for a terminal and for any place that cannot draw it.
import { count } from '../input/messages.ts';
import { groupOf, textOf, type Block, type Table, type Tone, type View } from './view.ts';

const MOST_ROWS = 70;
const WIDEST = 100;

const PREFIXES: Partial<Record<Tone, string>> = { warning: 'Warning: ', advice: 'Advice: ' };

/** A name in a sheet or a record must not steer the terminal. */
export const harmless = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export function tableLines(
  { title, columns, rows }: Pick<Table, 'title' | 'columns' | 'rows'>,
  most = MOST_ROWS,
): string[] {
  const fit = (text: string): string =>
    (text.length > WIDEST ? `${text.slice(0, WIDEST - 1)}…` : text).replace(/\s/g, ' ');
  const grid = [columns, ...rows.slice(0, most)].map((row) => row.map((cell) => fit(textOf(cell))));
  const widths = columns.map((_, c) => grid.reduce((widest, row) => Math.max(widest, row[c].length), 0));
  const lines = grid.map((row) =>
    row
      .map((text, c) => text.padEnd(widths[c]))
      .join('  ')
      .trimEnd(),
  );
  lines.splice(1, 0, widths.map((width) => '-'.repeat(width)).join('  '));
  return [
    ...(title ? [title] : []),
    ...lines,
    ...(rows.length > most ? [`… and ${count(rows.length - most)} more rows`] : []),
  ];
}

function linesOf(block: Block): string[] {
  if (block.type === 'sentence') return [(PREFIXES[block.tone] ?? '') + block.text];
  if (block.type === 'table') return ['', ...tableLines(block), block.note ?? '', ''];
  if (block.type === 'details') return block.blocks.flatMap(linesOf);
  if (block.type === 'chooser') {
    const others = block.groups.length - 1;
    const rest = others > 0 ? [`(The editor and the report offer ${count(others)} more to choose from.)`] : [];
    return [...(groupOf(block)?.blocks.flatMap(linesOf) ?? []), ...rest];
  }
  if (block.type === 'spec') return ['(A chart, which the editor and the report draw.)'];
  return block.type === 'text' ? [block.text] : [];
}

export function viewText({ head, blocks }: View): string {
  const body = blocks
    .flatMap(linesOf)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n|\n$/g, '');
  return harmless(head ? `${head.name}: ${head.status}\n${body.replace(/^(?=.)/gm, '  ')}` : body);
}
