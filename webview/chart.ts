// One Vega-Lite chart: ours, which takes new rows as a run goes on, or one that `show` was given.
import { Error as ERRORS_ONLY } from 'vega';
import embed, { type Result, type VisualizationSpec } from 'vega-embed';
import { chartData, csvOf, specData, specName } from '../src/views/chart-data.ts';
import type { Chart, Perform, Row } from '../src/views/view.ts';
import { element, widgetList, type Widget } from './dom.ts';
import { loader, tamed, tooltipText } from './safe-chart.ts';
import { background, chartConfig, isDark, onThemeChange } from './theme.ts';
import { button } from './toolkit.ts';

/** Without `rows`, the spec is a user's, with its own data and size. */
export type Drawing = Partial<Omit<Chart, 'spec'>> & { title: string; spec: object };

const OUR_LEGEND = { orient: 'bottom', columns: 2, offset: 4, labelLimit: 170, symbolOpacity: 0.9 } as const;

/** One of ours is fitted to the width. Vega marks the rows that it is given, so it gets copies. */
function wholeSpec({ spec, rows }: Drawing, width: number): VisualizationSpec {
  const fitted = rows && { width, autosize: { type: 'fit-x', contains: 'padding', resize: true }, datasets: { rows } };
  // `usermeta` could set the options of `embed`.
  return structuredClone({ ...spec, ...fitted, usermeta: undefined }) as VisualizationSpec;
}

function embedIn(canvas: HTMLElement, drawing: Drawing, width: number, more: object = {}): Promise<Result> {
  const config = chartConfig();
  return embed(
    canvas,
    { ...wholeSpec(drawing, width), ...more },
    {
      mode: 'vega-lite',
      renderer: 'svg',
      actions: false,
      ast: true,
      // Vega warns of every layer that has no rows yet.
      logLevel: ERRORS_ONLY,
      loader,
      patch: tamed,
      tooltip: { theme: isDark() ? 'dark' : 'light', formatTooltip: (value, escape) => escape(tooltipText(value)) },
      config: drawing.rows ? { ...config, legend: { ...config.legend, ...OUR_LEGEND } } : config,
    },
  );
}

/** On the page its title is a caption, and its background the page's. */
async function svgOf(drawing: Drawing, width: number): Promise<string> {
  const title = drawing.title && { title: { text: drawing.title, anchor: 'start' } };
  const { view, finalize } = await embedIn(element('div'), drawing, Math.max(width, 480), {
    ...title,
    background: background(),
  });
  return view.toSVG().finally(finalize);
}

/** `onPick` is told the `pick` of a row whose mark is pressed. */
export function chartWidget(perform: Perform, onPick?: (key: string) => void): Widget<Drawing> {
  const [caption, canvas] = [element('span'), element('div', { class: 'canvas' })];
  let wanted: Drawing | undefined;
  let drawn: { key: string; result: Result } | undefined;
  let [isBusy, isBehind] = [false, false];

  const save = (ending: string, text: string): ReturnType<Perform> =>
    perform({ type: 'save', name: `${wanted!.title || specName(wanted!.spec)}.${ending}`, text });
  const data = (): unknown[][] => (wanted!.rows ? chartData(wanted as Chart) : specData(wanted!.spec));
  const tools = element(
    'span',
    { class: 'tools' },
    button('SVG', async () => save('svg', await svgOf(wanted!, canvas.clientWidth)), 'icon', 'Save the chart as SVG'),
    button('CSV', () => save('csv', csvOf(data())), 'icon', "Save the chart's data as CSV"),
  );
  const root = element('figure', {}, element('figcaption', {}, caption, tools), canvas);

  async function draw(drawing: Drawing): Promise<void> {
    const { spec, rows } = drawing;
    const width = canvas.clientWidth;
    const key = JSON.stringify([spec, chartConfig(), rows && width]);
    if (drawn?.key === key)
      return void (rows && (await drawn.result.view.data('rows', structuredClone(rows)).runAsync()));
    drawn?.result.finalize();
    drawn = undefined;
    const result = await embedIn(canvas, drawing, width);
    // A live chart may be drawn anew between a press and its release.
    result.view.addEventListener('pointerdown', (_, item) => {
      const { pick } = (item?.datum ?? {}) as Row;
      if (typeof pick === 'string') onPick?.(pick);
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

/** Charts side by side, as many as fit. */
export const chartList = (
  perform: Perform,
  className: string,
  onPick?: (key: string) => void,
): Required<Widget<Drawing[]>> =>
  widgetList<Drawing>(
    element('div', { class: className }),
    (charts) => charts.map((_, i) => String(i)),
    () => chartWidget(perform, onPick),
  );
