// The sweep panel: a form whose Run writes an ordinary cell, or changes one.
import {
  PANEL_SETTINGS,
  type FromPanel,
  type Offer,
  type PanelState,
  type SweepForm,
  type ToPanel,
} from '../../src/views/sweep/panel-messages.ts';
import { element } from '../dom.ts';
import { button, dropdown, textField, type Field } from '../toolkit.ts';

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): PanelState | undefined;
  setState(state: PanelState): void;
};

const TYPING_MS = 350;

const NO_PARAMS =
  'This problem has no params. To sweep a value such as the desired win ratio, name it in the problem and use it there:';
const EXAMPLE = `problem({
  …,
  params: { winRatio: 0.35 },
  goal: ({ winRatio }) => ({
    won: target(winRatio, { within: 0.03 }),
  }),
})`;

const host = acquireVsCodeApi();
let [uri, key] = ['', ''];
let offers: Offer[] = [];
let timer: number | undefined;
let params = new Map<string, Field>();
let shownDefaults = '';

function row(name: string, example: string, help: string): [Field, HTMLElement] {
  const field = textField(name, example, changed);
  return [field, element('label', {}, element('span', {}, name), field, element('small', {}, help))];
}

const settings = PANEL_SETTINGS.map(([name, example, help]) => [name, ...row(name, `e.g. ${example}`, help)] as const);
const [seeds, seedsRow] = row('seeds', '5', 'Runs for each point');
const [title, chooser, paramRows] = [element('h2'), element('div'), element('div')];
const [summary, code] = [element('p', { role: 'status' }), element('pre')];
const [unlisted, progress] = [
  element('div', { class: 'unlisted' }),
  element('p', { class: 'progress', role: 'status' }),
];
const run = button('Run', start, 'primary');

const formOf = (): SweepForm => ({
  key,
  params: [...params].flatMap(([name, { value }]): SweepForm['params'] => (value ? [[name, value]] : [])),
  settings: settings.map(([name, field]) => [name, field.value ?? '']),
  seeds: seeds.value ?? '',
});

/** Run is off until the form has been planned again, so a double click runs once. */
function say(text: string, className = ''): void {
  Object.assign(summary, { textContent: text, className });
  code.textContent = '';
  run.disabled = true;
}

function start(): void {
  say('Writing the cell…');
  host.postMessage({ type: 'run', form: formOf() });
}

function changed(): void {
  say('Counting the trials…');
  host.setState({ uri, form: formOf() });
  clearTimeout(timer);
  timer = window.setTimeout(() => host.postMessage({ type: 'change', form: formOf() }), TYPING_MS);
}

/** A param that the problem does not have keeps its field while it has text, so that it can be cleared. */
function showParams(texts: SweepForm['params'], defaults: [string, string][] = []): void {
  const [usual, typed] = [new Map(defaults), new Map(texts)];
  const rows = [...new Set([...typed.keys(), ...usual.keys()])].map((name) => {
    const [field, line] = row(name, usual.get(name) ?? '', usual.has(name) ? `Now ${usual.get(name)}` : '');
    field.value = typed.get(name) ?? '';
    return { name, field, line };
  });
  params = new Map(rows.map(({ name, field }) => [name, field]));
  paramRows.replaceChildren(...rows.map(({ line }) => line));
}

function fill(form: SweepForm): void {
  [key, shownDefaults, seeds.value] = [form.key, '', form.seeds];
  for (const [name, field] of settings) field.value = new Map(form.settings).get(name) ?? '';
  showParams(form.params);
  changed();
}

function takeOffers(message: Extract<ToPanel, { type: 'offers' }>): void {
  const own = (among: Offer[], wanted?: string): SweepForm | undefined =>
    among.find(({ form }) => form.key === wanted)?.form;
  const [before, kept] = [offers, host.getState()?.form];
  ({ uri, offers } = message);
  unlisted.replaceChildren(...message.unlisted.map((text) => element('p', {}, text)));
  title.textContent = `Sweep ${message.notebook}`;
  const now = message.isForced ? undefined : own(offers, kept?.key);
  const form = now ?? own(offers, message.key);
  // What was typed stays, also over a reload, unless its sweep has changed in the notebook.
  if (now && before.length === 0) fill(kept!);
  else if (now && JSON.stringify(now) === JSON.stringify(own(before, key))) changed();
  else if (form) fill(form);
  else say('The notebook names no problem. Write one as: const encounter = problem({ … })', 'refusal');
  const labels = offers.map(({ label }) => label);
  const chosen = offers.findIndex((one) => one.form === form);
  chooser.replaceChildren(dropdown('Sweep', labels, (i) => offers[i].form.key !== key && fill(offers[i].form), chosen));
}

function receive(message: ToPanel): void {
  if (message.type === 'offers') return takeOffers(message);
  if (message.type === 'progress') {
    [progress.textContent, summary.hidden, run.hidden] = [message.text, message.text !== '', message.text !== ''];
    return;
  }
  if (message.type === 'params') {
    if (message.form.key !== key || shownDefaults === (shownDefaults = JSON.stringify(message.params))) return;
    showParams(formOf().params, message.params);
    if (message.params.length === 0) paramRows.append(element('p', {}, NO_PARAMS), element('pre', {}, EXAMPLE));
    return;
  }
  if (JSON.stringify(message.form) !== JSON.stringify(formOf())) return;
  if (message.type !== 'plan') return say(message.text, message.type);
  say(message.summary);
  code.textContent = message.code;
  run.disabled = false;
}

document.body.append(
  element(
    'main',
    {},
    title,
    chooser,
    unlisted,
    element('p', {}, 'Give several values, such as 30%, 50%, 70%, to compare them. One value holds for every run.'),
    element('h3', {}, 'Params'),
    paramRows,
    element('h3', {}, 'Settings'),
    ...settings.map(([, , line]) => line),
    seedsRow,
    code,
  ),
  element('footer', {}, run, summary, progress),
);
window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => receive(data));
host.postMessage({ type: 'ready' });
