// An explanation's curves, a page at a time, for one metric of the reader's choice.
import { curveChart } from '../../src/views/explain/charts.ts';
import type { WhatIfPanel } from '../../src/views/explain/what-if.ts';
import type { Perform } from '../../src/views/view.ts';
import { chartList } from '../chart.ts';
import { element } from '../dom.ts';
import { button, dropdown } from '../toolkit.ts';

const PAGE = 6;

export function curvesOf(panel: WhatIfPanel, perform: Perform): { root: HTMLElement; dispose(): void } {
  let [gauge, page] = [0, 0];
  const charts = chartList(perform, 'charts small');
  const which = element('span');
  const turn = (by: number) => () => ((page += by), draw());
  const [back, on] = [button('‹', turn(-1), 'icon', 'Earlier curves'), button('›', turn(1), 'icon', 'Later curves')];
  const pager = element('span', { class: 'controls' }, back, which, on);
  const names = panel.gauges.map(({ name }) => name);
  const metric =
    names.length > 1 && dropdown('Metric of the curves', names, (index) => (([gauge, page] = [index, 0]), draw()));

  function draw(): void {
    const all = panel.sliders.filter(({ courses }) => courses[gauge]);
    const shown = all.slice(page * PAGE, (page + 1) * PAGE);
    pager.hidden = all.length <= PAGE;
    [back.disabled, on.disabled] = [page === 0, (page + 1) * PAGE >= all.length];
    which.textContent = `${page * PAGE + 1} to ${page * PAGE + shown.length} of ${all.length}`;
    charts.update(shown.map((slider) => curveChart(panel, slider, gauge)));
  }
  draw();
  const caption = element(
    'div',
    { class: 'caption' },
    element('span', {}, "Along each number's range, moved alone"),
    metric,
    pager,
  );
  return { root: element('section', {}, caption, charts.root), dispose: charts.dispose };
}
