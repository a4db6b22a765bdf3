// The trait charts, a page at a time, with a filter by name and a slider over the generations.
import { traitChart } from '../src/views/evolve/trait-charts.ts';
import type { Block, Perform } from '../src/views/view.ts';
import { chartList } from './chart.ts';
import { element, type Widget } from './dom.ts';
import { button, textField } from './toolkit.ts';

type Traits = Extract<Block, { type: 'traits' }>;

const PAGE = 6;

export function traitsWidget(perform: Perform): Widget<Traits> {
  let all: Traits['traits'] = [];
  let generations: number[] = [];
  let [filter, page] = ['', 0];
  /** Undefined follows the last generation. */
  let chosen: number | undefined;

  const charts = chartList(perform, 'charts small');
  const slider = element('input', { type: 'range', min: '0', 'aria-label': 'Generation' });
  const [title, where, which] = [element('span'), element('output'), element('span')];
  const turn = (by: number) => () => ((page += by), draw());
  const [back, on] = [button('‹', turn(-1), 'icon', 'Earlier traits'), button('›', turn(1), 'icon', 'Later traits')];
  const search = textField(
    'Filter traits by name',
    'Filter traits',
    (text) => (([filter, page] = [text.trim().toLowerCase(), 0]), draw()),
  );
  const picker = element('span', { class: 'controls' }, search, back, which, on);
  const controls = element(
    'div',
    { class: 'caption' },
    title,
    element('span', { class: 'controls' }, slider, where),
    picker,
  );
  const root = element('section', {}, controls, charts.root);

  function draw(): void {
    const matching = all.filter(({ name }) => name.toLowerCase().includes(filter));
    const shown = matching.slice(page * PAGE, (page + 1) * PAGE);
    const index = Math.max(
      0,
      generations.findLastIndex((one) => one <= (chosen ?? Infinity)),
    );
    root.hidden = all.length === 0;
    picker.hidden = all.length <= PAGE;
    [back.disabled, on.disabled] = [page === 0, (page + 1) * PAGE >= matching.length];
    which.textContent = `${shown.length > 0 ? `${page * PAGE + 1} to ${page * PAGE + shown.length}` : 'none'} of ${matching.length}`;
    Object.assign(slider, {
      max: generations.length - 1,
      value: index,
      ariaValueText: `Generation ${generations[index]}`,
    });
    where.textContent = `Generation ${generations[index]}`;
    charts.update(shown.map((trait) => traitChart(trait, chosen)));
  }

  slider.addEventListener('input', () => {
    chosen = slider.value === slider.max ? undefined : generations[slider.valueAsNumber];
    draw();
  });
  return {
    root,
    update({ traits }) {
      all = traits;
      const isOrdered = traits.length > 1 && traits[0].influence;
      title.textContent = `Traits in the population${isOrdered ? ', with those that mattered most in the search first' : ''}`;
      generations = [...new Set(traits.flatMap((trait) => trait.generations))].sort((a, b) => a - b);
      draw();
    },
    dispose: charts.dispose,
  };
}
