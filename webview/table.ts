// Draws a table, with sorting and its buttons to copy or explain a winner, or run a sweep's point.
import { sourceOf } from '../src/views/json-as-code.ts';
import { textOf, type Perform, type Table, type TableCell } from '../src/views/view.ts';
import { element, type Widget } from './dom.ts';
import { sparkline } from './sparkline.ts';
import { button } from './toolkit.ts';

const MOST_UNSCROLLED = 30;
/** A table with more columns scrolls sideways. */
const MOST_STACKED = 40;
/** The width of a sheet of paper, in pixels. */
const PAPER = 680;

/** Numbers first, by value; then text. */
function compare(a: TableCell, b: TableCell): number {
  if (typeof a !== 'string' && typeof b !== 'string') return a.value - b.value;
  if (typeof a !== typeof b) return typeof a === 'string' ? 1 : -1;
  return textOf(a).localeCompare(textOf(b), 'en', { numeric: true });
}

/** A figure's line may break only before its brackets. The curves of a `row` share one scale. */
function cellOf(cell: TableCell, column: string, row: readonly TableCell[]): HTMLElement {
  if (typeof cell === 'string') return element('td', { 'data-column': column }, cell);
  if (cell.heights) {
    const all = row.flatMap((one) => (typeof one === 'string' ? [] : (one.heights ?? [])));
    return element('td', { 'data-column': column, title: cell.text }, sparkline(cell.heights, all, cell.text));
  }
  const [value, ...rest] = cell.text.split(/ (?=\()/);
  const parts = [
    element('span', { class: cell.tone ?? '' }, value),
    ...rest.flatMap((part) => part.split(/(?<=,) /)).flatMap((part) => [' ', element('span', {}, part)]),
  ];
  return element('td', { class: 'figure', 'data-column': column }, ...parts);
}

function genomeTools({ winner, called, explain }: Table, perform: Perform): HTMLElement {
  const what = called ?? 'winner';
  const constant = called?.replace(/ genome$|\W/g, '').replace(/^(?![a-z])/i, 'genome') ?? 'winner';
  const json = JSON.stringify(winner, null, 2);
  const copy = (language: string, text: string): HTMLElement =>
    button(`Copy ${language}`, () => perform({ type: 'copy', text }), 'icon', `Copy the ${what} as ${language}`);
  const save = (): ReturnType<Perform> => perform({ type: 'save', name: `${what}.json`, text: `${json}\n` });
  const explainIt = (): ReturnType<Perform> =>
    perform({ type: 'explain', genome: winner, options: explain!, isBest: !called });
  return element(
    'span',
    { class: 'tools' },
    copy('JSON', json),
    copy('TypeScript', `const ${constant} = ${sourceOf(winner)} as const;`),
    button('Save', save, 'icon', `Save the ${what} as JSON`),
    explain && button('Explain', explainIt, 'icon', `Make an explain cell of the ${what}`),
  );
}

export function tableWidget(perform: Perform): Widget<Table> {
  const root = element('section');
  let [drawn, width] = ['', 0];

  /** Where its columns do not fit, each row becomes a block of named values. */
  function fit(room = root.clientWidth): void {
    const table = root.querySelector('table');
    if (!table || room === 0) return;
    table.className = '';
    table.style.width = '0';
    if (table.offsetWidth > room && table.rows[0].cells.length <= MOST_STACKED) table.className = 'stacked';
    table.style.width = '';
  }
  const resizing = new ResizeObserver(
    () => void (width !== (width = root.clientWidth) && requestAnimationFrame(() => fit())),
  );
  resizing.observe(root);
  const listening = new AbortController();
  addEventListener('beforeprint', () => fit(PAPER), listening);
  addEventListener('afterprint', () => fit(), listening);

  function update(data: Table): void {
    // Drawing the same again would lose its order, and the focus.
    if (drawn === (drawn = JSON.stringify(data))) return;
    const { title, note, columns, rows, sortable, calls, winner } = data;
    const lines = rows.map((cells, i) => {
      const again =
        calls &&
        button(
          'evolve',
          () => perform({ type: 'evolve', options: calls[i] }),
          'icon',
          'Make an evolve cell of this point',
        );
      const tds = cells.map((cell, c) => cellOf(cell, columns[c], cells));
      return { cells, line: element('tr', {}, ...tds, again && element('td', {}, again)) };
    });
    const body = element('tbody', {}, ...lines.map(({ line }) => line));
    const headings = columns.map((name, c) => {
      const control = sortable ? element('button', { type: 'button' }, name) : name;
      const heading = element('th', { scope: 'col' }, control);
      if (typeof control === 'string') return heading;
      control.addEventListener('click', () => {
        const sign = heading.ariaSort === 'ascending' ? -1 : 1;
        for (const other of headings) other.ariaSort = null;
        heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
        body.append(...lines.toSorted((a, b) => sign * compare(a.cells[c], b.cells[c])).map(({ line }) => line));
      });
      return heading;
    });
    const tools = winner !== undefined && genomeTools(data, perform);
    const table = element(
      'table',
      {},
      element('thead', {}, element('tr', {}, ...headings, calls && element('td'))),
      body,
    );
    root.replaceChildren(
      element('div', { class: 'caption' }, element('span', {}, title), tools),
      element(
        'div',
        {
          class: rows.length > MOST_UNSCROLLED ? 'scroll long' : 'scroll',
          tabindex: '0',
          role: 'group',
          'aria-label': title || 'Table',
        },
        table,
      ),
      ...(note ? [element('p', { class: 'note' }, note)] : []),
    );
    fit();
  }
  return { root, update, dispose: () => (resizing.disconnect(), listening.abort()) };
}
