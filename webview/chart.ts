// One Vega-Lite chart: ours, which takes new rows as a run goes on, or one that `show` was given.
import Papa from 'papaparse';
import { Error as ERRORS_ONLY, type Loader } from 'vega';
import embed, { type Result, type VisualizationSpec } from 'vega-embed';
import type { OutputAction, Row } from '../src/views/view.ts';
import { element, type Widget } from './dom.ts';
import { background, chartConfig, isDark, onThemeChange } from './theme.ts';
import { button } from './toolkit.ts';

/** Without `rows`, the spec is a user's, with its own data and size. */
export interface Drawing {
  title: string;
  spec: object;
  rows?: Row[];
  wide?: boolean;
}

const refuse = (): Promise<never> => Promise.reject(new Error('A chart loads nothing. Give its data as values.'));
const loader: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

const OUR_LEGEND = { orient: 'bottom', columns: 2, offset: 4, labelLimit: 170, symbolOpacity: 0.9 } as const;

function csvOf({ rows, spec }: Drawing): string {
  const given =
    rows?.map((row) => ({ ...row, tip: undefined })) ?? (spec as { data?: { values?: object[] } }).data?.values;
  const all = Array.isArray(given)
    ? given.map((row) => new Map(Object.entries(row).filter(([, value]) => value !== undefined)))
    : [];
  const columns = [...new Set(all.flatMap((row) => [...row.keys()]))];
  return `${Papa.unparse([columns, ...all.map((row) => columns.map((name) => row.get(name)))], { escapeFormulae: true, newline: '\n' })}\n`;
}

export function chartWidget(perform: (action: OutputAction) => void): Widget<Drawing> {
  const [caption, canvas] = [element('span'), element('div', { class: 'canvas' })];
  let wanted: Drawing | undefined;
  let drawn: { key: string; result: Result } | undefined;
  let [isBusy, isBehind] = [false, false];

  async function svgOf(): Promise<string> {
    const { view } = drawn!.result;
    const svg = await view.background(background()).toSVG();
    await view.background('transparent').runAsync();
    return svg;
  }
  const save = (ending: string, text: string): void =>
    perform({ type: 'save', name: `${wanted!.title || 'chart'}.${ending}`, text });
  const tools = element(
    'span',
    { class: 'tools' },
    button('SVG', () => drawn && void svgOf().then((svg) => save('svg', svg)), 'icon', 'Save the chart as SVG'),
    button('CSV', () => save('csv', csvOf(wanted!)), 'icon', "Save the chart's data as CSV"),
  );
  const root = element('figure', {}, element('figcaption', {}, caption, tools), canvas);

  async function draw({ spec, rows }: Drawing): Promise<void> {
    const config = chartConfig();
    const width = canvas.clientWidth;
    const key = JSON.stringify([spec, config, rows && width]);
    // Vega marks the rows that it is given.
    const copies = structuredClone(rows);
    if (drawn?.key === key) return void (copies && (await drawn.result.view.data('rows', copies).runAsync()));
    drawn?.result.finalize();
    drawn = undefined;
    const fitted = copies && {
      width,
      autosize: { type: 'fit-x', contains: 'padding', resize: true },
      datasets: { rows: copies },
    };
    // `usermeta` could set the options of `embed`.
    const whole = { ...structuredClone(spec), ...fitted, usermeta: undefined } as VisualizationSpec;
    const result = await embed(canvas, whole, {
      mode: 'vega-lite',
      renderer: 'svg',
      actions: false,
      ast: true,
      // Vega warns of every layer that has no rows yet.
      logLevel: ERRORS_ONLY,
      loader,
      tooltip: { theme: isDark() ? 'dark' : 'light' },
      config: rows ? { ...config, legend: { ...config.legend, ...OUR_LEGEND } } : config,
    });
    drawn = { key, result };
  }

  /** Draws the latest that is wanted, one drawing at a time. */
  async function refresh(): Promise<void> {
    isBehind = true;
    if (isBusy) return;
    for (isBusy = true; isBehind;) {
      isBehind = false;
      if (!wanted) drawn?.result.finalize();
      else if (canvas.clientWidth > 0)
        await draw(wanted).catch((error: Error) =>
          canvas.replaceChildren(`This chart cannot be drawn: ${error.message}`),
        );
    }
    isBusy = false;
  }

  let width = 0;
  const resizing = new ResizeObserver(() => void (width !== (width = canvas.clientWidth) && refresh()));
  resizing.observe(canvas);
  const stopListening = onThemeChange(() => void refresh());
  return {
    root,
    update(drawing) {
      wanted = drawing;
      caption.textContent = drawing.title;
      root.className = drawing.rows ? (drawing.wide ? 'wide' : '') : 'own';
      void refresh();
    },
    dispose() {
      wanted = undefined;
      resizing.disconnect();
      stopListening();
      void refresh();
    },
  };
}
