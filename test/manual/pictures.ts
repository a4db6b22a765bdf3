// `npm run pictures`: makes the manual's pictures and the README's screenshot anew. `-- -g NAME` makes one.
// A page's first picture shows the first result of its notebook, or the one that the picture's title names.
// It needs Chromium, code-server and pngquant.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { closeEditors, useEditor } from '../support/editor.ts';
import { launchChromium } from '../support/programs.ts';
import { project, ROOT, until } from '../support/project.ts';
import { PAGES, parsePage } from './pages.ts';

/** In pixels. A taller output is cut after the last of its parts that fits. */
const TALLEST = 720;

const keep = (path, png) =>
  writeFileSync(path, execFileSync('pngquant', ['--nofs', '--strip', '48', '-'], { input: png }));

const chartsAreDrawn = (frame) =>
  until(() =>
    frame.evaluate(
      `[...document.querySelectorAll('figure')].filter((one) => one.checkVisibility()).every((one) => one.querySelector('svg.marks'))`,
    ),
  );

describe("the manual's pictures", () => {
  let browser;
  before(async function () {
    browser = await launchChromium(this);
  });
  after(() => browser?.close());

  for (const name of PAGES) {
    const { notebook, pictures } = parsePage(readFileSync(join(ROOT, name), 'utf8'));
    if (pictures.length === 0) continue;
    it(name, async () => {
      if (!notebook) throw new Error(`${name} has a picture, and no notebook to make it from.`);
      const [{ path, title }] = pictures;
      const user = project({ 'a.ga-run': notebook });
      await user.json('a.ga-run');
      await user.run('report', 'a.ga-run');
      const page = await browser.newPage({ viewport: { width: 940, height: 2000 } });
      await page.goto(String(pathToFileURL(user.path('a.report.html'))));
      const output = page
        .locator('.ga-run', { has: page.locator('summary strong', { hasText: title ?? /./ }) })
        .first();
      await output.scrollIntoViewIfNeeded();
      await chartsAreDrawn(page);
      const clip = await output.evaluate((root, tallest) => {
        const { x, y, width } = root.getBoundingClientRect();
        const parts = [...root.querySelectorAll(':scope > details > div > *, .charts > *')];
        const ends = parts.map((part) => part.getBoundingClientRect().bottom - y).filter((end) => end <= tallest);
        const box = { x: x + scrollX - 12, y: y + scrollY - 6, width: width + 24, height: Math.max(...ends) + 10 };
        for (const key in box) box[key] = Math.round(box[key]);
        // Without a frame, the picture would pass for a part of the page that shows it.
        const frame = document.body.appendChild(document.createElement('div'));
        frame.style = `position: absolute; box-sizing: border-box; border: 1px solid #aaa;
          left: ${box.x}px; top: ${box.y}px; width: ${box.width}px; height: ${box.height}px`;
        return box;
      }, TALLEST);
      keep(join(ROOT, name, '..', path), await page.screenshot({ clip, fullPage: true }));
      await page.close();
    });
  }
});

describe("the README's screenshot", () => {
  const { notebook, pictures } = parsePage(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const editor = useEditor(({ write }) => write('boss.ga-run', notebook));
  after(closeEditors);

  it('README.md', async () => {
    await editor.page.setViewportSize({ width: 1200, height: 1000 });
    await editor.command('View: Close Primary Side Bar');
    await editor.open('boss.ga-run');
    await editor.toolbar('Run All');
    await editor.page.locator('.codicon-notebook-state-success').waitFor();
    await editor.shows(/fresh/);
    await chartsAreDrawn(await editor.frameWith('svg.marks'));
    await editor.command('Notifications: Clear All Notifications');
    await editor.page.mouse.move(0, 0);
    keep(join(ROOT, pictures[0].path), await editor.page.locator('.part.editor').screenshot());
  });
});
