// Charts and a list that choose which group of blocks is shown beneath them.
import { groupOf, type Block, type Chart, type Chooser, type Perform } from '../src/views/view.ts';
import { chartList } from './chart.ts';
import { element, type Widget } from './dom.ts';
import { button } from './toolkit.ts';

const marking = (chart: Chart, key: string | undefined): Chart => ({
  ...chart,
  rows: [
    ...chart.rows,
    ...chart.rows.filter(({ pick }) => pick && pick === key).map((row) => ({ ...row, part: 'chosen' })),
  ],
});

export function chooserWidget(perform: Perform, blocks: Required<Widget<Block[]>>): Widget<Chooser> {
  let chooser: Chooser;
  let chosen: string | undefined;
  let listed = '';
  const charts = chartList(perform, 'charts', choose);
  const [title, list] = [element('span'), element('select')];
  const step = (by: number) => () => choose(chooser.groups[list.selectedIndex + by].key);
  const [back, on] = [
    button('‹', step(-1), 'icon', 'Choose the one before'),
    button('›', step(1), 'icon', 'Choose the next'),
  ];
  const caption = element('div', { class: 'caption' }, title, element('span', { class: 'controls' }, back, list, on));

  function choose(key: string): void {
    chosen = key;
    draw();
  }
  function draw(): void {
    const { groups } = chooser;
    const group = groupOf(chooser, chosen);
    // New options would close a list that is open.
    if (listed !== (listed = JSON.stringify(groups.map(({ key, name }) => [key, name]))))
      list.replaceChildren(...groups.map(({ key, name }) => element('option', { value: key }, name)));
    if (group && list.value !== group.key) list.value = group.key;
    title.textContent = list.ariaLabel = chooser.title;
    caption.hidden = !group;
    [back.disabled, on.disabled] = [group === groups[0], group === groups.at(-1)];
    charts.update(chooser.charts.map((chart) => marking(chart, group?.key)));
    blocks.update(group?.blocks ?? []);
  }

  list.addEventListener('change', () => choose(list.value));
  // The notebook would take these keys to move between cells.
  list.addEventListener('keydown', (event) => /^(Arrow|Page|Home|End)/.test(event.key) && event.stopPropagation());
  blocks.root.className = 'chosen';
  return {
    root: element('section', { class: 'chooser' }, charts.root, caption, blocks.root),
    update(next) {
      chooser = next;
      draw();
    },
    dispose: () => (charts.dispose(), blocks.dispose()),
  };
}
