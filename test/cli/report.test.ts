import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';

const NAMES = ['=1+1', '<b>x</b>', '__proto__', `a"b'.c[0]`];

const EVERYTHING = notebook({
  '[markdown]': '// # A report\n// <script>alert(1)</script>',
  Traits: `const names = ${JSON.stringify(NAMES)};
const each = <T>(value: T) => Object.fromEntries(names.map((name) => [name, value]));
const genome = gene.object({ unit: gene.choice(names), curve: gene.curve({ keys: 3 }), points: gene.allocation(names, 9),
  order: gene.permutation([1, 2]), squad: gene.list(gene.bool(), { min: 0, max: 2 }) });
const game = problem({ genome, cases: each(1), params: { ratio: 0.5 }, fitness: (g, { rng }) => each(rng.chance(g.curve[0].y)),
  goal: ({ ratio }) => each(target(ratio, { within: 0.2 })) });
await evolve(game, { budget: 2000, name: names[1] });
show(names.map((name) => ({ name })));`,
  Sweep:
    'await sweep(game, { budget: 800, seeds: 3, over: { population: [4, 6], mutation: [0.1, 0.9], params: { ratio: [0.3, 0.7] } } });',
  Front: `await evolve(problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ fun: x, cost: x * x }),
  goal: { fun: maximize(), cost: minimize() } }), { algorithm: 'nsga2', budget: 400 });`,
  Duel: 'await evolve(duel({ genome: gene.real(0, 1), match: (a, b) => Number(a > b) }), { population: 4, generations: 3 });',
  Own: `show({ mark: 'bar', data: { values: [{ n: 1 }] }, encoding: { y: { field: 'n', type: 'quantitative', title: 'Mine' } } });
show({ mark: 'bar', data: { url: 'http://127.0.0.1:9/planted.json' } });`,
});

describe('a report', () => {
  let browser, page;
  const [requests, errors] = [[], []];
  before(async function () {
    browser = await launchChromium(this);
    const { run, path } = project({ 'a.ga-run': EVERYTHING });
    assert.equal((await run('report', 'a.ga-run', '-o', 'page.html')).stdout, 'Wrote page.html\n');
    page = await browser.newPage();
    page.on('request', (request) => requests.push(request.url())).on('pageerror', (error) => errors.push(error));
    await page.goto(pathToFileURL(path('page.html')).href);
    await until(async () => (await page.locator('figure:not(:has(svg.marks))').count()) === 0);
  });
  after(() => browser?.close());

  it('draws every sort of chart, and loads nothing', async () => {
    const captions = (await page.locator('figcaption').allTextContents()).join('\n');
    for (const chart of [
      /unit: \d+%/,
      /curve: generation/,
      /Achieved against desired/,
      /miss, in band widths, ratio 0.3/,
      /Convergence/,
      /Pareto front/,
      /Against fixed opponents/,
    ])
      assert.match(captions, chart);
    assert.equal(await page.locator('svg text', { hasText: 'Mine' }).count(), 1);
    assert.deepEqual([requests.length, errors], [1, []]);
  });

  it("keeps users' text as text", async () => {
    for (const name of NAMES) {
      for (const place of ['td', 'svg text'])
        assert.ok((await page.locator(place).allTextContents()).includes(name), `${name} in ${place}`);
    }
    assert.equal(await page.locator('main b, main script').count(), 0);
  });

  it("sorts a sweep's table by keyboard, and says what the seeds cannot tell apart", async () => {
    const table = page.locator('table', { hasText: 'cannot tell from best' });
    for (const first of ['0.1', '0.9']) {
      await table.getByRole('button', { name: 'mutation' }).press('Enter');
      assert.equal(await table.locator('tbody td').nth(1).textContent(), first);
    }
  });

  it('fits a narrow window', async () => {
    await page.setViewportSize({ width: 380, height: 800 });
    await until(() =>
      page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll('figure:not(.own) .canvas')].every(
          (one) => one.scrollWidth <= one.clientWidth + 1,
        ),
      ),
    );
  });
});
