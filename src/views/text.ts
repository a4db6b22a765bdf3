// A view as plain text, for a terminal and for any place that cannot draw it.
import { count } from '../input/messages.ts';
import { BRACKETS } from './candidates.ts';
import { groupOf, textOf, type Block, type Table, type Tone, type View } from './view.ts';

const MOST_ROWS = 70;
/** Past so many characters in a line, a table's widest columns are wrapped, as far as `NARROWEST`. */
const [WIDEST, NARROWEST] = [116, 30];
const LONGEST_CELL = 300;

const PREFIXES: Partial<Record<Tone, string>> = { warning: 'Warning: ', advice: 'Advice: ' };

/** A name in a sheet or a record must not steer the terminal. */
export const harmless = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

/** Breaks at a space, or where there is none, within the word. */
const wrapped = (text: string, width: number): string[] =>
  text.length <= width ? [text] : (text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gu')) ?? ['']);

export function tableLines(
  { title, columns, rows }: Pick<Table, 'title' | 'columns' | 'rows'>,
  most = MOST_ROWS,
): string[] {
  const fit = (text: string): string =>
    (text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1)}…` : text).replace(/\s/g, ' ');
  const grid = [columns, ...rows.slice(0, most)].map((row) => row.map((cell) => fit(textOf(cell))));
  const own = columns.map((_, c) => grid.reduce((widest, row) => Math.max(widest, row[c].length), 0));
  let limit = WIDEST;
  while (limit > NARROWEST && own.reduce((all, width) => all + Math.min(width, limit) + 2, -2) > WIDEST) limit--;
  const widths = own.map((width) => Math.min(width, limit));
  const [head, ...body] = grid.map((row) => {
    const cells = row.map((text, c) => wrapped(text, widths[c]));
    return Array.from({ length: Math.max(1, ...cells.map(({ length }) => length)) }, (_, line) =>
      cells
        .map((parts, c) => (parts[line] ?? '').padEnd(widths[c]))
        .join('  ')
        .trimEnd(),
    );
  });
  const lines = [...head, widths.map((width) => '-'.repeat(width)).join('  '), ...body.flat()];
  return [
    ...(title ? [title] : []),
    ...lines,
    ...(rows.length > most ? [`… and ${count(rows.length - most)} more rows`] : []),
  ];
}

function linesOf(block: Block, most: number): string[] {
  const within = (blocks: Block[]): string[] => blocks.flatMap((one) => linesOf(one, most));
  if (block.type === 'sentence') return [(PREFIXES[block.tone] ?? '') + block.text];
  if (block.type === 'table') return ['', ...tableLines(block, most), block.note ?? '', ''];
  if (block.type === 'notes') return ['', block.title, ...block.lines.map((line) => `- ${line}`), ''];
  if (block.type === 'details') return within(block.blocks);
  if (block.type === 'chooser') {
    const others = block.groups.length - 1;
    const rest = others > 0 ? [`(The editor and the report offer ${count(others)} more to choose from.)`] : [];
    return [...within(groupOf(block)?.blocks ?? []), ...rest];
  }
  if (block.type === 'spec') return ['(A chart, which the editor and the report draw.)'];
  return block.type === 'text' ? [block.text] : [];
}

export function viewText({ head, blocks }: View, mostRows = MOST_ROWS): string {
  const body = blocks
    .flatMap((block) => linesOf(block, mostRows))
    .filter((line, i, all) => !line.startsWith(BRACKETS) || all.indexOf(line) === i)
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n|\n$/g, '');
  return harmless(head ? `${head.name}: ${head.status}\n${body.replace(/^(?=.)/gm, '  ')}` : body);
}
