// Draws a table, with sorting and its buttons to copy a winner or run a sweep's point.
import { sourceOf } from '../src/views/json-as-code.ts';
import { textOf, type OutputAction, type Table, type TableCell } from '../src/views/view.ts';
import { element, type Widget } from './dom.ts';
import { button } from './toolkit.ts';

const MOST_UNSCROLLED = 30;

/** Numbers first, by value; then text. */
function compare(a: TableCell, b: TableCell): number {
  if (typeof a !== 'string' && typeof b !== 'string') return a.value - b.value;
  if (typeof a !== typeof b) return typeof a === 'string' ? 1 : -1;
  return textOf(a).localeCompare(textOf(b), 'en', { numeric: true });
}

export function tableWidget(perform: (action: OutputAction) => void): Widget<Table> {
  const root = element('section');

  function update({ title, columns, rows, sortable, calls, winner }: Table): void {
    const lines = rows.map((cells, i) => {
      const again =
        calls &&
        button(
          'evolve',
          () => perform({ type: 'evolve', options: calls[i] }),
          'icon',
          'Make an evolve cell of this point',
        );
      const data = cells.map((cell) =>
        element('td', typeof cell === 'string' ? {} : { class: 'figure' }, textOf(cell)),
      );
      return { cells, line: element('tr', {}, ...data, again && element('td', {}, again)) };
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
    const copy = (language: string, text: string): HTMLElement =>
      button(`Copy ${language}`, () => perform({ type: 'copy', text }), 'icon', `Copy the winner as ${language}`);
    const tools =
      winner !== undefined &&
      element(
        'span',
        { class: 'tools' },
        copy('JSON', JSON.stringify(winner, null, 2)),
        copy('TypeScript', `const winner = ${sourceOf(winner)} as const;`),
      );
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
    );
  }
  return { root, update };
}
