// A notebook and its outputs as one HTML page that loads nothing.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { extname, resolve, sep } from 'node:path';
import MarkdownIt from 'markdown-it';
import { causeOf, realPath } from '../host/files.ts';
import type { Cell } from '../notebook/cell.ts';
import { viewText } from '../views/text.ts';
import type { View } from '../views/view.ts';
import type { Placed } from './event-views.ts';

const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;

const IMAGE_TYPES = new Map([
  ...['png', 'jpeg', 'gif', 'webp', 'avif', 'bmp'].map((type) => [`.${type}`, type] as const),
  ['.jpg', 'jpeg'],
  ['.svg', 'svg+xml'],
]);
const MOST_IMAGE_BYTES = 10_000_000;

/** Where a page's images come from. `within` is set in a folder that is not trusted, and none is read outside it. */
export interface Images {
  folder: string;
  within?: string;
}

/** An image as a data URL. It throws the reason why there is none. */
function embedded(source: string, { folder, within }: Images): string {
  if (source.startsWith('data:')) return source;
  if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(source)) throw new Error('a report loads nothing from elsewhere');
  const path = realPath(resolve(folder, decodeURIComponent(source.replace(/[?#].*/, ''))));
  const type = IMAGE_TYPES.get(extname(path).toLowerCase());
  if (!type) throw new Error('it is no image that a browser shows');
  if (within && !path.startsWith(realPath(within) + sep))
    throw new Error('it lies outside a folder that is not trusted');
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error('there is no such file');
  if (stats.size > MOST_IMAGE_BYTES) throw new Error('it is larger than the limit of 10 MB');
  return `data:image/${type};base64,${readFileSync(path, 'base64')}`;
}

const imageHtml = markdown.renderer.rules.image!;
markdown.renderer.rules.image = (tokens, i, options, images, renderer) => {
  const source = String(tokens[i].attrGet('src'));
  try {
    tokens[i].attrSet('src', embedded(source, images as unknown as Images));
    return imageHtml(tokens, i, options, images, renderer);
  } catch (error) {
    const text = `The image ${markdown.normalizeLinkText(source)} is left out: ${causeOf(error)}.`;
    return `<span class="left-out">${escapeHtml(text)}</span>`;
  }
};

const asset = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');

/** Until the script has run, or without it, a view is its text. */
const viewHtml = (view: View): string =>
  `<pre data-view="${escapeHtml(JSON.stringify(view))}">${escapeHtml(viewText(view))}</pre>`;

function cellHtml({ kind, title, text }: Cell, images: Images): string {
  if (kind === 'markdown') return markdown.render(text, { ...images });
  return `<details class="code"><summary>Code${title && `: ${escapeHtml(title)}`}</summary><pre>${escapeHtml(text)}</pre></details>`;
}

/** Every report has had this text, so it also tells one from any other file. */
export const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline';";

export function pageOf(name: string, cells: readonly Cell[], outputs: readonly Placed[], images: Images): string {
  const script = asset('report.js');
  const policy = `${POLICY} script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`;
  const under = (index: number | undefined): string[] =>
    outputs.filter(({ cell }) => cell === index).map(({ view }) => viewHtml(view));
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<title>${escapeHtml(name)}</title>`,
    `<style>${asset('page.css')}</style>`,
    '<main>',
    ...cells.flatMap((cell, i) => [cellHtml(cell, images), ...under(i)]),
    ...(under(undefined).length > 0 ? ['<h2>Records whose cells are gone</h2>', ...under(undefined)] : []),
    '</main>',
    `<script>${script}</script>`,
    '</html>',
    '',
  ].join('\n');
}
