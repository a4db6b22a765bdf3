// A notebook and its outputs as one HTML page that loads nothing.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import type { Cell } from '../notebook/cell.ts';
import { viewText } from '../views/text.ts';
import type { View } from '../views/view.ts';
import type { Placed } from './event-views.ts';

const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;

const asset = (name: string): string => readFileSync(new URL(name, import.meta.url), 'utf8');

/** Until the script has run, or without it, a view is its text. */
const viewHtml = (view: View): string =>
  `<pre data-view="${escapeHtml(JSON.stringify(view))}">${escapeHtml(viewText(view))}</pre>`;

function cellHtml({ kind, title, text }: Cell): string {
  if (kind === 'markdown') return markdown.render(text);
  return `<details class="code"><summary>Code${title && `: ${escapeHtml(title)}`}</summary><pre>${escapeHtml(text)}</pre></details>`;
}

/** Every report has had this text, so it also tells one from any other file. */
export const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline';";

export function pageOf(name: string, cells: readonly Cell[], outputs: readonly Placed[]): string {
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
    ...cells.flatMap((cell, i) => [cellHtml(cell), ...under(i)]),
    ...(under(undefined).length > 0 ? ['<h2>Records whose cells are gone</h2>', ...under(undefined)] : []),
    '</main>',
    `<script>${script}</script>`,
    '</html>',
    '',
  ].join('\n');
}
