import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { duel, gene, measure } from 'ga-run';
import { traitsTable } from '../../src/views/candidates.ts';
import { launchChromium } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const NAMES = ['=1+1', '<b>x</b>', '__proto__', `a"b'.c[0]`];

const ROSTERS = notebook({
  Roster: `import { matchups, patch } from 'ga-run';
const roster = matchups({
  units: ${JSON.stringify(NAMES)}.map((name, i) => ({ name, hp: i === 1 ? 160 : 100 })),
  tune: { hp: gene.int(50, 200) },
  match: (a, b, { rng }) => rng.chance(a.hp ** 3 / (a.hp ** 3 + b.hp ** 3)),
  goal: { overall: between(0.4, 0.6), each: between(0.35, 0.65) },
});
await measure(roster, [roster.baseline]);`,
  Patch: 'const { best } = await patch(roster, { budget: 20_000 });',
  Versions: "await measure(roster, [roster.baseline, best.genome], { labels: ['Shipped', 'Patched'], trials: 100 });",
  Duel: "await measure(duel({ genome: gene.real(0, 1), match: (a, b) => Number(a > b) }), [0.5, 0.9, 0.1], { labels: ['Fair', 'Good', 'Poor'] });",
});

describeInAll("a roster's report", () => {
  let browser, page;
  const errors = [];
  const figure = (title) => page.locator('figure', { has: page.locator('figcaption', { hasText: title }) });
  const figuresIn = async (grid) => (await grid.locator('.mark-text.role-mark text').allTextContents()).map(Number);
  before(async function () {
    browser = await launchChromium(this);
    const { run, path } = project({ 'a.ga-run': ROSTERS });
    assert.equal((await run('report', 'a.ga-run', '-o', 'page.html')).code, 0);
    page = await browser.newPage();
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(pathToFileURL(path('page.html')).href);
    await until(async () => (await page.locator('figure:not(:has(svg.marks))').count()) === 0);
  });
  after(() => browser?.close());

  it("draws the grid before and after a patch, with units' names as text", async () => {
    const [before, after] = [await figuresIn(figure('Before, in %')), await figuresIn(figure('After, in %'))];
    assert.ok(before.length === 12 && before.slice(3, 6).every((won) => won > 70), `${before}`);
    assert.ok(after.length === 12 && after.every((won) => won > 35 && won < 65), `${after}`);
    for (const title of ['After, in %', 'Tier list']) {
      const labels = await figure(title).first().locator('svg text').allTextContents();
      for (const name of NAMES) assert.ok(labels.includes(name), `${name} in ${title}`);
    }
    assert.deepEqual([await page.locator('b').count(), errors], [0, []]);
  });

  it('says who is picked and who is dominated, and names versions by their labels', async () => {
    const text = await page.locator('body').textContent();
    assert.ok(text.includes('Perfect players would pick <b>x</b> (100%).'));
    assert.match(text, /Dominated, since[^:]*: .*__proto__/);
    assert.match(text, /Shipped: Matchups[^]*Patched: Matchups/);
  });

  it('draws the grid of a duel', async () => {
    assert.deepEqual(await figuresIn(page.locator('figure').last()), [0, 100, 100, 100, 0, 0]);
  });
});

describe('labels', () => {
  const game = duel({ genome: gene.real(0, 1), match: () => 0.5 });
  it('must be one for each genome, and differ', async () => {
    await assert.rejects(measure(game, [0, 1], { labels: ['A'] }), /a list of 2 names/);
    await assert.rejects(measure(game, [0, 1], { labels: ['A', 'A'] }), /two genomes have the label "A"/);
  });
});

describe('a winner beside a baseline', () => {
  it('has its changed traits marked and first, however slight the change', () => {
    const { rows } = traitsTable([['Winner', { genome: { a: 1, b: 2.0000001, c: 4 } }]], {
      genome: { a: 1, b: 2, c: 3 },
    });
    assert.deepEqual(
      rows.map(([trait]) => trait),
      ['● b', '● c', 'a'],
    );
  });
});
