// Reads a Markdown page of the manual: its notebook, its links and its headings.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import MarkdownIt from 'markdown-it';
import { ROOT } from '../support/project.ts';

/** Paths from the top of the repository. */
export const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** A heading's anchor, as GitHub and VS Code make it. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, '')
    .replaceAll(' ', '-');

/** The `ts` blocks that start with a cell marker are one notebook. Any other `ts` block is a module. */
export function parsePage(text) {
  const tokens = new MarkdownIt().parse(text, {});
  const blocks = tokens.filter(({ type, info }) => type === 'fence' && info === 'ts').map(({ content }) => content);
  const isCell = (code) => code.startsWith('// %%');
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const pictures = inline
    .filter(({ type }) => type === 'image')
    .map((image) => ({ path: image.attrGet('src'), title: image.attrGet('title') }));
  return {
    notebook: blocks.filter(isCell).join('\n'),
    modules: blocks.filter((code) => !isCell(code)),
    pictures,
    targets: [
      ...inline.filter(({ type }) => type === 'link_open').map((link) => link.attrGet('href')),
      ...pictures.map(({ path }) => path),
    ],
    anchors: tokens.flatMap(({ type }, i) => (type === 'heading_open' ? anchorOf(tokens[i + 1].content) : [])),
  };
}

/** The links and pictures of these pages that lead to no file or no heading. `read` gives a file's text, if it exists. */
export function deadLinks(pages, read) {
  const leadsSomewhere = (page, target) => {
    const [path, anchor] = decodeURI(target).split('#');
    const text = read(path ? posix.join(page, '..', path) : page);
    return text !== undefined && (!anchor || parsePage(text).anchors.includes(anchor));
  };
  return pages.flatMap((page) =>
    parsePage(read(page))
      .targets.filter((target) => !target.startsWith('https:') && !leadsSomewhere(page, target))
      .map((target) => `${page}: ${target}`),
  );
}
