// What-if sliders: a row for each number, and each metric's estimate beside its band.
import { listed } from '../../src/input/messages.ts';
import {
  edgesOf,
  genomeAt,
  guessesAt,
  measureOptions,
  untriedAt,
  verdictOf,
  type Gauge,
  type Guess,
  type WhatIfPanel,
} from '../../src/views/explain/what-if.ts';
import { rangeText } from '../../src/views/explain/words.ts';
import { amount, withInterval } from '../../src/views/figures.ts';
import type { Perform } from '../../src/views/view.ts';
import { curvesOf } from './curves.ts';
import { element, type Widget } from '../dom.ts';
import { button, textField } from '../toolkit.ts';

type Slider = WhatIfPanel['sliders'][0];

/** More rows than these scroll, and get a filter. */
const MOST_UNSCROLLED = 10;

const VERDICTS = { met: 'in its band', missed: 'outside its band', unsure: 'near an edge', none: '' };

/** Writing the same text again would still cost a layout. */
function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

function gaugeRow(gauge: Gauge): { root: HTMLElement; show(guess: Guess, isTried: boolean): void } {
  const [estimate, verdict] = [element('td', { class: 'figure' }), element('td', { class: 'figure' })];
  const { name, band, isShare } = gauge;
  return {
    root: element(
      'tr',
      {},
      element('td', {}, name),
      estimate,
      element('td', { class: 'figure' }, band?.text ?? ''),
      verdict,
    ),
    show(guess, isTried) {
      const isSound = isTried && Number.isFinite(guess.mean + guess.low + guess.high);
      const tone = isSound ? verdictOf(gauge, guess) : 'none';
      const rough = Number.isNaN(guess.mean) ? 'unknown' : `perhaps ${amount(guess.mean, isShare, 2)}`;
      setText(estimate, isSound ? withInterval(guess, isShare, edgesOf(gauge).filter(Number.isFinite)) : rough);
      setText(verdict, isTried ? VERDICTS[tone] : 'not tried');
      verdict.className = `figure ${tone}`;
    },
  };
}

/** Of many metrics, the one that leaves its band may be scrolled out of sight. */
function summaryOf(gauges: readonly Gauge[], guesses: readonly Guess[]): string {
  const names = gauges.filter((gauge, g) => verdictOf(gauge, guesses[g]) === 'missed').map(({ name }) => name);
  return names.length > 0 ? `Outside their bands: ${listed(names)}.` : '';
}

/** A number without steps moves by a round hundredth to thousandth of its range. */
const stepOf = ({ step, min, max }: Slider): number => step || 10 ** Math.floor(Math.log10((max - min) / 100));

/** The nearest value that the slider can take. The genome's own is always one. */
function nearest(slider: Slider, wanted: number, step: number): number {
  const { value, min, max, stops, parts } = slider;
  const origin = slider.step ? (stops.find((stop) => stop !== value) ?? value) : 0;
  const stepped = step ? Number((origin + Math.round((wanted - origin) / step) * step).toPrecision(14)) : wanted;
  const options = parts ? stops : [value, Math.min(max, Math.max(min, stepped))];
  return options.reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a));
}

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

function sliderRow(
  slider: Slider,
  isRough: boolean,
  onMove: (to: number) => void,
): { root: HTMLElement; show(to: number): void } {
  const { trait, min, max, value, safe, stops, parts } = slider;
  const limits = { min: String(min), max: String(max), step: 'any' };
  const range = element('input', { type: 'range', ...limits, 'aria-label': trait });
  const field = element('input', { type: 'number', ...limits, 'aria-label': `${trait}, as a number` });
  const track = element('span', { class: 'track' }, range);
  safe?.forEach((end, i) => track.style.setProperty(i === 0 ? '--from' : '--to', String((end - min) / (max - min))));
  const note = element(
    'span',
    { class: 'note' },
    safe ? `${isRough ? 'roughly safe' : 'safe'}: ${rangeText({ low: safe[0], high: safe[1] }, slider)}` : '',
  );
  const root = element('div', { class: 'slider' }, element('span', {}, trait), track, field, note);
  let now = value;

  range.addEventListener('input', () => onMove(nearest(slider, range.valueAsNumber, stepOf(slider))));
  field.addEventListener('change', () =>
    onMove(field.value === '' ? now : nearest(slider, field.valueAsNumber, slider.step)),
  );
  function onKey(event: KeyboardEvent): void {
    const steps = KEY_STEPS[event.key];
    if (!steps || (event.target === field && /Left|Right/.test(event.key))) return;
    // The notebook would take these keys to move between cells.
    event.preventDefault();
    event.stopPropagation();
    const next = stops[Math.min(stops.length - 1, Math.max(0, stops.indexOf(now) + steps))];
    onMove(parts ? next : nearest(slider, now + steps * stepOf(slider), stepOf(slider)));
  }
  for (const input of [range, field]) input.addEventListener('keydown', onKey);
  return {
    root,
    show(to) {
      now = to;
      range.value = String(to);
      range.ariaValueText = field.value = String(
        to === value ? Number(Math.abs(to) < 1e4 ? to.toPrecision(5) : to.toFixed(1)) : to,
      );
      root.classList.toggle('moved', to !== value);
    },
  };
}

function slidersOf(panel: WhatIfPanel, perform: Perform): HTMLElement {
  const { sliders, hasRules } = panel;
  const values = sliders.map(({ value }) => value);
  const gauges = panel.gauges.map(gaugeRow);
  const remark = element('p', { role: 'status' });
  const rows = sliders.map((slider, i) => sliderRow(slider, !panel.hasCurves, (to) => move(i, to)));

  function set(i: number, to: number): void {
    rows[i].show((values[i] = to));
  }
  function answer(): void {
    const untried = untriedAt(panel, values);
    const guesses = guessesAt(panel, values);
    guesses.forEach((guess, g) => gauges[g].show(guess, untried === undefined));
    const summary = gauges.length > MOST_UNSCROLLED ? summaryOf(panel.gauges, guesses) : '';
    setText(remark, untried ? `Outside what was tried: ${untried}. Measure it to know.` : summary);
    remark.className = untried ? 'remark warning' : 'remark';
  }
  function move(i: number, to: number): void {
    // One key of an allocation sets all the others.
    const place = JSON.stringify(sliders[i].keys);
    sliders.forEach(
      ({ keys, value }, other) => sliders[i].parts && JSON.stringify(keys) === place && set(other, value),
    );
    set(i, to);
    answer();
  }
  function reset(): void {
    sliders.forEach(({ value }, i) => set(i, value));
    answer();
  }
  reset();

  const measure = (): ReturnType<Perform> =>
    perform({ type: 'measure', genome: genomeAt(panel, values), options: measureOptions(panel, values) });
  const tools = element(
    'span',
    { class: 'controls' },
    button('Measure', measure, 'secondary', 'Make a measure cell of these values'),
    button('Reset', reset, 'secondary', 'Put every slider back'),
  );
  const isLong = rows.length > MOST_UNSCROLLED;
  const filter = (text: string): void =>
    rows.forEach(({ root }, i) => (root.hidden = !sliders[i].trait.toLowerCase().includes(text.trim().toLowerCase())));
  const headings = ['Metric', 'Estimate (95% interval)', 'Wanted', ''].map((name) =>
    element('th', { scope: 'col' }, name),
  );
  const table = element(
    'table',
    {},
    element('thead', {}, element('tr', {}, ...headings)),
    element(
      'tbody',
      gauges.length > MOST_UNSCROLLED ? {} : { 'aria-live': 'polite' },
      ...gauges.map(({ root }) => root),
    ),
  );
  const notes = [
    'These are estimates from the trials above. No game is played.',
    hasRules && 'Constraints are not checked.',
    sliders.some(({ parts }) => parts) && 'The other keys of an allocation make up for the one that moves.',
  ];
  return element(
    'section',
    { class: 'what-if' },
    element(
      'div',
      { class: 'caption' },
      element('span', {}, 'What if'),
      tools,
      isLong && textField('Filter sliders by name', 'Filter sliders', filter),
    ),
    element('p', { class: 'note' }, notes.filter(Boolean).join(' ')),
    element('div', { class: 'gauges', tabindex: '0', role: 'group', 'aria-label': 'Estimates' }, table),
    remark,
    element('div', { class: 'sliders' }, ...rows.map(({ root }) => root)),
  );
}

export function whatIfWidget(perform: Perform): Widget<WhatIfPanel> {
  const root = element('div');
  let [drawn, curves]: [string?, ReturnType<typeof curvesOf>?] = [];
  return {
    root,
    update(panel) {
      // The same output is drawn again when it turns stale, and the sliders should stay where they are.
      if (drawn === (drawn = JSON.stringify(panel))) return;
      curves?.dispose();
      curves = panel.hasCurves ? curvesOf(panel, perform) : undefined;
      root.replaceChildren(...(curves ? [curves.root] : []), slidersOf(panel, perform));
    },
    dispose: () => curves?.dispose(),
  };
}
