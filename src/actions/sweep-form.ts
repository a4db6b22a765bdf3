// From what a designer fills in to a sweep: its options, its cell, and what it would cost.
import type { SweepOptions, SweepPreview } from '../calls/sweep/plan.ts';
import type { WorkLeft } from '../host/host.ts';
import { duration, isPlainObject } from '../input/messages.ts';
import { BRIDGE } from '../kernel/program.ts';
import { runNotebook, type Request } from '../kernel/run-notebook.ts';
import type { costAbove } from '../kernel/stored-outputs.ts';
import type { Cell } from '../notebook/cell.ts';
import { importedBy, withImport } from '../views/cell-calls.ts';
import { counted } from '../views/figures.ts';
import { sourceOf } from '../views/json-as-code.ts';
import { PANEL_SETTINGS, type SweepForm } from '../views/sweep/panel-messages.ts';
import { typedValues, valuesText, type FieldSort } from './typed-values.ts';

/** A problem's name, and where the statement that declares it ends. */
export interface Declared {
  name: string;
  cell: number;
  end: number;
}

type Fields = Record<string, unknown>;

const WHOLE = ['population', 'generations', 'budget', 'tournamentSize', 'immigrants', 'trials', 'seeds'];
const WORDS = ['algorithm', 'selection'];

const sortOf = (setting: string): FieldSort =>
  WHOLE.includes(setting) ? 'whole' : setting === 'elitism' ? setting : { usual: WORDS.includes(setting) ? '' : 0 };

const fieldsOf = (value: unknown): Fields => (isPlainObject(value) ? value : {});
const own = (fields: Fields, name: string): unknown => (Object.hasOwn(fields, name) ? fields[name] : undefined);

/** The changes, in the order of what was there. Undefined removes a field. */
const changed = (was: Fields, changes: [string, unknown][]): Fields =>
  Object.fromEntries([...new Map([...Object.entries(was), ...changes])].filter(([, value]) => value !== undefined));

/**
 * One value is a plain setting, and several are an axis. What the form has no field for stays as it `was`.
 * `defaults` are the problem's params, as far as they are known.
 */
export function optionsOf(form: SweepForm, was: Fields = {}, defaults: object = {}): SweepOptions {
  type Read = [string, unknown[]][];
  const fixed = (read: Read): [string, unknown][] =>
    read.map(([name, all]) => [name, all.length === 1 ? all[0] : undefined]);
  const axes = (read: Read): [string, unknown][] => read.map(([name, all]) => [name, all.length > 1 ? all : undefined]);
  const withParams = (all: Fields, changes: [string, unknown][]): [string, unknown] => {
    // A param whose field is empty is not in the form.
    const cleared = Object.keys(fieldsOf(all.params)).map((name): [string, unknown] => [name, undefined]);
    const params = changed(fieldsOf(all.params), [...cleared, ...changes]);
    return ['params', Object.keys(params).length > 0 ? params : undefined];
  };
  const settings: Read = form.settings.map(([name, text]) => [name, typedValues(name, text, sortOf(name))]);
  const params: Read = form.params.map(([name, text]) => [
    name,
    typedValues(name, text, { usual: own(defaults as Fields, name) }),
  ]);
  const [seeds = own(was, 'seeds') === undefined && 'over' in was ? undefined : 5, ...more] = typedValues(
    'seeds',
    form.seeds,
    'whole',
  );
  if (more.length > 0) throw new Error('seeds: give one number, which is how often each point is run.');
  const over = changed(fieldsOf(was.over), [...axes(settings), withParams(fieldsOf(was.over), axes(params))]);
  return changed(was, [
    ...fixed(settings),
    withParams(was, fixed(params)),
    ['over', over],
    ['seeds', seeds],
  ]) as unknown as SweepOptions;
}

/** The reverse. */
export function formOf(key: string, options: Fields = {}): SweepForm {
  const fields = (names: string[], fixed: Fields, over: Fields): [string, string][] =>
    names.map((name) => {
      const [axis, value] = [own(over, name), own(fixed, name)];
      return [name, valuesText(Array.isArray(axis) ? axis : value === undefined ? [] : [value])];
    });
  const over = fieldsOf(options.over);
  const [params, overParams] = [fieldsOf(options.params), fieldsOf(over.params)];
  return {
    key,
    params: fields(Object.keys({ ...params, ...overParams }), params, overParams),
    settings: fields(
      PANEL_SETTINGS.map(([name]) => name),
      options,
      over,
    ),
    seeds: fields(['seeds'], options, {})[0][1],
  };
}

/** A new cell that makes one call, with a title that no other has, since it names the record. */
export function cellWith(cells: readonly Cell[], call: string, problem: string, text: string): Cell {
  const imported = importedBy(cells.filter(({ kind }) => kind === 'code').map((cell) => cell.text));
  const stem = `${call[0].toUpperCase()}${call.slice(1)}${/^[\w$]+$/.test(problem) ? ` ${problem}` : ''}`;
  let title = stem;
  for (let n = 2; cells.some((cell) => cell.title === title); n++) title = `${stem} ${n}`;
  return { kind: 'code', title, text: withImport(call, text, imported) };
}

export const sweepCall = (problem: string, options: object): string => `await sweep(${problem}, ${sourceOf(options)});`;

/** Such as "6 points, 18 runs, up to 48,000 trials", and what the cells above will take first. */
export function costText(whole: SweepPreview, above: ReturnType<typeof costAbove>, left: WorkLeft = whole): string {
  const [{ points, seconds }, { runs, trials }] = [whole, left];
  if (runs === 0) return `${counted(points, 'point')}. Every run is done already, so no game is played.`;
  const done = runs < whole.runs ? ` That leaves out ${counted(whole.runs - runs, 'run')} done already.` : '';
  const first = [
    above.trials > 0 && `about ${counted(above.trials, 'trial')}`,
    above.unknown > 0 &&
      `${above.trials > 0 ? 'more' : 'an unknown number of trials'} in ${counted(above.unknown, 'cell')} with no record yet`,
  ].filter(Boolean);
  const sizes = [trials > 0 && `up to ${counted(trials, 'trial')}`, seconds > 0 && `about ${duration(seconds)}`];
  const own = `${counted(points, 'point')}, ${counted(runs, 'run')}, ${sizes.filter(Boolean).join(' and ')}.${done}`;
  return first.length > 0 ? `${own} The cells above run first, and take ${first.join(', and ')}.` : own;
}

/** Runs the notebook as far as the problem, writing nothing, and plans the sweep there. */
export async function preview(
  request: Request,
  { name, cell, end }: Declared,
  options: SweepOptions,
): Promise<SweepPreview> {
  const home = request.cells[cell];
  const ask = `${BRIDGE}.library.show(${BRIDGE}.previewSweep(${name}, ${sourceOf(options)}));${BRIDGE}.halt();`;
  const cells = request.cells.with(cell, {
    ...home,
    text: `${home.text.slice(0, end)}\n;${ask}${home.text.slice(end)}`,
  });
  let shown: unknown;
  const result = await runNotebook({
    ...request,
    cells,
    upTo: cell,
    isDry: true,
    onEvent: (event) => (event.type === 'show' ? (shown = event.value) : request.onEvent(event)),
  });
  if (result.status !== 'done') throw new Error(result.fault.message);
  return shown as SweepPreview;
}

/** What the sweep in that cell has yet to play, by the cache. Undefined if something above would have to be played first. */
export async function workLeft(request: Request, cell: number): Promise<WorkLeft | undefined> {
  let left: WorkLeft | undefined;
  await runNotebook({
    ...request,
    upTo: cell,
    isDry: true,
    onlyCounts: true,
    onEvent(event) {
      if (event.cell !== cell) return;
      if (event.type === 'left') left = event.left;
      if (event.type === 'result' && event.report.kind === 'sweep') left = { runs: 0, trials: 0 };
    },
  });
  return left;
}
