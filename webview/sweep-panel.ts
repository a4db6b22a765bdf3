// The sweep panel: a form whose Run writes an ordinary cell.
import type { FromPanel, SweepForm, ToPanel } from '../src/views/sweep/panel-messages.ts';
import { element } from './dom.ts';
import { button, dropdown, textField, type Field } from './toolkit.ts';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const SETTINGS = [
  ['population', '25, 50, 100', 'Members of each generation'],
  ['generations', '30, 50, 100', 'How long it breeds'],
  ['budget', '10000, 40000', 'The most trials of one run'],
  ['algorithm', 'auto, ga, random', 'Also cma-es and nsga2'],
  ['mutation', '0.05, 0.15', 'The chance that a child mutates'],
  ['mutationSize', '0, 0.25', 'The chance for each of its traits'],
  ['crossover', '0.5, 0.8', 'The chance that parents are crossed'],
  ['selection', 'tournament, roulette', 'Also rank and elites'],
  ['tournamentSize', '2, 4', 'Contestants for each parent'],
  ['elitism', '1, 0.2', 'A count or share that stays'],
  ['immigrants', '0, 2', 'Random newcomers'],
  ['trials', '10, 20', 'For each genome and generation'],
];
const TYPING_MS = 350;

const host = acquireVsCodeApi();
let problem = '';
let timer: number | undefined;
let params = new Map<string, Field>();

function row(name: string, example: string, help: string): [Field, HTMLElement] {
  const field = textField(name, example, changed);
  return [field, element('label', {}, element('span', {}, name), field, element('small', {}, help))];
}

const settings = SETTINGS.map(([name, example, help]) => [name, ...row(name, `e.g. ${example}`, help)] as const);
const [seeds, seedsRow] = row('seeds', '5', 'Runs for each point');
const [title, chooser, paramRows] = [element('h2'), element('div'), element('div')];
const [summary, code] = [element('p', { role: 'status' }), element('pre')];
const run = button('Run', () => host.postMessage({ type: 'run', form: formOf() }), 'primary');

const formOf = (): SweepForm => ({
  problem,
  params: [...params].map(([name, field]) => [name, field.value ?? '']),
  settings: settings.map(([name, field]) => [name, field.value ?? '']),
  seeds: seeds.value ?? '',
});

function say(text: string, className = ''): void {
  Object.assign(summary, { textContent: text, className });
  code.textContent = '';
  run.disabled = true;
}

function changed(): void {
  say('Counting the trials…');
  clearTimeout(timer);
  timer = window.setTimeout(() => host.postMessage({ type: 'change', form: formOf() }), TYPING_MS);
}

function choose(name: string): void {
  [problem, params] = [name, new Map()];
  paramRows.replaceChildren();
  changed();
}

function showParams(defaults: [string, string][]): void {
  const rows = defaults.map(([name, value]) => [name, ...row(name, value, `Now ${value}`)] as const);
  params = new Map(rows.map(([name, field]) => [name, field]));
  paramRows.replaceChildren(...(rows.length > 0 ? rows.map(([, , line]) => line) : ['This problem has no params.']));
}

function receive(message: ToPanel): void {
  if (message.type === 'problems') {
    const { notebook, problems } = message;
    title.textContent = `Sweep ${notebook}`;
    chooser.replaceChildren(dropdown('Problem', problems, (i) => choose(problems[i])));
    if (problems.length > 0) return choose(problems[0]);
    return say('The notebook names no problem. Write one as: const encounter = problem({ … })', 'refusal');
  }
  if (JSON.stringify(message.form) !== JSON.stringify(formOf())) return;
  if (message.type === 'refusal') return say(message.text, 'refusal');
  if (!paramRows.hasChildNodes()) showParams(message.params);
  say(message.summary);
  code.textContent = message.code;
  run.disabled = false;
}

document.body.append(
  element(
    'main',
    {},
    title,
    element('p', {}, 'Give several values, with commas between, to compare them. One value holds for every run.'),
    element('h3', {}, 'Problem'),
    chooser,
    element('h3', {}, 'Params'),
    paramRows,
    element('h3', {}, 'Settings'),
    ...settings.map(([, , line]) => line),
    seedsRow,
    code,
  ),
  element('footer', {}, run, summary),
);
window.addEventListener('message', ({ data }: MessageEvent<ToPanel>) => receive(data));
host.postMessage({ type: 'ready' });
