// Charts in the page's present colours. No output holds a colour of a theme.
import type { Config } from 'vega-lite';

// Okabe and Ito's colours, which colour-blind readers can tell apart, and then Tol's.
const LATER = ['#cc79a7', '#d55e00', '#ddcc33', '#9977dd', '#44aa99', '#aa4499', '#999933', '#cc6677'];
const ON_LIGHT = ['#0072b2', '#e69f00', '#222222', '#009e73', ...LATER];
const ON_DARK = ['#56b4e9', '#e69f00', '#eeeeee', '#00b884', ...LATER];

const variable = (name: string): string => getComputedStyle(document.body).getPropertyValue(`--vscode-${name}`).trim();

export const background = (): string => variable('editor-background');

export function isDark(): boolean {
  const [red, green, blue] = getComputedStyle(document.querySelector('.ga-run') ?? document.body)
    .color.match(/[\d.]+/g)!
    .map(Number);
  return red + green + blue > 3 * 128;
}

export function chartConfig(): Config {
  const [ink, font] = [variable('foreground'), variable('font-family')];
  const category = isDark() ? ON_DARK : ON_LIGHT;
  const words = {
    labelColor: ink,
    titleColor: ink,
    labelFontSize: 11,
    titleFontSize: 11,
    titleFontWeight: 'normal' as const,
  };
  return {
    background: 'transparent',
    font,
    view: { stroke: null },
    axis: {
      ...words,
      domainColor: ink,
      tickColor: ink,
      gridColor: ink,
      gridOpacity: 0.12,
      domainOpacity: 0.5,
      tickOpacity: 0.5,
      titleLimit: 300,
    },
    legend: { ...words, symbolBaseFillColor: ink },
    header: words,
    title: { color: ink, subtitleColor: ink },
    mark: { color: category[0] },
    rule: { color: ink },
    text: { color: ink },
    range: { category },
  };
}

const listeners = new Set<() => void>();
let theme: string | undefined;

function notice(): void {
  const before = theme;
  theme = variable('foreground') + background();
  if (theme !== before) for (const listener of listeners) listener();
}

new MutationObserver(notice).observe(document.documentElement, { attributeFilter: ['style'] });
new MutationObserver(notice).observe(document.body, { attributeFilter: ['class'] });
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', notice);

/** Gives a function that stops listening. */
export function onThemeChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
