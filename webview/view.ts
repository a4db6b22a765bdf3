// Draws a view, and draws the next one of the same output over it.
import type { Block, OutputAction, Sentence, View } from '../src/views/view.ts';
import { chartWidget, type Drawing } from './chart.ts';
import { element, widgetList, type Widget } from './dom.ts';
import { tableWidget } from './table.ts';
import { traitsWidget } from './traits.ts';
import style from './view.css';

type Perform = (action: OutputAction) => void;
type Makers = { [K in Block['type']]: (perform: Perform) => Widget<Extract<Block, { type: K }>> };

document.head.append(element('style', {}, style));

const MAKERS: Makers = {
  sentence() {
    const root = element('p');
    return { root, update: ({ text, tone }: Sentence) => Object.assign(root, { textContent: text, className: tone }) };
  },
  text() {
    const root = element('pre');
    return { root, update: ({ text }) => (root.textContent = text) };
  },
  charts(perform) {
    const list = widgetList<Drawing>(
      element('div', { class: 'charts' }),
      (charts) => charts.map((_, i) => String(i)),
      () => chartWidget(perform),
    );
    return { ...list, update: ({ charts }) => list.update(charts) };
  },
  spec(perform) {
    const chart = chartWidget(perform);
    return { ...chart, update: ({ spec }) => chart.update({ title: '', spec }) };
  },
  table: tableWidget,
  traits: traitsWidget,
};

/** A block is known by its type and how many of that type came before it. */
const keysOf = (blocks: Block[]): string[] =>
  blocks.map(({ type }, i) => `${type} ${blocks.slice(0, i).filter((other) => other.type === type).length}`);

export function viewWidget(perform: Perform): Required<Widget<View>> {
  const blocks = widgetList<Block>(element('div'), keysOf, ({ type }) => MAKERS[type](perform) as Widget<Block>);
  const [name, status] = [element('strong'), element('span')];
  const bar = element('progress', { 'aria-label': 'Progress' });
  const summary = element('summary', {}, name, status, bar);
  const details = element('details', { open: '' }, summary, blocks.root);
  let wasFolded = false;
  return {
    root: element('div', { class: 'ga-run' }, details),
    update({ head, blocks: all }) {
      summary.hidden = !head;
      name.textContent = head?.name ?? '';
      Object.assign(status, { textContent: head?.status ?? '', className: head?.tone ?? '' });
      Object.assign(bar, { hidden: !head?.progress, value: head?.progress?.share ?? 0 });
      if (wasFolded !== (wasFolded = head?.folded ?? false)) details.open = !wasFolded;
      blocks.update(all);
    },
    dispose: blocks.dispose,
  };
}
