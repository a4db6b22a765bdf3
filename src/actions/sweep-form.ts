// From what a designer fills in to a sweep: its options, its cell, and what it would cost.
import type { SweepOptions, SweepPreview } from '../calls/sweep/plan.ts';
import { BRIDGE } from '../kernel/program.ts';
import { runNotebook, type Request } from '../kernel/run-notebook.ts';
import type { Cell } from '../notebook/cell.ts';
import { sourceOf } from '../views/json-as-code.ts';
import type { SweepForm } from '../views/sweep/panel-messages.ts';

/** A problem's name, and where the statement that declares it ends. */
export interface Declared {
  name: string;
  cell: number;
  end: number;
}

/** JSON values, or else words, with commas between. */
function valuesOf(text: string): unknown[] {
  try {
    return JSON.parse(`[${text}]`) as unknown[];
  } catch {
    const words = text.split(',').map((word) => word.trim().replace(/^(['"])(.*)\1$/, '$2'));
    return words.filter(Boolean).map((word) => (Number.isFinite(Number(word)) ? Number(word) : word));
  }
}

/** One value is a plain setting, and several are an axis. */
export function optionsOf(form: SweepForm): SweepOptions {
  function split(fields: [string, string][]): [fixed: object, axes: object] {
    const given = fields.map(([name, text]) => [name, valuesOf(text)] as const);
    return [
      Object.fromEntries(given.flatMap(([name, values]) => (values.length === 1 ? [[name, values[0]]] : []))),
      Object.fromEntries(given.filter(([, values]) => values.length > 1)),
    ];
  }
  const some = (params: object): object => (Object.keys(params).length > 0 ? { params } : {});
  const [[settings, over], [params, overParams]] = [split(form.settings), split(form.params)];
  const seeds = valuesOf(form.seeds);
  return {
    ...settings,
    ...some(params),
    over: { ...over, ...some(overParams) },
    seeds: (seeds.length > 1 ? seeds : (seeds[0] ?? 5)) as number,
  };
}

/** A new cell that makes one call, with a title that no other has, since it names the record. */
export function callCell(cells: readonly Cell[], call: 'sweep' | 'evolve', problem: string, options: object): Cell {
  const imports = new RegExp(`import\\s*\\{[^}]*\\b${call}\\s*[,}]`);
  const isImported = cells.some(({ kind, text }) => kind === 'code' && imports.test(text));
  const stem = `${call === 'sweep' ? 'Sweep' : 'Evolve'}${/^[\w$]+$/.test(problem) ? ` ${problem}` : ''}`;
  let title = stem;
  for (let n = 2; cells.some((cell) => cell.title === title); n++) title = `${stem} ${n}`;
  const text = `await ${call}(${problem}, ${sourceOf(options)});`;
  return { kind: 'code', title, text: isImported ? text : `import { ${call} } from 'ga-run';\n\n${text}` };
}

/** Runs the notebook as far as the problem, writing nothing, and plans the sweep there. */
export async function preview(
  request: Omit<Request, 'onEvent'>,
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
    onEvent: (event) => void (event.type === 'show' && (shown = event.value)),
  });
  if (result.status !== 'done') throw new Error(result.fault.message);
  return shown as SweepPreview;
}
