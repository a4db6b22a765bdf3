// Draws a view, and draws the next one of the same output over it.
import type { Block, Perform, Sentence, View } from '../src/views/view.ts';
import { chartList, chartWidget } from './chart.ts';
import { chooserWidget } from './chooser.ts';
import { element, widgetList, type Widget } from './dom.ts';
import { whatIfWidget } from './explain/sliders.ts';
import { tableWidget } from './table.ts';
import { button } from './toolkit.ts';
import { traitsWidget } from './traits.ts';
import style from './view.css';

type Makers = { [K in Block['type']]: (perform: Perform) => Widget<Extract<Block, { type: K }>> };

document.head.append(element('style', {}, style));

const MAKERS: Makers = {
  sentence() {
    const root = element('p');
    function update({ text, tone, isAnswer }: Sentence): void {
      root.className = isAnswer ? `${tone} answer` : tone;
      root.replaceChildren(...text.split(/`(\w+)`/).map((part, i) => (i % 2 === 1 ? element('code', {}, part) : part)));
    }
    return { root, update };
  },
  notes(perform) {
    let text = '';
    const [name, list] = [element('span'), element('ul')];
    const copy = button('Copy', () => perform({ type: 'copy', text }), 'icon', 'Copy the patch notes as Markdown');
    const caption = element('div', { class: 'caption' }, name, element('span', { class: 'tools' }, copy));
    return {
      root: element('section', { class: 'notes' }, caption, list),
      update({ title, lines, markdown }) {
        [name.textContent, text] = [title, markdown];
        list.replaceChildren(...lines.map((line) => element('li', {}, line)));
      },
    };
  },
  text() {
    const root = element('pre');
    return { root, update: ({ text }) => (root.textContent = text) };
  },
  button(perform) {
    const root = element('p');
    let drawn = '';
    return {
      root,
      update({ label, hint, action }) {
        // Drawing the same again would lose the focus.
        if (drawn === (drawn = JSON.stringify(action))) return;
        root.className = action.type;
        root.replaceChildren(button(label, () => perform(action), 'secondary', `${label}: ${hint}`));
      },
    };
  },
  charts(perform) {
    const list = chartList(perform, 'charts');
    return { ...list, update: ({ charts }) => list.update(charts) };
  },
  spec(perform) {
    const chart = chartWidget(perform);
    return { ...chart, update: ({ spec }) => chart.update({ title: '', spec }) };
  },
  details(perform) {
    const [summary, list] = [element('summary'), blockList(perform)];
    const root = element('details', { class: 'details' }, summary, list.root);
    // Once the reader has opened or folded it, it stays so.
    let isTouched = false;
    summary.addEventListener('click', () => (isTouched = true));
    return {
      root,
      update({ title, blocks, isOpen = false }) {
        summary.textContent = title;
        if (!isTouched) root.open = isOpen;
        list.update(blocks);
      },
      dispose: list.dispose,
    };
  },
  chooser: (perform) => chooserWidget(perform, blockList(perform)),
  table: tableWidget,
  traits: traitsWidget,
  whatIf: whatIfWidget,
};

/** A block is known by its type and how many of that type came before it. */
const keysOf = (blocks: Block[]): string[] =>
  blocks.map(({ type }, i) => `${type} ${blocks.slice(0, i).filter((other) => other.type === type).length}`);

const blockList = (perform: Perform): Required<Widget<Block[]>> =>
  widgetList<Block>(element('div'), keysOf, ({ type }) => MAKERS[type](perform) as Widget<Block>);

export function viewWidget(perform: Perform): Required<Widget<View>> {
  const blocks = blockList(perform);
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
