// The manual in the repository. test/package runs its examples, and follows its links in the .vsix.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/project.ts';
import { API_PAGE, apiPage } from './api-page.ts';
import { deadLinks, PAGES, parsePage } from './pages.ts';

const read = (path) => (existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), 'utf8') : undefined);
const JOBS = [
  'tutorial',
  'slow-games',
  'rosters',
  'explain',
  'banks',
  'exploits',
  'players',
  'curves',
  'calibration',
].map((name) => `docs/${name}.md`);

describe('the manual', () => {
  it('has no link or picture that leads nowhere, and nor has the README', () =>
    assert.deepEqual(deadLinks(['README.md', ...PAGES], read), []));

  it('would be told of a missing file, heading or picture', () => {
    const pages = { 'a.md': '[1](b.md#its-code) [2](b.md#gone) [3](c.md) ![4](d.png)', 'b.md': "# It's `code`" };
    assert.deepEqual(
      deadLinks(['a.md'], (path) => pages[path]),
      ['a.md: b.md#gone', 'a.md: c.md', 'a.md: d.png'],
    );
  });

  it('lists every page in its index', () => {
    const listed = ['README.md', ...parsePage(read('docs/README.md')).targets].map((name) => `docs/${name}`);
    assert.deepEqual(new Set(listed), new Set(PAGES));
  });

  it("keeps its pictures in docs/pictures, where the editor's preview may load them, and none that no page shows", () => {
    const shown = PAGES.flatMap((page) => parsePage(read(page)).pictures.map(({ path }) => path));
    const kept = readdirSync(join(ROOT, 'docs/pictures')).map((name) => `pictures/${name}`);
    assert.deepEqual(new Set(shown), new Set(kept));
  });

  for (const page of JOBS) {
    it(`opens ${page} with a picture and a notebook, and has it in plain words`, () => {
      const opening = parsePage(read(page).split('\n## ')[0]);
      assert.deepEqual([opening.pictures.length, opening.notebook !== ''], [1, true]);
      assert.doesNotMatch(read(page), /log-odds|successive halving|Gaussian|regression|Bonferroni/i);
    });
  }
});

describe('the API reference', () => {
  let made;
  before(async () => (made = await apiPage()));

  it('is up to date', () => assert.equal(readFileSync(API_PAGE, 'utf8'), made.text, 'Run: npm run api'));

  it('has a description of every export', () => assert.deepEqual(made.undescribed, []));

  it('has every function that the library exports', async () => {
    const library = await import('ga-run');
    const names = [...Object.keys(library), ...Object.keys(library.gene).map((name) => `gene.${name}`)];
    assert.deepEqual(
      names.filter((name) => !made.text.includes(`\n### ${name}\n`)),
      [],
    );
  });
});
